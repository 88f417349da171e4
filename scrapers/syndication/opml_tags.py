"""The <outline> tags of an OPML file. A quarter of real files are not XML, and an HTML parser loses feeds from some."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from scrapers.markup.text import unescape_entities, without_controls

_BOUNDARY = re.compile(r"<!--.*?(?:-->|\Z)|</?(?:\w{1,20}:)?(?:outline|body|opml)\b", re.IGNORECASE | re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s*+([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'“”<>]+?)(?=\s|/?>))""")
_END = re.compile(r"\s*(/?)>")
# Where a value holds raw quotes, it can only be taken to run until the next attribute.
_NEXT_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+["'“”]""")


@dataclass(frozen=True)
class Tag:
    line: int
    # Names are in lower case. None for an end tag.
    attributes: dict[str, str] | None
    has_children: bool = False
    intact: bool = True


def outline_tags(text: str) -> Iterator[Tag]:
    line, counted = 1, 0
    for found, following in pairwise(chain(_BOUNDARY.finditer(text), [None])):
        if found is None or not found[0].lower().endswith("outline") or found[0].startswith("<!"):
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if found[0].startswith("</"):
            yield Tag(line, None)
        else:
            source = text[found.end() : following.start() if following else None]
            yield _intact(line, source) or _salvaged(line, source)


def _intact(line: int, source: str) -> Tag | None:
    attributes: dict[str, str] = {}
    position = 0
    while found := _ATTRIBUTE.match(source, position):
        attributes.setdefault(found[1].lower(), _value(found[2] or found[3] or found[4] or ""))
        position = found.end()
    end = _END.match(source, position)
    if not end or _NEXT_ATTRIBUTE.search(source, end.end()):
        return None
    return Tag(line, attributes, has_children=not end[1])


def _salvaged(line: int, source: str) -> Tag:
    # The raw quotes are mostly those of HTML in a description, whose attributes are not the outline's.
    source = re.sub(r"<[a-zA-Z/][^<>]*>(?=[^<>]*[<>])", "", source).rstrip()
    _, *parts = _NEXT_ATTRIBUTE.split(source)
    attributes: dict[str, str] = {}
    for name, rest in zip(parts[::2], parts[1::2], strict=True):
        # Without its closing quote the value was cut short, and half an address is worse than none.
        if (end := max(map(rest.rfind, "\"'“”"))) >= 0:
            attributes.setdefault(name.lower(), _value(rest[:end]))
    return Tag(line, attributes, has_children=source.endswith(">") and not source.endswith("/>"), intact=False)


def _value(written: str) -> str:
    return without_controls(unescape_entities(written)).strip()
