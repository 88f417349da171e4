"""From any address to the ways of following it, the cheapest that works first."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from scrapers.browser.renderer import DataRequest, Rendered, RenderError, RendererUnavailable
from scrapers.errors import Deferred, ScrapeError
from scrapers.listing.data.endpoint import learn_endpoint
from scrapers.listing.rules import Rules
from scrapers.listing.shell import shell_reason
from scrapers.markup.barriers import barrier
from scrapers.net.errors import AddressRefused, FetchError, StatusError
from scrapers.net.robots import RobotsRefusal
from scrapers.obstacles import naming_barriers
from scrapers.page import Fetch, Page
from scrapers.preview.feeds import feeds_of, scoped, working_feeds
from scrapers.preview.source import Source, Way, listings_in
from scrapers.syndication.discovery import platform_feeds
from scrapers.syndication.document import NotAFeed

CHOSEN = "You chose to use a browser."
LATE_POSTS = "The posts appear only after the page's scripts have run."
NO_LIST = (
    "This page does not list posts: it looks like a single article or an ordinary page. "
    "Paste the address of the page that lists them."
)


class Stage(StrEnum):
    FETCHING = "fetching"
    FEEDS = "feeds"
    POSTS = "posts"
    RENDERING = "rendering"


class NothingToFollow(ScrapeError):
    """`bare` is the page that was searched, on which a person may still be able to point out the posts."""

    def __init__(self, message: str, url: str, page: Page, js_reason: str = "") -> None:
        super().__init__(message)
        self.bare = Source(Way.RENDERED if js_reason else Way.MARKUP, url, page, js_reason=js_reason)


@dataclass(frozen=True)
class Means:
    """How the caller wants the network used."""

    fetch: Fetch
    check_robots: Callable[[str], None]
    render: Callable[[str], Rendered]
    data: Callable[[DataRequest], Page]
    report: Callable[[Stage], None] = lambda stage: None


@dataclass(frozen=True)
class Survey:
    # Never empty.
    sources: tuple[Source, ...]
    # Why the page's own posts are not among them.
    note: str = ""

    def unasked(self) -> Source:
        """The one to follow where nobody looks. A page that could not be read is not replaced by its site's feed."""
        best = self.sources[0]
        if best.way is Way.SITE_FEED and self.note not in ("", NO_LIST):
            raise ScrapeError(f"{self.note} To follow the whole site instead, add {best.url}")
        return best


def survey(urls: Sequence[str], means: Means, rules: Rules = (), render: bool | None = None) -> Survey:
    """`urls` are spellings of one address. Given rules, and a choice for or against a browser, are obeyed."""
    wants_listing = bool(rules or render)
    means.report(Stage.FETCHING)
    if not wants_listing and (known := tuple(working_feeds([f.url for f in platform_feeds(urls[0])], means.fetch))):
        return Survey(tuple(sorted(known, key=lambda source: not source.document.items)))
    url, page = _first_that_answers(urls, means, is_scraping=bool(rules), render=bool(render))
    feeds: list[Source] = []
    if not wants_listing:
        with suppress(NotAFeed):
            if (feed := Source(Way.FEED, url, page)).document:
                return Survey((feed,))
        means.report(Stage.FEEDS)
        feeds = feeds_of(page, means.fetch) if "json" not in page.media_type else []
    has_own_feed = any(f.document.items and scoped(f, page.url, None).way is Way.PAGE_FEED for f in feeds)
    note, listings = "", []
    try:
        means.check_robots(url)
        means.report(Stage.POSTS)
        listings = _listings(url, page, means, rules, False if has_own_feed else render)
    except (NothingToFollow, RobotsRefusal, RenderError, FetchError) as error:
        if not feeds:
            raise
        note = "" if has_own_feed else str(error)
    feeds = [scoped(feed, page.url, listings[0] if listings else None) for feed in feeds]
    return Survey(tuple(sorted(feeds + listings, key=_rank)), note)


def bare_page(urls: Sequence[str], means: Means, render: bool | None = None) -> Source:
    """The page as a poll would get it, with no rules."""
    url, reason = urls[0], CHOSEN
    if not render:
        url, page = _first_that_answers(urls, means, is_scraping=True)
        if render is False or not (reason := shell_reason(page)):
            return Source(Way.MARKUP, url, page)
    with naming_barriers():
        return Source(Way.RENDERED, url, means.render(url).page, js_reason=reason)


def _rank(source: Source) -> tuple[bool, bool]:
    """A feed for the whole site never goes ahead of the section that was pasted."""
    return not source.document.items, source.way is Way.SITE_FEED


def _first_that_answers(
    urls: Sequence[str], means: Means, *, is_scraping: bool, render: bool = False
) -> tuple[str, Page]:
    errors: list[FetchError] = []
    for url in urls:
        try:
            if is_scraping:
                means.check_robots(url)
            with naming_barriers():
                return url, means.fetch(url)
        except StatusError as error:
            # Some sites answer only browsers. A Retry-After is not to be got around that way.
            if render and not error.retry_after:
                return url, error.page
            if errors and error.status == 401:
                error.args = (f"{error} It has no https, so to send them start the address with http://",)
            raise
        except AddressRefused:
            raise
        except FetchError as error:
            errors.append(error)
    raise errors[0]


def _listings(url: str, page: Page, means: Means, rules: Rules, render: bool | None) -> list[Source]:
    if render:
        return _rendered_listings(url, page, means, rules, CHOSEN)
    plain = listings_in(url, page, rules)
    if plain and plain[0].document.items and not plain[0].doubtful:
        if plain[0].guesses_links and not rules and render is None and (reason := shell_reason(page)):
            # A render shows the real links.
            with suppress(NothingToFollow, RenderError):
                return _rendered_listings(url, page, means, rules, reason)
        return plain
    reason = shell_reason(page)
    if not reason and (wall := barrier(page)):
        raise NothingToFollow(wall, url, page)
    if render is None and (reason or (not plain and b"<script" in page.body.lower())):
        try:
            return _rendered_listings(url, page, means, rules, reason or LATE_POSTS)
        except NothingToFollow, RenderError:
            if reason:
                raise
    if rules:
        return plain
    advice = "It can be followed only with a browser." if reason else NO_LIST
    raise NothingToFollow(f"{reason} {advice}".strip(), url, page)


def _rendered_listings(url: str, page: Page, means: Means, rules: Rules, reason: str) -> list[Source]:
    means.report(Stage.RENDERING)
    try:
        with naming_barriers():
            rendered = means.render(url)
    except RendererUnavailable as error:
        raise NothingToFollow(f"This page needs a browser. {error}", url, page) from None
    sources = listings_in(url, rendered.page, rules, reason)
    if not sources or sources[0].doubtful:
        raise NothingToFollow(barrier(rendered.page) or NO_LIST, url, rendered.page, reason)
    with suppress(Deferred):
        endpoint = learn_endpoint(sources[0].document.items, rendered.data_requests, url, means.data)
        sources[0] = replace(sources[0], endpoint=endpoint)
    return sources
