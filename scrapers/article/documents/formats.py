"""Which kind of file a page is. Servers often name the type wrongly, so its first bytes count for more."""

import re
from enum import StrEnum
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from scrapers.page import Page


class Format(StrEnum):
    HTML = "html"
    PDF = "pdf"
    # Word or Excel. Telling which means opening the archive, and that is left to the parsers' own process.
    OFFICE = "office"
    OLD_OFFICE = "old-office"
    MARKDOWN = "markdown"
    TEXT = "text"
    UNKNOWN = "unknown"


HEAD_BYTES = 4096
_SIGNATURES = {b"%PDF-": Format.PDF, b"PK\x03\x04": Format.OFFICE, b"\xd0\xcf\x11\xe0": Format.OLD_OFFICE}
# Compressed data has one control character in ten; text has a stray one at most.
MAX_CONTROL_SHARE = 0.03
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_SAYS_NOTHING = ("", "application/octet-stream", "binary/octet-stream", "application/download")
_HTML_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_HTML_TAG = re.compile(r"<(?:html|body|div|p|article|h1|meta|script|title)[\s>]", re.IGNORECASE)
_MARKDOWN_SIGNS = tuple(
    re.compile(sign, re.MULTILINE)
    for sign in (r"^#{1,3} \w", r"^```", r"\]\(https?://", r"\*\*\w[^*\n]{0,80}\*\*", r"^\| ?:?-{3}", r"^## \w")
)
# One sign may be a shell comment or emphasis typed by hand.
MIN_MARKDOWN_SIGNS = 2


def file_name(page: Page) -> PurePosixPath:
    return PurePosixPath(PurePosixPath(unquote(urlsplit(page.url).path)).name)


def format_of(page: Page) -> Format:
    head, stated = page.body[:HEAD_BYTES], page.media_type
    for signature, kind in _SIGNATURES.items():
        if head.lstrip().startswith(signature):
            return kind
    if "html" in stated:
        return Format.HTML
    text = Page(page.url, head, page.content_type).text
    if _HTML_PAGE.match(text):
        return Format.HTML
    if stated == "application/pdf":
        return Format.PDF
    if "officedocument" in stated:
        return Format.OFFICE
    is_binary = len(_CONTROL.findall(text)) > MAX_CONTROL_SHARE * len(text)
    if is_binary or not (stated.startswith("text/") or stated in _SAYS_NOTHING) or stated == "text/xml":
        return Format.UNKNOWN
    return _kind_of_text(text, stated, file_name(page).suffix.lower())


def _kind_of_text(text: str, stated: str, suffix: str) -> Format:
    if stated.endswith("markdown") or suffix in (".md", ".markdown"):
        return Format.MARKDOWN
    if stated in _SAYS_NOTHING and suffix != ".txt" and _HTML_TAG.search(text):
        return Format.HTML
    signs = sum(bool(sign.search(text)) for sign in _MARKDOWN_SIGNS)
    return Format.MARKDOWN if signs >= MIN_MARKDOWN_SIGNS else Format.TEXT
