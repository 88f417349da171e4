"""Cutting a huge page down to what inference needs: the ten-thousandth card says nothing that the hundredth did not."""

from collections import Counter
from copy import deepcopy

from lxml.html import HtmlElement

from scrapers.listing.document import Document
from scrapers.listing.infer.names import Look, look_of

# While a page has more elements than the first figure, it keeps only so many like siblings as the second.
STEPS = ((5_000, 200), (25_000, 40), (25_000, 12), (25_000, 4))
# What is left of a page without like siblings is cut off here.
MAX_ELEMENTS = 25_000


def abridged(document: Document) -> Document:
    """The document itself, or a shorter copy."""
    short = document
    for max_elements, max_alike in STEPS:
        if short.root.xpath("count(descendant::*)") <= max_elements:
            break
        wide = f"descendant::*[*[{max_alike + 1}]]"
        if short is document and document.root.xpath(wide):
            short = _copy(document)
        for parent in short.root.xpath(wide):
            _thin(parent, max_alike)
    if short.root.xpath("count(descendant::*)") > MAX_ELEMENTS:
        short = _copy(short)
        (last,) = short.root.xpath(f"descendant::*[{MAX_ELEMENTS}]")
        for element in [later for holder in (last, *last.iterancestors()) for later in holder.itersiblings()]:
            element.getparent().remove(element)
    return short


def _copy(document: Document) -> Document:
    copy = Document(document.page)
    copy.root = deepcopy(document.root)
    return copy


def _thin(parent: HtmlElement, max_alike: int) -> None:
    """Once one kind of child is over its limit all of that run goes, so that a post of several siblings stays whole."""
    counts: Counter[Look] = Counter()
    common: set[Look] = set()
    for child in list(parent):
        look = look_of(child)
        counts[look] += 1
        if counts[look] > max_alike and look not in common:
            common |= {other for other, count in counts.items() if count > 1}
        if look in common:
            parent.remove(child)
