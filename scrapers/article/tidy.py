"""Making what is left read well without the site's styles."""

import re

from lxml.html import HtmlElement

from scrapers.article.measure import BLOCKS, MEDIA, has_media, length

_CAPTION = re.compile(r"caption", re.IGNORECASE)
_WRAPPERS = ("div", "section", "article", "main", "header", "footer", "form", "center", "span", "font")
_MEANINGFUL_WHEN_EMPTY = (*MEDIA, "source", "br", "hr", "td", "th", "col")


def tidy(container: HtmlElement) -> None:
    # Each picture has its one source by now.
    for source in container.xpath(".//picture//source"):
        source.drop_tag()
    _mark_captions(container)
    _open_layout_tables(container)
    targets = {target.partition("#")[2] for target in container.xpath(".//a/@href")}
    for heading in container.iter("h1"):
        # The entry's title is the one first-level heading of the page that shows it.
        heading.tag = "h2"
    for element in reversed(list(container.iterdescendants())):
        is_target = element.get("id", "#") in targets
        if not is_target:
            element.attrib.pop("id", None)
        if is_target or element.tag in _MEANINGFUL_WHEN_EMPTY:
            continue
        if _is_empty(element) or (element.tag in _WRAPPERS and _adds_nothing(element)):
            if element.tag in BLOCKS and _is_empty(element):
                element.drop_tree()
            else:
                element.drop_tag()


def _is_empty(element: HtmlElement) -> bool:
    return not length(element.text) and all(child.tag == "br" and not length(child.tail) for child in element)


def _adds_nothing(wrapper: HtmlElement) -> bool:
    if "dir" in wrapper.attrib or "lang" in wrapper.attrib:
        return False
    if wrapper.tag not in BLOCKS:
        return True
    return not length(wrapper.text) and all(child.tag in BLOCKS and not length(child.tail) for child in wrapper)


def _mark_captions(container: HtmlElement) -> None:
    """A picture and the line named as its caption are a figure."""
    for caption in container.xpath(".//*[self::p or self::div][@class][not(ancestor::figure)]"):
        holder = caption.getparent()
        if holder is container or holder.tag != "div" or not _CAPTION.search(caption.get("class")):
            continue
        only_text = length(holder.text_content()) == length(caption.text_content())
        if only_text and has_media(holder) and not has_media(caption):
            holder.tag, caption.tag = "figure", "figcaption"


def _open_layout_tables(container: HtmlElement) -> None:
    """Newsletters and old sites place their text with tables."""
    for table in list(container.iter("table")):
        rows = table.xpath("tr | */tr")
        is_layout = table.get("role") == "presentation" or all(len(row) == 1 and row[0].tag == "td" for row in rows)
        if is_layout:
            for part in (table, *table.xpath("tbody"), *rows, *(cell for row in rows for cell in row)):
                part.tag = "div"
