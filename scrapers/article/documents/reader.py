"""A document as an article."""

import re

from scrapers.article.article import Article, Hints, NoArticle
from scrapers.article.documents.formats import Format, file_name
from scrapers.article.documents.sandbox import convert
from scrapers.article.measure import letters, text_of
from scrapers.article.metadata import MAX_AUTHOR, MAX_TITLE
from scrapers.markup.sanitize import sanitize
from scrapers.markup.sections import HEADINGS
from scrapers.markup.text import one_line, plain_text, shorten
from scrapers.markup.timestamps import parse_timestamp
from scrapers.markup.tree import body_of, inner_html, parse_html
from scrapers.page import Page

# A long report with pictures. Text files are all text, and more than a long novel of it is a log or a data set.
MAX_BYTES = 25_000_000
MAX_TEXT_BYTES = 2_000_000
# A terminal's colours, in a saved log, and stray NULs.
_NOISE = re.compile(r"\x1b\[[\d;]*m|\x00")


def read_document(page: Page, kind: str, hints: Hints) -> Article:
    """`kind` is a Format, or a media type that has a parser of its own."""
    _check_readable(page, kind)
    converted = convert(kind, _clean_text(page) if _is_text(kind) else page.body)
    body = body_of(parse_html("<body>" + converted.html))
    first = body[0] if len(body) > 1 and body[0].tag in HEADINGS else None
    heading = "" if first is None else text_of(first)
    title = one_line(converted.title) or (heading if first is not None and first.tag == "h1" else "")
    if first is not None and letters(heading) in (letters(title), letters(hints.title)):
        first.drop_tree()
    for top in body.iter("h1"):
        top.tag = "h2"
    content = sanitize(inner_html(body), page.url)
    if not plain_text(content):
        raise NoArticle(
            f"The document holds no text{'' if _is_text(kind) else '; it may be a scan'}. Open the original."
        )
    return Article(
        url=page.url,
        title=shorten(title or hints.title or one_line(file_name(page).stem), MAX_TITLE),
        content=content,
        author=shorten(one_line(converted.author), MAX_AUTHOR),
        published=parse_timestamp(converted.created),
    )


def _clean_text(page: Page) -> bytes:
    return _NOISE.sub("", page.text).encode(errors="replace")


def _is_text(kind: str) -> bool:
    return kind in (Format.MARKDOWN, Format.TEXT)


def _check_readable(page: Page, kind: str) -> None:
    if kind is Format.OLD_OFFICE:
        raise NoArticle("This Office file is in an old format or has a password. Open the original.")
    if kind is Format.UNKNOWN:
        named = shorten(one_line(page.media_type), 80) or "unknown"
        raise NoArticle(f"SlashFeed cannot read this kind of file ({named}). Open the original.")
    limit = MAX_TEXT_BYTES if _is_text(kind) else MAX_BYTES
    if len(page.body) > limit:
        raise NoArticle(
            f"The document is larger than {limit // 1_000_000} MB, too large to read here. Open the original."
        )
