"""HTML as an lxml tree."""

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from scrapers.markup.links import absolute_url
from scrapers.markup.text import without_controls

_OF_THE_HEAD = frozenset(("title", "meta", "link", "base", "script", "style", "noscript", "template"))


def parse_html(html: str) -> HtmlElement:
    """The <html> element of a new tree, which is the caller's to change. Any text parses."""
    # Bytes, because lxml refuses text that starts with an XML declaration. A parser each, because threads share none.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = document_fromstring(without_controls(html).encode(errors="replace"), parser, ensure_head_body=True)
    except etree.ParserError:
        return document_fromstring("<html><head></head><body></body></html>")
    _move_content_out_of_head(root)
    return root


def _move_content_out_of_head(root: HtmlElement) -> None:
    """Where a page leaves out <body>, as it may, libxml2 does not know that <main> or <article> begins it."""
    if content := [child for child in root.iterfind("head/*") if child.tag not in _OF_THE_HEAD]:
        body = body_of(root)
        content[-1].tail, body.text = body.text, None
        body[:0] = content


def body_of(root: HtmlElement) -> HtmlElement:
    return next(root.iter("body"), root)


def base_url(root: HtmlElement, page_url: str) -> str:
    """What the document's relative links are resolved against."""
    base = root.find(".//base[@href]")
    return (absolute_url(page_url, base.get("href", "")) if base is not None else "") or page_url


def parent_of(element: HtmlElement) -> HtmlElement:
    """The root stands in for its own parent."""
    parent = element.getparent()
    return element if parent is None else parent


def is_only_child(element: HtmlElement) -> bool:
    """The length of its parent would tell too, but lxml counts the children anew each time."""
    return element.getnext() is None and element.getprevious() is None


def text_before(element: HtmlElement) -> str:
    """The loose text that leads up to it."""
    previous = element.getprevious()
    return ((parent_of(element).text if previous is None else previous.tail) or "").strip()


def inner_html(element: HtmlElement) -> str:
    markup = etree.tostring(element, encoding="unicode", method="html", with_tail=False)
    return markup[markup.index(">") + 1 :].removesuffix(f"</{element.tag!s}>")
