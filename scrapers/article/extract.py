"""The one way from a fetched page or document to its article."""

import re
from dataclasses import replace
from html import escape
from urllib.parse import urlsplit

from scrapers.article.article import Article, Hints, NoArticle
from scrapers.article.documents.formats import Format, format_of
from scrapers.article.documents.reader import read_document
from scrapers.article.measure import letters
from scrapers.article.metadata import MAX_AUTHOR, MAX_TITLE
from scrapers.article.webpage import Sheet, read_webpage
from scrapers.errors import Deferred, ScrapeError
from scrapers.extensions import EXTRACTORS, PARSERS
from scrapers.markup.links import absolute_url
from scrapers.markup.sanitize import sanitize
from scrapers.markup.text import one_line, plain_text, shorten, shows_media
from scrapers.page import Fetch, Page

# Long reviews run to about this many. Each costs the site a request.
MAX_PAGES = 10
# A result must be this many times the teaser to stand in for it without its words, or without its pictures.
CLEARLY_MORE = 3
ABOUT_AS_MUCH = 1.2
MIN_SHARED_WORDS = 0.3
_NO_HINTS = Hints()
# Words, or the characters of scripts that have no spaces.
_WORD = re.compile(r"[\u3040-\u9fff]|\w{4,}")


def extract_article(page: Page, hints: Hints = _NO_HINTS, fetch: Fetch | None = None) -> Article:
    """The page's article, with its further pages if `fetch` is given. Raises NoArticle with the cause."""
    has_own_parser = "/" in page.media_type and page.media_type in PARSERS.paths
    kind = page.media_type if has_own_parser else format_of(page)
    article = _from_webpage(page, hints, fetch) if kind is Format.HTML else read_document(page, kind, hints)
    _check_against_teaser(article, hints.teaser)
    return article


class WebpageExtractor:
    def extract(self, page: Page, hints: Hints, fetch: Fetch | None) -> Article:
        sheet = read_webpage(page, hints, page.url, 1)
        return _with_further_pages(sheet, hints, fetch) if fetch else sheet.article


def _from_webpage(page: Page, hints: Hints, fetch: Fetch | None) -> Article:
    for name in EXTRACTORS.paths:
        article: Article | None = EXTRACTORS.load(name)().extract(page, hints, fetch)
        if article:
            return _made_safe(article, page.url) if name in EXTRACTORS.added else article
    raise NoArticle("No extractor found an article on the page, so the feed's text is kept.")


def _made_safe(article: Article, base: str) -> Article:
    """An operator's extractor may hand on whatever the site wrote."""
    return replace(
        article,
        url=absolute_url(base, article.url) or base,
        title=shorten(one_line(article.title), MAX_TITLE),
        content=sanitize(article.content, base),
        author=shorten(one_line(article.author), MAX_AUTHOR),
        image_url=absolute_url(base, article.image_url),
        canonical_url=absolute_url(base, article.canonical_url),
    )


def _with_further_pages(first: Sheet, hints: Hints, fetch: Fetch) -> Article:
    """Where a page fails or the limit is reached, the text ends with a link to the rest."""
    parts, next_url = [first.article.content], first.next_url
    later_hints = replace(hints, teaser="", furniture=hints.furniture | first.article.blocks)
    texts = {plain_text(parts[0])}
    while next_url and len(parts) < MAX_PAGES:
        try:
            sheet = read_webpage(fetch(next_url), later_hints, first.article.url, len(parts) + 1)
        except Deferred:
            raise
        except ScrapeError:
            break
        # Some sites answer any page number with the first page, and some number their comments' pages this way.
        text = plain_text(sheet.article.content)
        if text in texts or not _are_of_one_article(first.article, sheet.article):
            next_url = ""
            break
        texts.add(text)
        parts.append(sheet.article.content)
        next_url = sheet.next_url
    if next_url:
        parts.append(f'<p><a href="{escape(next_url)}" rel="noopener noreferrer">{escape(next_url)}</a></p>')
    return replace(first.article, content="".join(parts))


def _are_of_one_article(first: Article, later: Article) -> bool:
    return not first.published or not later.published or first.published == later.published


def _check_against_teaser(article: Article, teaser: str) -> None:
    content = article.content
    text, known = plain_text(content).casefold(), plain_text(teaser).casefold()
    if len(letters(text)) < len(letters(known)):
        raise NoArticle("The page gave less text than the feed does, so the feed's text is kept.")
    # A site that has lost an article often sends its front page instead.
    is_front_page = urlsplit(article.url)[2:4] in (("", ""), ("/", ""))
    if len(text) >= CLEARLY_MORE * len(known) and not is_front_page:
        return
    if shows_media(teaser) and not shows_media(content) and len(text) < ABOUT_AS_MUCH * len(known):
        raise NoArticle("The page gave the same text without its pictures, so the feed's text is kept.")
    words = set(_WORD.findall(known))
    if len(words.intersection(_WORD.findall(text))) < MIN_SHARED_WORDS * len(words):
        raise NoArticle("The page's text has little in common with the entry, so the feed's text is kept.")
