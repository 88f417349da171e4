"""PDF, which knows only where each piece of text stands and how large it is. This reads its lines."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import FloatObject

from scrapers.article.article import NoArticle
from scrapers.article.documents.converted import Converted, cut_note
from scrapers.article.documents.layout import Line, lay_out

MAX_PAGES = 300
# Of the type size: an average letter's width, and a gap that is no space between words even if that guess is poor.
LETTER_WIDTH = 0.55
MIN_GUTTER = 1.5
# In thousandths of the type size: more than any kerning, and an ordinary space.
MIN_WORD_GAP = 140
WORD_GAP = 333
_MONOSPACED = re.compile(r"mono|courier|consol|CMTT|SFTT", re.IGNORECASE)
_BOLD = re.compile(r"bold|CMBX|SFBX|-Medi", re.IGNORECASE)
# What programs put in the title field when the author left it empty.
_NO_TITLE = re.compile(r"^untitled|^microsoft \w+ - |\.\w{3,4}$|^about:", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class PdfParser:
    def convert(self, data: bytes) -> Converted:
        reader = PdfReader(BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise NoArticle("The PDF has a password. Open the original.")
        html = lay_out([_lines(page) for page in reader.pages[:MAX_PAGES]])
        if html and len(reader.pages) > MAX_PAGES:
            html += cut_note(f"{MAX_PAGES} pages")
        stated: Any = reader.metadata or {}
        title, author, created = (
            str(stated[name]) if name in stated else "" for name in ("/Title", "/Author", "/CreationDate")
        )
        day = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", created)
        return Converted(html, "" if _NO_TITLE.search(title) else title, author, "-".join(day.groups()) if day else "")


@dataclass
class _Draft:
    """A line that is still being read."""

    y: float = 0
    left: float = 0
    end: float = 0
    cells: list[str] = field(default_factory=list)
    styles: Counter[tuple[float, str]] = field(default_factory=Counter)

    def add(self, text: str, x: float, y: float, size: float, font: str) -> None:
        if not text.strip():
            self.cells[-1:] = [cell + text for cell in self.cells[-1:]]
            return
        if not self.cells:
            self.left, self.y = x, y
        if not self.cells or x - self.end > MIN_GUTTER * size:
            self.cells.append("")
        self.cells[-1] += text
        self.end = x + len(text) * size * LETTER_WIDTH
        self.styles[size, font] += len(text)

    def finish(self) -> Line:
        (size, font), _ = self.styles.most_common(1)[0]
        cells = tuple(" ".join(cell.split()) for cell in self.cells)
        is_bold = all(_BOLD.search(name) for _, name in self.styles)
        spaces = len(self.cells[0]) - len(self.cells[0].lstrip())
        return Line(cells, self.left, spaces, self.y, size, is_bold, bool(_MONOSPACED.search(font)))


def _widen_gaps(operator: bytes, operands: list[Any], *matrices: object) -> None:
    """pypdf sees no space in a gap narrower than the font's own, and so runs a tightly set line's words together."""
    if operator == b"TJ" and operands and isinstance(operands[0], list):
        for number, part in enumerate(operands[0]):
            if isinstance(part, int | float) and MIN_WORD_GAP <= -part < WORD_GAP:
                operands[0][number] = FloatObject(-WORD_GAP)


def _lines(page: PageObject) -> list[Line]:
    drafts = [_Draft()]

    def visit(text: str, on_page: list[float], in_text: list[float], font: Any, size: float) -> None:
        x = in_text[4] * on_page[0] + in_text[5] * on_page[2] + on_page[4]
        y = in_text[4] * on_page[1] + in_text[5] * on_page[3] + on_page[5]
        scale = math.hypot(*in_text[2:4]) * math.hypot(*on_page[2:4])
        name = str(font.get("/BaseFont", "")) if font else ""
        for number, part in enumerate(text.translate(_LIGATURES).split("\n")):
            if number:
                drafts.append(_Draft())
            drafts[-1].add(part, x, y, round(abs(size) * scale, 1), name)

    page.extract_text(visitor_operand_before=_widen_gaps, visitor_text=visit)
    return [draft.finish() for draft in drafts if draft.cells]
