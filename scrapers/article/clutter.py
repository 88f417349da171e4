"""Removing what the page itself names as something other than the article."""

import re

from lxml.html import HtmlElement

from scrapers.article.core import Survey
from scrapers.article.measure import BLOCKS, Size, has_data, has_media, lineage
from scrapers.article.names import Label
from scrapers.markup.sections import HEADINGS
from scrapers.markup.tree import text_before


def remove_named(body: HtmlElement, core: HtmlElement, survey: Survey) -> None:
    """Drop what is labelled as clutter, sparing whatever holds the core or much of it."""
    spared = set(lineage(core))
    most = survey.sizes[core].prose / 2
    pending = [(child, body is core) for child in body]
    while pending:
        element, in_core = pending.pop()
        label, size = survey.labels[element], survey.sizes[element]
        if element not in spared and _is_clutter(
            element, label, size, in_core and (size.prose > most or _is_remark(element, size))
        ):
            element.drop_tree()
        elif element in spared or not _is_verbatim(element):
            pending.extend((child, in_core or element is core) for child in element)


def _is_verbatim(element: HtmlElement) -> bool:
    """Inside these, a class such as "comment" or "date" describes the author's own material."""
    is_data = element.tag == "table" and element.find(".//th") is not None
    return is_data or element.tag in ("pre", "code", "blockquote")


def _is_remark(element: HtmlElement, size: Size) -> bool:
    """An author's own <aside>, as opposed to one that a template made."""
    return element.tag == "aside" and not element.attrib and size.prose > size.linked * 2


def _is_clutter(element: HtmlElement, label: Label, size: Size, belongs: bool) -> bool:
    if label not in (Label.FOREIGN, Label.CLUTTER, Label.DOUBTFUL) or element.tag in ("td", "th", "tr", "code"):
        return False
    if label is Label.FOREIGN:
        return True
    if belongs or (element.tag not in BLOCKS and _is_in_sentence(element)):
        return False
    if label is Label.DOUBTFUL:
        return not size.prose and not has_media(element) and element.tag not in HEADINGS and not has_data(element)
    return True


def _is_in_sentence(element: HtmlElement) -> bool:
    is_word = len(element) <= 1 and not re.search("sr-only|reader|hidden", element.get("class", ""))
    return is_word and bool(text_before(element) or (element.tail or "").strip())
