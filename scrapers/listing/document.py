"""A page's markup, parsed once for all the rules that are tried on it."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from scrapers.markup.sections import HEADINGS
from scrapers.markup.text import one_line
from scrapers.markup.tree import base_url, parse_html
from scrapers.page import Page

# Their text is never shown as words.
UNSEEN = frozenset({"script", "style", "template", "svg", "select", "textarea", "iframe", "rt", "rp"})
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "q", "s", "small"}
    | {"span", "strong", "sub", "sup", "tt", "u", "wbr", "ruby"}
)

_FOR_SCREEN_READERS = re.compile(r"(?<![\w:-])(?:sr-only|visually-?hidden|screen-reader-text)\b")
_YEAR_LABEL = re.compile(r"(?:[^\W\d]{3,10},? )?((?:19|20)\d\d)(?:年(?:\d\d?月)?)?(?: ?\(\d+\)| \d{1,3})?[ #¶]*")


class Document:
    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def root(self) -> HtmlElement:
        return parse_html(self.page.text)

    @cached_property
    def base(self) -> str:
        return base_url(self.root, self.page.url)

    @cached_property
    def language(self) -> str:
        return self.root.get("lang") or self.root.get("xml:lang") or ""

    @cached_property
    def title(self) -> str:
        headings = (self.root.find(path) for path in ("head/title", "body/title", ".//h1"))
        return next((text for heading in headings if heading is not None and (text := text_of(heading))), "")

    @cached_property
    def positions(self) -> dict[HtmlElement, int]:
        """Each element's place in document order."""
        return {element: position for position, element in enumerate(self.root.iter())}

    def year_above(self, element: HtmlElement) -> int:
        """The year of the archive's heading under which the element stands, or 0."""
        before = bisect_right(self._years, self.positions[element], key=lambda pair: self.positions[pair[0]])
        if not before:
            return 0
        heading, year = self._years[before - 1]
        is_over_it = not set(islice(heading.iterancestors(), 2)).isdisjoint(islice(element.iterancestors(), 4))
        return year if is_over_it else 0

    @cached_property
    def _years(self) -> list[tuple[HtmlElement, int]]:
        labels = (
            (label, _YEAR_LABEL.fullmatch(text_of(label)))
            for label in self.root.iter()
            if label.tag in HEADINGS or (len(label) < 2 and _YEAR_LABEL.fullmatch((label.text or "").strip()))
        )
        return [(label, int(found[1])) for label, found in labels if found and label.tag not in ("a", "option")]


def text_of(element: HtmlElement, gap: str = "") -> str:
    """The words that a reader sees, on one line. `gap` goes between inline elements, which styles may set apart."""
    if not len(element):
        return one_line(element.text or "")
    parts = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        parts.append(gap if node.tag in INLINE else " ")
        if event == "end":
            parts.append(node.tail or "" if node is not element else "")
        elif node.tag in UNSEEN or (node is not element and _FOR_SCREEN_READERS.search(node.get("class", ""))):
            walk.skip_subtree()
        else:
            parts.append(node.text or "")
    return one_line("".join(parts))
