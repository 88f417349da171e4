"""Rewriting a page's widgets as the plain HTML that they stand for, before anything is weighed."""

import re

from lxml import etree
from lxml.html import Element, HtmlElement

from scrapers.article.code import settle_code
from scrapers.article.measure import BLOCKS, length, text_of
from scrapers.markup.embeds import promote_players, settle_frames
from scrapers.markup.images import promote_images
from scrapers.markup.sections import HEADINGS

_NEVER_TEXT = (
    "script", "style", "template", "svg", "select", "textarea", "object", "canvas", "link", "meta", "title",
    "map", "dialog", "datalist",
)  # fmt: skip
_WRAPPERS = ("body", "div", "section", "article", "main", "center", "form", "header", "footer", "aside")
_PERMALINK_SIGNS = frozenset(("", "#", "¶", "§", "🔗", "⚓", "\u200b", "\uf0c1", "permalink", "link", "anchor"))
_MATH_WRAPPER = re.compile(r"\b(?:katex|mwe-math-element)\b(?!-)")
# "Why is this?" opens a panel; "Menu" and "Show more" are only controls.
MIN_QUESTION = 12
# An inline picture of fewer characters is a blank or a blur that holds the place of the real one.
MAX_PLACEHOLDER = 1500


def prepare(body: HtmlElement, base: str) -> None:
    _settle_math(body)
    etree.strip_elements(body, *_NEVER_TEXT, with_tail=False)
    # libxml2 does not know that these are empty, and puts what follows inside them.
    etree.strip_tags(body, "embed", "wbr")
    promote_players(body)
    promote_images(body)
    for blur in body.xpath(".//img[starts-with(@src, 'data:')][string-length(@src) < $most]", most=MAX_PLACEHOLDER):
        blur.drop_tree()
    settle_frames(body, base)
    _settle_buttons(body)
    _settle_anchors(body)
    settle_code(body)
    _make_paragraphs(body)


def _settle_math(body: HtmlElement) -> None:
    """A typeset formula is a heap of spans that means nothing without its styles. Its TeX source does."""
    for formula in body.xpath(".//math | .//script[starts-with(@type, 'math/tex')]"):
        source = formula.text if formula.tag == "script" else formula.findtext(".//annotation")
        source = source or formula.get("alttext") or text_of(formula)
        wrappers = (span for span in formula.iterancestors("span") if _MATH_WRAPPER.search(span.get("class", "")))
        whole = next(wrappers, formula)
        whole.clear(keep_tail=True)
        whole.tag, whole.text = "code", source.strip()


def _settle_buttons(body: HtmlElement) -> None:
    for button in list(body.iter("button")):
        text = text_of(button)
        opens_panel = "aria-expanded" in button.attrib or "aria-controls" in button.attrib
        in_heading = next(button.iterancestors(*HEADINGS, "dt"), None) is not None
        if text.endswith(("?", "？")) or ((opens_panel or in_heading) and length(text) >= MIN_QUESTION):
            button.tag = "span" if in_heading else "div"
        elif not text and button.find(".//img[@width]") is not None:
            button.tag = "span"
        else:
            button.drop_tree()


def _settle_anchors(body: HtmlElement) -> None:
    for link in list(body.iter("a")):
        if (name := link.get("name")) and "id" not in link.attrib:
            link.set("id", name)
    for heading in list(body.iter(*HEADINGS, "dt", "caption", "figcaption")):
        for link in heading.findall(".//a[@href]"):
            if "#" in link.get("href", "") and text_of(link).lower() in _PERMALINK_SIGNS:
                if name := link.get("id"):
                    heading.set("id", heading.get("id") or name)
                link.drop_tree()


def _make_paragraphs(body: HtmlElement) -> None:
    """Put all text that lies loose in a wrapper into paragraphs, so that each can be judged alone."""
    holders: set[HtmlElement] = set()
    for block in body.iter(*BLOCKS):
        for ancestor in block.iterancestors():
            if ancestor in holders:
                break
            holders.add(ancestor)
    for element in list(body.iter()):
        tag = str(element.tag)
        # Custom elements are laid out by styles that we do not have; those that hold blocks are wrappers.
        if element in holders and (tag in ("span", "font", "p") or "-" in tag):
            element.tag = tag = "div"
        if tag == "div" and element not in holders and element.find("br") is None:
            if length(element.text) or any(length(child.tail) for child in element):
                element.tag = "p"
            elif len(element) and length(element.text_content()):
                _wrap_runs(element, holders)
        elif tag in _WRAPPERS:
            _wrap_runs(element, holders)


def _wrap_runs(wrapper: HtmlElement, holders: set[HtmlElement]) -> None:
    """A run of inline content ends at a block, or at a blank line made of two <br>."""
    children = list(wrapper)
    run = None
    if length(wrapper.text):
        run = Element("p")
        run.text, wrapper.text = wrapper.text, None
        wrapper.insert(0, run)
    for child in children:
        following = child.getnext()
        blank_line = child.tag == "br" and not length(child.tail) and following is not None and following.tag == "br"
        if child.tag in BLOCKS or child in holders or blank_line or (child.tag == "br" and run is None):
            run = None
            if length(child.tail):
                run = Element("p")
                run.text, child.tail = child.tail, None
                child.addnext(run)
            if child.tag == "br":
                child.drop_tree()
        elif run is not None:
            run.append(child)
        elif length(child.tail) or length(child.text_content()):
            run = Element("p")
            child.addprevious(run)
            run.append(child)
