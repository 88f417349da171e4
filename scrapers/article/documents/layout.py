"""Headings, paragraphs, lists, tables and code out of the lines of printed pages."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from scrapers.article.documents.converted import element
from scrapers.article.documents.text import BULLET

# Times the size of the text: a heading, and a heading of the first rank.
HEADING_SIZE = 1.15
TOP_HEADING_SIZE = 1.5
MAX_HEADING = 120
# Times the usual distance between lines.
PARAGRAPH_GAP = 1.25
# A line with less than this share of a full one's letters did not end for want of room.
SHORT_LINE = 0.7
# A line at the top or foot of this many pages is their header or footer.
MIN_RUNNING = 3
MIN_ROWS = 3
MAX_INDENT = 40
# In points above the page's lower edge. A footer may name the chapter beside the page number.
FOOT = 60
_PAGE_NUMBER = re.compile(r"^\d+\b|\b\d+$")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)]?$")


@dataclass(frozen=True, slots=True)
class Line:
    """`cells` are its parts between wide gaps, and `spaces` those with which it begins."""

    cells: tuple[str, ...]
    left: float
    spaces: int
    y: float
    size: float
    is_bold: bool
    is_code: bool

    @property
    def text(self) -> str:
        return " ".join(self.cells)


@dataclass(frozen=True, slots=True)
class _Norm:
    """The document's ordinary line."""

    size: float
    letters: float
    distance: float


def lay_out(pages: list[list[Line]]) -> str:
    lines = _without_running_lines(pages)
    if not lines:
        return ""
    norm = _norm_of(lines)
    parts: list[str] = []
    pending: list[Line] = []
    for columns, group in groupby(lines, key=lambda line: 1 if line.is_code else len(line.cells)):
        run = list(group)
        if columns > 1 and len(run) >= MIN_ROWS:
            parts += [_text(pending, norm), _table(run)]
            pending = []
        else:
            pending += run
    return "".join([*parts, _text(pending, norm)]).replace("</ul><ul>", "")


def _without_running_lines(pages: list[list[Line]]) -> list[Line]:
    """Headers and footers stand apart from the text, at one height on many pages, and differ only in a number."""

    def shape(line: Line) -> tuple[str, int]:
        is_numbered = _PAGE_NUMBER.search(line.text) and len(line.text) <= MAX_HEADING and line.y < FOOT
        return "" if is_numbered else re.sub(r"\d+", "0", line.text), round(line.y)

    margins = [_in_margins(page) for page in pages]
    counts = Counter(found for margin in margins for found in set(map(shape, margin)))
    needed = max(2, min(MIN_RUNNING, len(pages)))
    return [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in page
        if line not in margin or counts[shape(line)] < needed
    ]


def _in_margins(page: list[Line]) -> set[Line]:
    heights = sorted({round(line.y) for line in page})
    steps = [above - below for below, above in pairwise(heights)]
    if not steps:
        return set()
    apart = PARAGRAPH_GAP * median(steps)
    outer = {height for height, step in ((heights[0], steps[0]), (heights[-1], steps[-1])) if step > apart}
    return {line for line in page if round(line.y) in outer}


def _norm_of(lines: list[Line]) -> _Norm:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    size = sizes.most_common(1)[0][0]
    lengths = sorted(len(line.text) for line in lines if line.size == size)
    steps = [above.y - below.y for above, below in pairwise(lines) if above.size == below.size == size]
    distances = sorted(step for step in steps if step > size / 2) or [size]
    return _Norm(size, lengths[len(lengths) * 4 // 5], median(distances[: len(distances) // 2 + 1]))


def _table(rows: list[Line]) -> str:
    cells = ("".join(element("th" if row.is_bold else "td", cell) for cell in row.cells) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def _text(lines: list[Line], norm: _Norm) -> str:
    blocks = [lines[:1]]
    for above, line in pairwise(lines):
        if _begins_block(above, line, norm):
            blocks.append([])
        blocks[-1].append(line)
    return "".join(_block(block, norm) for block in blocks if block)


def _begins_block(above: Line, line: Line, norm: _Norm) -> bool:
    if above.is_code and line.is_code:
        return False
    is_short = len(above.text) < SHORT_LINE * norm.letters
    if abs(above.size - line.size) > 0.1 * norm.size or BULLET.match(line.text):
        return True
    if above.y - line.y > PARAGRAPH_GAP * norm.distance * max(1, line.size / max(norm.size, 1)):
        return True
    if (above.is_bold, above.is_code) != (line.is_bold, line.is_code):
        return is_short or bool(_SENTENCE_END.search(above.text))
    is_indented = line.left - above.left > line.size and not BULLET.match(above.text)
    return (is_short or is_indented) and bool(_SENTENCE_END.search(above.text))


def _block(lines: list[Line], norm: _Norm) -> str:
    first = lines[0]
    if all(line.is_code for line in lines) and first.size <= norm.size * HEADING_SIZE:
        left = min(line.left for line in lines)
        indents = (min(MAX_INDENT, line.spaces + round((line.left - left) / max(0.6 * line.size, 1))) for line in lines)
        return element("pre", "\n".join(" " * indent + line.text for indent, line in zip(indents, lines, strict=True)))
    text = _joined(lines)
    if len(text) <= MAX_HEADING and first.size >= norm.size * HEADING_SIZE:
        return element("h1" if first.size >= norm.size * TOP_HEADING_SIZE else "h3", text)
    if len(lines) == 1 and first.is_bold and not _SENTENCE_END.search(text):
        return element("h4", text)
    if bullet := BULLET.match(text):
        return f"<ul>{element('li', text[bullet.end() :])}</ul>"
    return element("p", text)


def _joined(lines: list[Line]) -> str:
    """A word that was divided at the end of a line is whole again, and Chinese or Japanese gains no spaces."""
    text = "\n".join(line.text for line in lines)
    return re.sub(r"(?<=[a-zà-ÿ])[-‐\xad]\n(?=[a-zà-ÿ])|(?<=[\u3000-\u9fff])\n", "", text).replace("\n", " ")
