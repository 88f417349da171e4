"""A page's markup, parsed once for all the rules that are tried on it."""

from functools import cached_property

from lxml import etree
from lxml.html import HtmlElement

from scrapers.markup.text import one_line
from scrapers.markup.tree import base_url, parse_html
from scrapers.page import Page

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Their text is never shown as words.
UNSEEN = frozenset({"script", "style", "template", "svg", "select", "textarea", "iframe", "rt", "rp"})
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "q", "s", "small"}
    | {"span", "strong", "sub", "sup", "tt", "u", "wbr", "ruby"}
)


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
        elif node.tag in UNSEEN:
            walk.skip_subtree()
        else:
            parts.append(node.text or "")
    return one_line("".join(parts))
