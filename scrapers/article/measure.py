"""How much text, and of what kind, lies under each element."""

import re
from dataclasses import dataclass

from lxml.html import HtmlElement

from scrapers.markup.sections import HEADINGS

BLOCKS = frozenset({
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "li", "main",
    "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip
MEDIA = ("img", "video", "audio", "iframe")
# About one full sentence. Menus, labels and buttons are shorter.
MIN_PROSE = 60
# A paragraph that is mostly a link advertises another page.
MAX_PROSE_LINK_SHARE = 0.6
_NOT_LETTERS = re.compile(r"[\W_]+")


@dataclass(slots=True)
class Size:
    """Amounts of text, in the units of `length`."""

    text: int = 0
    linked: int = 0
    # In paragraphs, as opposed to labels and links.
    prose: int = 0
    # Not inside any inner block.
    loose: int = 0
    loose_linked: int = 0

    @property
    def link_share(self) -> float:
        return self.linked / self.text if self.text else 0.0


Sizes = dict[HtmlElement, Size]


def length(text: str | None) -> int:
    """Characters without blanks at the ends. A Chinese or Japanese one says more, and counts as two."""
    if not text or text.isspace():
        return 0
    text = " ".join(text.replace("\u200b", "").split())
    return len(text) if text.isascii() else (len(text) + len(text.encode())) // 2


def letters(text: str) -> str:
    """What is left to compare when spacing, punctuation and case may differ."""
    return _NOT_LETTERS.sub("", text).casefold()


def text_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def measure(root: HtmlElement) -> Sizes:
    """One pass, children before their parents. The result holds until the tree is changed."""
    sizes: Sizes = {}
    for element in reversed(list(root.iter())):
        size = sizes[element] = Size()
        size.text = size.loose = length(element.text)
        for child in element:
            inner, tail = sizes[child], length(child.tail)
            size.text += inner.text + tail
            size.linked += inner.linked
            size.prose += inner.prose
            size.loose += tail
            if child.tag not in BLOCKS:
                size.loose += inner.loose
                size.loose_linked += inner.loose_linked
        tag = element.tag
        if tag == "a" and _leads_away(element):
            size.linked, size.loose_linked, size.prose = size.text, size.loose, 0
        elif tag == "pre":
            size.linked, size.prose = 0, size.text
        elif tag in BLOCKS and tag not in HEADINGS and _is_prose(size):
            size.prose += size.loose - size.loose_linked
    return sizes


def _is_prose(size: Size) -> bool:
    return size.loose >= MIN_PROSE and size.loose_linked <= MAX_PROSE_LINK_SHARE * size.loose


def _leads_away(link: HtmlElement) -> bool:
    """Headings and the questions of an accordion often link to themselves, which makes them no less text."""
    target = link.get("href", "")
    if not target.startswith("#"):
        return bool(target)
    opens_panel = "aria-expanded" in link.attrib or "data-toggle" in link.attrib or "data-bs-toggle" in link.attrib
    return not opens_panel and next(link.iterancestors(*HEADINGS, "dt", "summary"), None) is None


def has_media(element: HtmlElement) -> bool:
    return next(element.iter(*MEDIA), None) is not None


def has_data(element: HtmlElement) -> bool:
    return next(element.iter("table", "pre"), None) is not None


def lineage(element: HtmlElement) -> list[HtmlElement]:
    """The element, then its ancestors."""
    return [element, *element.iterancestors()]
