"""Widening the article's densest part to the element that holds all its sections."""

from lxml.html import HtmlElement

from scrapers.article.core import Survey
from scrapers.article.measure import Size, Sizes, lineage, measure
from scrapers.article.names import Label
from scrapers.markup.sections import HEADINGS

# The container grows when that brings this share of prose more. A body that the site has marked takes more
# convincing, and further parts that are marked up like the core take less.
MIN_GAIN = 0.25
MIN_GAIN_OVER_BODY = 1.0
MIN_GAIN_OF_TWINS = 0.1
MAX_LINK_SHARE_OF_PART = 0.3
# Never an article by themselves.
_FRAGMENTS = ("ul", "ol", "li", "dl", "dd", "blockquote", "table", "tbody", "p", "pre", "figure", "details")


def grow(core: HtmlElement, body: HtmlElement, survey: Survey) -> HtmlElement:
    """The core, or the ancestor that adds the rest of the article. Clutter must be gone from `body`."""
    sizes = measure(body)
    twins = _prose_of_twins(core, body, sizes)
    titled = set(lineage(survey.headline)) if survey.headline is not None else set()
    container = inner = core
    marked = survey.labels[core] is Label.BODY
    for outer in core.iterancestors():
        is_frame = inner.tag == "main" or inner.get("role") == "main" or (inner.tag == "article" and inner in titled)
        if is_frame or outer not in sizes:
            break
        held, size = sizes[container], sizes[outer]
        gain = (_worth(size) - _worth(held)) / max(_worth(held), held.prose, 1)
        alike = (twins.get(outer, 0) - twins.get(container, 0)) / max(held.prose, 1)
        # What holds both the headline and the text is the whole article, unless the markup says otherwise.
        complete = inner in titled
        if complete:
            pays = gain >= MIN_GAIN_OVER_BODY and not marked
        else:
            pays = gain >= (MIN_GAIN_OVER_BODY if marked else MIN_GAIN) or (alike >= MIN_GAIN_OF_TWINS and gain > 0)
        is_marked_whole = not marked and survey.labels[outer] is Label.BODY and outer not in titled
        continues = sizes[inner].prose == held.prose and _continues(inner, outer, sizes, marked)
        if size.text == held.text or pays or is_marked_whole or continues:
            container = outer
        marked = marked or (survey.labels[outer] is Label.BODY and size.prose == sizes[container].prose)
        inner = outer
    return container


def _worth(size: Size) -> float:
    """Prose counts in full, and short lines such as a list's or a table's count half. Links count against."""
    return (size.prose + size.text - size.linked) / 2 - size.linked


def _prose_of_twins(core: HtmlElement, body: HtmlElement, sizes: Sizes) -> dict[HtmlElement, int]:
    """For each element, the prose under it in wrappers like the core's. Page builders give each part its own."""
    wrappers = (wrapper for wrapper in lineage(core) if wrapper in sizes and sizes[wrapper].text == sizes[core].text)
    model = next((wrapper for wrapper in wrappers if wrapper.get("class")), None)
    totals: dict[HtmlElement, int] = {}
    if model is not None and model.tag != "article":
        for twin in body.iter(str(model.tag)):
            if twin is not model and twin.get("class") == model.get("class"):
                for holder in lineage(twin):
                    totals[holder] = totals.get(holder, 0) + sizes[twin].prose
    return totals


def _continues(inner: HtmlElement, outer: HtmlElement, sizes: Sizes, marked: bool) -> bool:
    """Whether the markup shows that `inner` is one part of `outer`'s text, however small the other parts are."""
    if inner.tag in _FRAGMENTS:
        return True
    for sibling in outer:
        if sibling is inner or not sizes[sibling].prose or sizes[sibling].link_share > MAX_LINK_SHARE_OF_PART:
            continue
        is_twin = sibling.tag == inner.tag and sibling.get("class") == inner.get("class")
        if is_twin and inner.tag != "article" and (inner.get("class") or inner.tag == "section"):
            return True
        if sibling.tag in ("p", "pre") and not marked and not sibling.get("class") and inner.tag != "article":
            return True
    return inner.tag == "section" and not marked and next(outer.iterchildren(*HEADINGS), None) is not None
