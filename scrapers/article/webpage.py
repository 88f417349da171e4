"""The article on one HTML page."""

from dataclasses import dataclass

from lxml.html import Element, HtmlElement

from scrapers.article.article import Article, Hints, NeedsRendering, NoArticle
from scrapers.article.body import find_body
from scrapers.article.furniture import remove_furniture
from scrapers.article.measure import has_media, measure
from scrapers.article.metadata import read_metadata
from scrapers.article.pagination import next_page_url
from scrapers.article.prepare import prepare
from scrapers.article.tidy import tidy
from scrapers.listing.shell import shell_reason
from scrapers.markup.barriers import barrier
from scrapers.markup.links import absolute_url
from scrapers.markup.sanitize import sanitize
from scrapers.markup.selectors import SelectorError, select
from scrapers.markup.tree import base_url, body_of, inner_html, parse_html
from scrapers.page import Page

# A whole book on one page has about 100,000 elements, and takes a few seconds.
MAX_ELEMENTS = 150_000
# Page builders nest about 50 deep. Several passes cost in proportion to the depth.
MAX_DEPTH = 250
# With more text than these, a result is no wall and no shell, and the page is spared those checks.
MAX_TEXT_OF_BARRIER = 5000
MAX_TEXT_OF_SHELL = 400
# Without one full sentence or a picture, less than this is a few labels.
MIN_TEXT_WITHOUT_PROSE = 150


@dataclass(frozen=True, slots=True)
class Sheet:
    """One of an article's pages."""

    article: Article
    next_url: str


def read_webpage(page: Page, hints: Hints, first_url: str, number: int) -> Sheet:
    """`number` is this page's place in the article that begins at `first_url`."""
    root = parse_html(page.text)
    _check_limits(root)
    base = base_url(root, page.url)
    metadata = read_metadata(root, base, hints.title)
    next_url = next_page_url(root, base, first_url, number + 1)
    body = _chosen_part(root, hints)
    prepare(body, base)
    container = body if hints.body_selector else find_body(body, page.url, metadata, hints)
    _check_substance(container, page, hints)
    tidy(container)
    blocks = remove_furniture(container, hints.furniture)
    article = Article(
        url=page.url,
        title=metadata.title,
        content=sanitize(inner_html(container), base),
        author=metadata.author,
        published=metadata.published,
        image_url=metadata.image_url or absolute_url(base, container.xpath("string(.//img/@src)")),
        canonical_url=metadata.canonical_url,
        blocks=blocks,
    )
    return Sheet(article, next_url)


def _check_limits(root: HtmlElement) -> None:
    if root.xpath("count(//*)") > MAX_ELEMENTS or root.xpath(f"boolean({'/*' * MAX_DEPTH})"):
        raise NoArticle("The page is too large or too deeply nested to read here. Open the original.")


def _chosen_part(root: HtmlElement, hints: Hints) -> HtmlElement:
    """The page's body, or what the feed's body selector matches, less what its remove selectors match."""
    try:
        parts = select(root, hints.body_selector) if hints.body_selector else []
        unwanted = [element for selector in hints.remove_selectors for element in select(root, selector)]
    except SelectorError as error:
        raise NoArticle(str(error)) from error
    body = body_of(root)
    if hints.body_selector and root not in parts and body not in parts:
        body, matched = Element("div"), set(parts)
        for part in [part for part in parts if matched.isdisjoint(part.iterancestors())]:
            part.tail = None
            body.append(part)
    for element in unwanted:
        if element.getparent() is not None:
            element.drop_tree()
    return body


def _check_substance(container: HtmlElement, page: Page, hints: Hints) -> None:
    size = measure(container)[container]
    if size.text < MAX_TEXT_OF_BARRIER and (reason := barrier(page)):
        raise NoArticle(reason)
    if hints.body_selector and (size.text or has_media(container)):
        return
    if size.text < MAX_TEXT_OF_SHELL and (reason := shell_reason(page)):
        raise NeedsRendering(reason)
    if hints.body_selector:
        raise NoArticle(f"The body selector “{hints.body_selector}” finds no text on this page. Change or clear it.")
    if not size.prose and not has_media(container) and size.text - size.linked < MIN_TEXT_WITHOUT_PROSE:
        raise NeedsRendering("The page has next to no text. It may need a browser to show its article.")
