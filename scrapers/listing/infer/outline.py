"""What each element of a page amounts to: how much text it holds, and whether it is furniture around the content."""

import re
from itertools import islice

from lxml.html import HtmlElement

from scrapers.listing.document import UNSEEN, Document, text_of
from scrapers.listing.infer.names import words_of
from scrapers.markup.date_shapes import find_date
from scrapers.markup.sections import HEADINGS
from scrapers.markup.selectors import select
from scrapers.markup.tree import parent_of

# How much of a list's score is left when it stands inside one of these.
FURNITURE_TAGS = {"nav": 0.15, "footer": 0.15, "aside": 0.35, "header": 0.5, "dialog": 0.2, "template": 0.05}
FURNITURE_WORDS = {
    **dict.fromkeys(("nav", "navbar", "navigation", "menu", "megamenu", "submenu", "dropdown", "subnav"), 0.25),
    **dict.fromkeys(("footer", "contentinfo", "breadcrumb", "breadcrumbs", "pagination", "pager", "toc"), 0.2),
    **dict.fromkeys(("sidebar", "complementary", "aside", "blogroll", "cookie", "modal", "share", "social"), 0.35),
    **dict.fromkeys(("related", "comments", "popular", "trending", "recommended", "ticker", "sponsored"), 0.5),
    **dict.fromkeys(("widget", "side", "secondary", "rail", "header", "recent"), 0.7),
}
# And outside the <main> of a page that has one with more than a heading in it.
OUTSIDE_MAIN, MIN_MAIN_SIZE = 0.75, 50
# With one of these, a name describes a layout: "has-sidebar", "content-sidebar-wrap", "elementor-widget".
_LAYOUT_WORDS = frozenset({"has", "with", "no", "without", "layout", "content", "elementor"})
# A wrapper with this share of the page's text is the content, whatever it is called.
CONTENT_SHARE = 0.6
# A date in a longer run of text is mentioned, not stated.
MAX_DATE_LINE = 120
_DATELINE_LENGTH = 24
_POSTED_ON = re.compile(r"(?:[Pp]osted|[Pp]ublished) on ")
# A card states its date near its start or its end.
_LINES_SEARCHED = 25


class Outline:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root
        self.sizes = _text_sizes(document)
        self._standings: dict[HtmlElement, float] = {self.root: OUTSIDE_MAIN if self._has_main() else 1.0}
        self._texts: dict[HtmlElement, str] = {}
        self._dated: dict[HtmlElement, bool] = {}

    def text(self, element: HtmlElement) -> str:
        if element not in self._texts:
            self._texts[element] = text_of(element)
        return self._texts[element]

    def standing(self, element: HtmlElement) -> float:
        """1 for an element in the page's content, and less the more surely it is in a menu, sidebar or footer."""
        unknown = []
        while element not in self._standings:
            unknown.append(element)
            element = parent_of(element)
        standing = self._standings[element]
        for element in reversed(unknown):
            standing = self._standings[element] = (
                1.0 if _is_main(element) else min(standing, self._own_standing(element))
            )
        return standing

    def has_date(self, element: HtmlElement) -> bool:
        if element not in self._dated:
            lines = [date_line(line) for text in element.itertext() if (line := text.strip())]
            near_ends = [" ".join(lines[:6]), *lines[:_LINES_SEARCHED], *lines[_LINES_SEARCHED:][-8:]]
            self._dated[element] = next(element.iter("time"), None) is not None or any(map(find_date, near_ends))
        return self._dated[element]

    def heading(self, element: HtmlElement) -> HtmlElement | None:
        """The highest in rank of the first few headings."""
        headings = (heading for heading in islice(element.iter(*HEADINGS), 3) if self.sizes[heading])
        return min(headings, key=lambda heading: str(heading.tag), default=None)

    def _has_main(self) -> bool:
        mains = select(self.root, "xpath:descendant::*[self::main or @role='main']")
        return any(self.sizes[main] > MIN_MAIN_SIZE for main in mains)

    def _own_standing(self, element: HtmlElement) -> float:
        if element.tag == "body" or self.sizes[element] > CONTENT_SHARE * self.sizes[self.root]:
            return 0.5 if element.tag in ("nav", "footer", "aside") else 1.0
        words = words_of(element)
        if words & _LAYOUT_WORDS:
            words -= {"widget", "sidebar", "header"}
        by_word = min((FURNITURE_WORDS[word] for word in words & FURNITURE_WORDS.keys()), default=1.0)
        return min(by_word, FURNITURE_TAGS.get(str(element.tag), 1.0))


def _is_main(element: HtmlElement) -> bool:
    return element.tag == "main" or element.get("role") == "main"


def date_line(text: str) -> str:
    """As much of a text as may state a date: all of a byline, or the dateline that opens a paragraph."""
    if len(text) <= MAX_DATE_LINE:
        return text
    posted = _POSTED_ON.search(text, 0, MAX_DATE_LINE)
    return text[posted.end() :][: _DATELINE_LENGTH * 2] if posted else text[:_DATELINE_LENGTH]


def _text_sizes(document: Document) -> dict[HtmlElement, int]:
    sizes = dict.fromkeys(document.positions, 0)
    for element in reversed(document.positions):
        text, tail, parent = element.text, element.tail, element.getparent()
        size = 0 if element.tag in UNSEEN else sizes[element] + (len(text.strip()) if text else 0)
        sizes[element] = size
        if parent is not None:
            sizes[parent] += size + (len(tail.strip()) if tail else 0)
    return sizes
