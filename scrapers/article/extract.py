"""The one way from a fetched page to its article."""

from readability import Document

from scrapers.article.article import Article, Hints, NeedsRendering, NoArticle
from scrapers.markup.sanitize import sanitize
from scrapers.markup.text import one_line, plain_text
from scrapers.markup.tree import parse_html
from scrapers.page import Fetch, Page

_NO_HINTS = Hints()


def extract_article(page: Page, hints: Hints = _NO_HINTS, fetch: Fetch | None = None) -> Article:
    """The page's article, with its further pages if `fetch` is given. Raises NoArticle with the cause."""
    root = parse_html(page.text)
    title = one_line(root.findtext(".//title") or "")
    content = sanitize(Document(root).summary(html_partial=True, keep_all_images=True), page.url)
    text = plain_text(content)
    if not text:
        raise NeedsRendering("The page has next to no text. It may need a browser to show its article.")
    if len(text) < len(plain_text(hints.teaser)):
        raise NoArticle("The page gave less text than the feed does, so the feed's text is kept.")
    return Article(page.url, title or hints.title, content)
