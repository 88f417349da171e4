"""Excel workbooks: a table for each sheet."""

import re
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO

from openpyxl import load_workbook

from scrapers.article.documents.converted import cut_note, element

# Past these a sheet is data to work with, not something to read.
MAX_SHEETS = 20
MAX_ROWS = 1000
MAX_COLUMNS = 50
_DECIMALS = re.compile(r"\.(0+)")


def to_html(file: BinaryIO) -> str:
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tables = [(sheet.title, table) for sheet in sheets[:MAX_SHEETS] if (table := _table(sheet))]
    html = "".join((element("h2", title) if len(tables) > 1 else "") + table for title, table in tables)
    return html + (cut_note(f"{MAX_SHEETS} sheets") if len(sheets) > MAX_SHEETS else "")


def _table(sheet: Any) -> str:
    # Some programs state a wrong size, which would be believed.
    sheet.reset_dimensions()
    texts = ([_shown(cell) for cell in row] for row in sheet.iter_rows())
    rows = list(islice(filter(any, texts), MAX_ROWS + 1))
    columns = sorted({number for row in rows for number, text in enumerate(row) if text})
    notes = cut_note(f"{MAX_ROWS:,} rows") if len(rows) > MAX_ROWS else ""
    notes += cut_note(f"{MAX_COLUMNS} columns") if len(columns) > MAX_COLUMNS else ""
    grid = [[row[number] if number < len(row) else "" for number in columns[:MAX_COLUMNS]] for row in rows[:MAX_ROWS]]
    # Lines of one cell above the table are its title.
    start = next((number for number, row in enumerate(grid) if any(row[1:])), 0)
    above = "".join(element("p", row[0]) for row in grid[:start])
    lines = (
        f"<tr>{''.join(element('td' if number else 'th', text) for text in row)}</tr>"
        for number, row in enumerate(grid[start:])
    )
    return f"{above}<table>{''.join(lines)}</table>{notes}" if grid else ""


def _shown(cell: Any) -> str:
    """Roughly as Excel shows it."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return str(value.date()) if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    style = cell.number_format or ""
    places = len(found[1]) if (found := _DECIMALS.search(style)) else 0
    if style.endswith("%"):
        return f"{value:.{places}%}"
    return f"{value:.{places}f}" if places and "E" not in style else f"{value:.15g}"
