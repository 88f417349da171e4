"""How much a page has to say, leaving out the menus, banners and footers that every page of its site has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement

from scrapers.markup.naming import id_and_class
from scrapers.markup.tree import body_of

# Past this much text a page plainly has content, so the rest is not read.
AMPLE_TEXT = 4000
# A link this long reads as a post's title rather than as an entry in a menu.
HEADLINE_LENGTH = 18

_TITLE_TAGS = ("h1", "h2", "h3", "h4")
_UNSEEN = {"script", "style", "noscript", "template", "svg", "select", "textarea", "iframe", "title"}
_FURNITURE_TAGS = {"nav", "aside", "dialog", "header", "footer"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search"}
_FURNITURE_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|main|global|top)[-_]?)?(?:header|footer|nav|navbar|navigation|menu|sidebar)(?:\s|$)"
    r"|(?:^|\s)(?:cookie|consent|gdpr|onetrust|cybotcookie|didomi|skip)",
    re.IGNORECASE,
)
_MOUNT_IDS = {"root", "app", "__next", "__nuxt", "___gatsby", "svelte", "q-app", "react-root", "app-root", "main-app"}
_MOUNT_ATTRIBUTES = ("ng-view", "ui-view", "data-reactroot", "data-v-app")
_MOUNT_TAG = re.compile(r"app-root|router-(?:view|outlet)|[\w-]+-app")
_WIDE_CHARACTER = re.compile("[\u2e80-\ud7af]")


@dataclass(frozen=True)
class Substance:
    elements: list[HtmlElement]
    text: str
    headlines: int

    @property
    def length(self) -> int:
        return reading_length(self.text)


def substance_of(root: HtmlElement) -> Substance:
    elements, parts, length = [], [], 0
    headlines = set()
    for node in _walk(body_of(root)):
        if isinstance(node, str):
            parts.append(" ".join(node.split()))
            length += len(parts[-1])
            if length > AMPLE_TEXT:
                break
        else:
            elements.append(node)
            if node.tag == "a" and node.get("href") and _is_headline(node):
                headlines.add(node.get("href"))
    return Substance(elements, " ".join(filter(None, parts)), len(headlines))


def reading_length(text: str) -> int:
    """A Chinese, Japanese or Korean character says about as much as three Latin ones."""
    return len(text) + 2 * len(_WIDE_CHARACTER.findall(text))


def visible_text(element: HtmlElement, limit: int = AMPLE_TEXT) -> str:
    """The start of the element's text, furniture included."""
    text = ""
    for node in _walk(element, with_furniture=True):
        if isinstance(node, str) and (words := node.split()):
            text += " " + " ".join(words)
            if len(text) > limit:
                break
    return text[1 : limit + 1]


def empty_mount(substance: Substance) -> HtmlElement | None:
    """The element in which a framework would build the page, if nothing is in it yet."""
    return next((element for element in substance.elements if _is_mount(element) and is_empty(element)), None)


def is_empty(element: HtmlElement) -> bool:
    return not visible_text(element, 1) and element.find(".//img") is None


def _is_mount(element: HtmlElement) -> bool:
    named = element.get("id") in _MOUNT_IDS or any(name in element.attrib for name in _MOUNT_ATTRIBUTES)
    return named or bool(_MOUNT_TAG.fullmatch(str(element.tag)))


def _is_headline(link: HtmlElement) -> bool:
    parent = link.getparent()
    if (parent is not None and parent.tag in _TITLE_TAGS[1:]) or any(child.tag in _TITLE_TAGS for child in link):
        return True
    return reading_length(visible_text(link, HEADLINE_LENGTH)) >= HEADLINE_LENGTH


def _walk(top: HtmlElement, with_furniture: bool = False) -> Iterator[HtmlElement | str]:
    """Elements and text in document order. Inside an article, a header is part of the content."""
    pending: list[tuple[HtmlElement | str, bool]] = [(top, with_furniture)]
    while pending:
        node, inside = pending.pop()
        if isinstance(node, str):
            yield node
        elif node.tag not in _UNSEEN and (inside or node is top or not _is_furniture(node)):
            yield node
            yield node.text or ""
            inside = inside or node.tag == "article"
            for child in reversed(node):
                pending += [(child.tail or "", inside), (child, inside)]


def _is_furniture(element: HtmlElement) -> bool:
    marked = element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES
    # A tag that was never closed, or a wrapper named for what it also holds, can have the content inside.
    return (marked or bool(_FURNITURE_NAME.search(id_and_class(element)))) and (
        next(element.iter("main", "article"), None) is None
    )
