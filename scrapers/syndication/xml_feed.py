"""RSS, RDF and Atom, piece by piece: by the strict reader where it can, and otherwise by the lenient one."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from scrapers.syndication.document import NotAFeed
from scrapers.syndication.draft import Draft
from scrapers.syndication.split import split_feed
from scrapers.syndication.strict import StrictReader

if TYPE_CHECKING:
    from scrapers.syndication.lenient import LenientReader

# These are read again with each item. The longest real start tags, which declare some 30 namespaces, are half this.
MAX_CONTEXT = 4000
# feedparser takes from half a second to several for this much, and so a worker's time is bounded.
MAX_BROKEN_LENGTH = 2_000_000
# What starting feedparser costs for each piece, in characters.
_START_COST = 500
# Prefixes that publishers use without declaring them. The strict reader knows them by name.
_ASSUMED = {f"xmlns:{prefix}": f'"urn:{prefix}"' for prefix in ("atom", "content", "dc", "itunes", "media")}
_ROOT_OR_CHANNEL = re.compile(r"<((?:[\w.-]+:)?(?:rss|feed|RDF|channel))(\s[^<>]*)?>", re.IGNORECASE)
_INHERITED = re.compile(r"""\s(xmlns(?::[\w.-]+)?|xml:base)\s*=\s*("[^"]*"|'[^']*')""")


class XmlFeed:
    def __init__(self, text: str, url: str) -> None:
        pieces = split_feed(text)
        self.sources = pieces.items
        self._frame = pieces.frame
        self._context = (url, *_surroundings(pieces.frame))
        self._broken_length = 0
        self.strict = StrictReader(*self._context)

    @cached_property
    def lenient(self) -> LenientReader:
        # feedparser is slow to import, and few documents need it.
        from scrapers.syndication.lenient import LenientReader

        return LenientReader(*self._context)

    def feed(self) -> Draft:
        return self.strict.feed(self._frame) or self.lenient.feed(self._counted(self._frame))

    def item(self, source: str) -> Draft:
        return self.strict.item(source) or self.lenient.item(self._counted(source))

    def _counted(self, broken: str) -> str:
        self._broken_length += len(broken) + _START_COST
        if self._broken_length > MAX_BROKEN_LENGTH:
            raise NotAFeed("Too much of this feed is broken XML for it to be read.")
        return broken


def _surroundings(frame: str) -> tuple[str, str]:
    """The start and end tags between which an item has the namespaces and base that it has in its document."""
    opening = closing = ""
    for name, attributes in _ROOT_OR_CHANNEL.findall(frame, 0, MAX_CONTEXT)[:2]:
        stated = ({} if opening else _ASSUMED) | dict(_INHERITED.findall(attributes))
        inherited = "".join(f" {key}={value}" for key, value in stated.items())
        opening, closing = f"{opening}<{name}{inherited}>", f"</{name}>{closing}"
    return opening, closing
