"""The real feeds that belong to a page, and whether they cover what the page lists."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlsplit

from scrapers.errors import ScrapeError
from scrapers.markup.links import url_key
from scrapers.page import Fetch, Page
from scrapers.preview.source import Source, Way
from scrapers.syndication.discovery import advertised_feeds, usual_places

# A page's own few come first. Beyond these it is a directory of other people's feeds.
MAX_ADVERTISED = 5
# Gentle on the site, yet a dozen guesses are over in three rounds.
REQUESTS_AT_ONCE = 4
# Of a feed's newest items, this share must be on the page for the feed to be that page's own.
MIN_COVERAGE = 0.8


def feeds_of(page: Page, fetch: Fetch) -> list[Source]:
    """Those that it advertises, else the first at a usual place. Only ones that answer and parse."""
    advertised = list(working_feeds([link.url for link in advertised_feeds(page)[:MAX_ADVERTISED]], fetch))
    if advertised:
        return advertised
    return next(([source] for source in working_feeds(usual_places(page.url), fetch) if source.document.items), [])


def working_feeds(urls: Iterable[str], fetch: Fetch) -> Iterator[Source]:
    def read(url: str) -> Source | None:
        try:
            source = Source(Way.PAGE_FEED, url, fetch(url))
            return source if source.document else None
        except ScrapeError:
            return None

    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        yield from filter(None, pool.map(read, urls))


def scoped(feed: Source, page_url: str, listing: Source | None) -> Source:
    """Marked as the whole site's, unless it is the feed of the section at `page_url`."""
    page, own = urlsplit(page_url), urlsplit(feed.url)
    section = page.path.removesuffix("index.html").rstrip("/")
    is_home = not section and not page.query
    is_inside = bool(section) and own.netloc == page.netloc and own.path.startswith((f"{section}/", f"{section}."))
    names_page = url_key(feed.document.site_url) == url_key(page_url)
    covers = is_home or is_inside or names_page or (listing is not None and _coverage(feed, listing) >= MIN_COVERAGE)
    return feed if covers else replace(feed, way=Way.SITE_FEED)


def _coverage(feed: Source, listing: Source) -> float:
    listed = {key for item in listing.document.items for key in (url_key(item.url), item.title) if key}
    newest = feed.document.items[: len(listing.document.items)]
    return sum(url_key(item.url) in listed or item.title in listed for item in newest) / max(1, len(newest))
