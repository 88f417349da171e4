"""The two ends of an article, where the headline, the byline and the last bits of furniture cling."""

import re
from collections.abc import Iterable, Sequence

from lxml.html import HtmlElement

from scrapers.article.core import opening_of
from scrapers.article.measure import BLOCKS, MEDIA, MIN_PROSE, Sizes, has_media, letters, measure, text_of
from scrapers.markup.sections import HEADINGS

# A headline stands before the text, give or take a standfirst or a caption.
MAX_PROSE_BEFORE_HEADLINE = 400
_BYLINE = re.compile(
    r"(?:by|written by|posted|published|updated|last (?:updated|modified)|von|par|por)\b|.*\b(?:19|20)\d\d\b.{0,25}$"
    r"|.*\d ?min(?:ute)?s? read",
    re.IGNORECASE,
)
MAX_LABEL = 40
_SENTENCE_ENDS = (".", ":", "!", "?", "。", "：")
_WHOLE = ("pre", "table", "figure", "blockquote", "ul", "ol", "dl")


def trim_edges(container: HtmlElement, titles: Sequence[str], teaser: str) -> None:
    sizes = measure(container)
    units = _units(container, sizes)
    wanted = {letters(title) for title in titles} - {""}
    for unit in [
        *_head_matter(units, sizes, wanted),
        *_above_teaser(units, sizes, teaser),
        *_tail_matter(container, units),
    ]:
        if unit.getparent() is not None:
            unit.drop_tree()


def _units(container: HtmlElement, sizes: Sizes) -> list[HtmlElement]:
    """The paragraphs, headings, lists and so on that have text, in reading order."""
    units, pending = [], list(reversed(container))
    while pending:
        element = pending.pop()
        if not sizes[element].text:
            continue
        if element.tag in _WHOLE or (element.tag in BLOCKS and sizes[element].loose):
            units.append(element)
        else:
            pending.extend(reversed(element))
    return units


def _head_matter(units: list[HtmlElement], sizes: Sizes, titles: set[str]) -> Iterable[HtmlElement]:
    prose, under_headline = 0, False
    for number, unit in enumerate(units[:-1]):
        size = sizes[unit]
        if prose > MAX_PROSE_BEFORE_HEADLINE:
            return
        is_line = unit.tag not in _WHOLE and not has_media(unit)
        if is_line and letters(unit.text_content()) in titles:
            under_headline = True
            yield unit
            yield from (above for above in units[:number] if _is_label(above, sizes))
        elif is_line and unit.tag == "p" and size.text < MIN_PROSE * 1.5 and not prose:
            text = text_of(unit)
            is_fragment = not text.endswith(_SENTENCE_ENDS)
            is_label = under_headline and size.text < MAX_LABEL and unit.find("*[@href]") is not None
            if is_fragment and (is_label or _BYLINE.match(text) or unit.find(".//time") is not None):
                yield unit
        prose += size.prose if unit.tag != "figure" else 0


def _is_label(unit: HtmlElement, sizes: Sizes) -> bool:
    return not sizes[unit].prose and not has_media(unit) and unit.tag not in ("pre", "table")


def _above_teaser(units: list[HtmlElement], sizes: Sizes, teaser: str) -> list[HtmlElement]:
    """The feed shows where the article starts. A teaser that is the author's own summary is not found, or not here."""
    start = opening_of(teaser)
    for number, unit in enumerate(units if start else ()):
        if letters(unit.text_content()).startswith(start):
            return [above for above in units[:number] if _is_label(above, sizes) and above.tag == "p"]
        if sizes[unit].prose and unit.tag != "figure":
            break
    return []


def _tail_matter(container: HtmlElement, units: list[HtmlElement]) -> Iterable[HtmlElement]:
    """Headings with nothing left under them."""
    last = len(units) - 1
    for element in reversed(list(container.iter(*HEADINGS, *MEDIA))):
        if last < 1 or element is not units[last]:
            return
        last -= 1
        yield element
