"""What a page turns out to be, as the `preview` command reports it."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from scrapers.article.article import NoArticle
from scrapers.article.extract import extract_article
from scrapers.items import Item
from scrapers.listing.rules import Rules
from scrapers.listing.shell import shell_reason
from scrapers.markup.barriers import barrier
from scrapers.page import Page
from scrapers.preview.source import Source, Way, listings_in
from scrapers.preview.survey import NO_LIST
from scrapers.syndication.document import NotAFeed


class Kind(StrEnum):
    FEED = "feed"
    LISTING = "listing"
    ARTICLE = "article"
    SHELL = "shell"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Sight:
    kind: Kind
    title: str = ""
    items: tuple[Item, ...] = ()
    rules: Rules = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: Source) -> Sight:
        document = source.document
        kind = Kind.FEED if not source.rules else Kind.LISTING if document.items else Kind.NOTHING
        return cls(kind, document.title, document.items, source.rules, source.warnings)


def look_at(page: Page, expected: Kind | None = None, rules: Rules = ()) -> Sight:
    """Makes no request. Given rules are applied as they are."""
    if expected is Kind.ARTICLE:
        return _article(page)
    if expected is Kind.FEED:
        return Sight.of(Source(Way.FEED, page.url, page))
    if expected is None and not rules:
        with suppress(NotAFeed):
            return look_at(page, Kind.FEED)
    best = next(iter(listings_in(page.url, page, rules)), None)
    if best and best.document.items and not best.doubtful:
        return Sight.of(best)
    if expected is None and not rules:
        return _article(page)
    if best and best.doubtful and not (shell_reason(page) or barrier(page)):
        return Sight(Kind.LISTING, best.document.title, best.document.items, best.rules, (NO_LIST, *best.warnings))
    return _nothing(page, best.warnings if best else (NO_LIST,), rules)


def _article(page: Page) -> Sight:
    try:
        article = extract_article(page)
    except NoArticle as error:
        return _nothing(page, (str(error),))
    item = Item(article.url, article.title, "", article.content, article.author, article.image_url, article.published)
    return Sight(Kind.ARTICLE, article.title, (item,))


def _nothing(page: Page, warnings: tuple[str, ...], rules: Rules = ()) -> Sight:
    if wall := barrier(page):
        return Sight(Kind.NOTHING, rules=rules, warnings=(wall,))
    if reason := shell_reason(page):
        return Sight(Kind.SHELL, rules=rules, warnings=(reason,))
    return Sight(Kind.NOTHING, rules=rules, warnings=warnings)
