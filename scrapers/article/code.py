"""Code blocks as plain text with their own spacing, whichever highlighter dressed them up."""

import re

from lxml import etree
from lxml.html import Element, HtmlElement

_LINE_NUMBERS = re.compile(r"\b(?:line-?nos?|line-?numbers?(?:-rows)?|lnt?|gutter|blob-num|hljs-ln-numbers)\b(?!-)")
_LINE = re.compile(r"(?:^|[\s_-])line(?:$|\s)")
_ONLY_NUMBERS = re.compile(r"[\d\s]*")
_CODE_CELL = re.compile(r"\b(?:code|blob-code|rouge-code)\b")


def settle_code(body: HtmlElement) -> None:
    for table in list(body.iter("table")):
        _unwrap_numbered(table)
    for code in body.xpath(".//code[not(ancestor::pre)][contains(@style, 'pre') or ../self::*[@class='w-code-block']]"):
        if "\n" in code.text_content().strip():
            code.tag = "pre"
    for block in body.xpath(".//pre[not(ancestor::pre)]"):
        _flatten(block)


def _unwrap_numbered(table: HtmlElement) -> None:
    """A table whose rows are line numbers beside code is only that code."""
    lines = []
    for row in table.iter("tr"):
        cells = row.findall("td")
        if len(cells) != 2 or not _ONLY_NUMBERS.fullmatch(cells[0].text_content()):
            return
        if cells[1].find(".//pre") is None and not _CODE_CELL.search(cells[1].get("class", "")):
            return
        lines.append(cells[1])
    if lines:
        text = "\n".join(_code_text(next(cell.iter("pre"), cell)) for cell in lines)
        table.clear(keep_tail=True)
        table.tag, table.text = "pre", text


def _flatten(block: HtmlElement) -> None:
    code = Element("code")
    code.text = _code_text(block)
    name = block.get("id")
    block.clear(keep_tail=True)
    block.append(code)
    if name:
        block.set("id", name)


def _code_text(block: HtmlElement) -> str:
    parts = [""]

    def end_line() -> None:
        if parts[-1] and not parts[-1].endswith("\n"):
            parts.append("\n")

    walk = etree.iterwalk(block, events=("start", "end"))
    for event, element in walk:
        names = element.get("class", "")
        if event == "start":
            if element is not block and _LINE_NUMBERS.search(names) and _ONLY_NUMBERS.fullmatch(element.text_content()):
                walk.skip_subtree()
            elif text := "\n" if element.tag == "br" else element.text:
                parts.append(text)
        elif element is not block:
            tail = element.tail or ""
            # Styles, not newlines, put these on lines of their own.
            if (element.tag in ("div", "p", "li") or _LINE.search(names)) and not tail.startswith(("\n", "\r")):
                following = element.getnext()
                if not element.text_content() and not len(element):
                    parts.append("\n")
                elif following is None or following.tag != "br":
                    end_line()
            if tail:
                parts.append(tail)
    return "".join(parts).replace("\xa0", " ").strip("\r\n").rstrip()
