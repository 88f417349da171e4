"""Plain text: wrapped lines become paragraphs, while headings, lists and aligned columns keep their form."""

import re
from html import escape
from itertools import groupby
from textwrap import dedent

from scrapers.article.documents.converted import Converted, element

# Text is wrapped at 60 to 80 columns. A line that ends well before that was ended on purpose.
MIN_WRAPPED_LINE = 50
MAX_HEADING = 80
CODE_INDENT = 4
BULLET = re.compile(r"\s*[-*•◦▪●‣–]\s+")
_UNDERLINE = re.compile(r"\s*([=~-])\1{2,}")
_COLUMNS = re.compile(r"[^\s.!?:](?: {3,}|\t)\S|[|+][-=]{3}")
_URL = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;:!?)\]'])")


class TextParser:
    def convert(self, data: bytes) -> Converted:
        lines = [line.rstrip() for line in data.decode().splitlines()]
        blocks = [list(block) for filled, block in groupby(lines, key=bool) if filled]
        # Some texts, such as RFCs, indent all their paragraphs.
        indents = sorted(_indent(line) for line in lines if line)
        margin = indents[len(indents) // 2] if indents else 0
        return Converted("".join(_block(block, margin) for block in blocks))


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _block(lines: list[str], margin: int) -> str:
    if len(lines) > 1 and (rule := _UNDERLINE.fullmatch(lines[1])) and len(lines[0]) <= MAX_HEADING:
        heading = element("h1" if rule[1] == "=" else "h2", lines[0].strip())
        return heading + (_passage(lines[2:], margin) if lines[2:] else "")
    return _passage(lines, margin)


def _passage(lines: list[str], margin: int) -> str:
    if BULLET.match(lines[0]):
        items: list[list[str]] = []
        for line in lines:
            if bullet := BULLET.match(line):
                items.append([])
            items[-1].append(line[bullet.end() if bullet else 0 :].strip())
        return "<ul>" + "".join(f"<li>{_linked(' '.join(item))}</li>" for item in items) + "</ul>"
    is_indented = min(map(_indent, lines)) >= margin + CODE_INDENT
    if is_indented or sum(bool(_COLUMNS.search(line)) for line in lines) * 2 > len(lines):
        return element("pre", dedent("\n".join(lines)))
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        wrapped = MIN_WRAPPED_LINE <= len(line) <= 2 * MIN_WRAPPED_LINE and not BULLET.match(following)
        parts += [_linked(line.strip()), " " if wrapped else "<br>"]
    return f"<p>{''.join(parts[:-1])}</p>"


def _linked(text: str) -> str:
    parts = (escape(part) for part in _URL.split(text))
    return "".join(f'<a href="{part}">{part}</a>' if number % 2 else part for number, part in enumerate(parts))
