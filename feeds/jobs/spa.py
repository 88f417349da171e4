"""The SPA worker: polls listings, by plain HTTP, by the page's own endpoint, or in a browser."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.utils import timezone

from feeds import outbound
from feeds.jobs.batch import run_batch
from feeds.models import Feed
from feeds.sources.intervals import RENDER_WINDOW, poll_interval
from feeds.sources.leases import Run
from feeds.sources.listings import as_document, known_items, read_page
from feeds.sources.polling import Broken, Poll, poll_request, record_failure, record_success
from feeds.sources.visitor import SiteBusy, Visitor
from scrapers.browser.renderer import RendererUnavailable
from scrapers.errors import Deferred, ScrapeError
from scrapers.items import Item
from scrapers.listing.backfill import older_items
from scrapers.listing.data.endpoint import Endpoint, learn_endpoint, read_endpoint
from scrapers.listing.shell import shell_reason
from scrapers.net.errors import StatusError
from scrapers.obstacles import naming_barriers


def render_listings(run: Run) -> None:
    poll_listings(run, in_browser=True)


def poll_listings(run: Run, *, in_browser: bool = False) -> None:
    feeds = Feed.objects.filter(lease=run.lease_id).prefetch_related("listing_rules")

    def poll(feed: Feed, visitor: Visitor) -> Poll:
        if not feed.is_listing:
            raise ScrapeError("Cancelled: this is a feed, which the SPA worker does not read.")
        if not feed.rules:
            raise ScrapeError("Cancelled: this listing has no rules. Add some to say where its posts are.")
        known = visitor.in_database(lambda: known_items(feed))
        with naming_barriers():
            if in_browser:
                return _by_best_renderer(feed, visitor, known)
            return _by_endpoint(feed, visitor) if feed.endpoint else _by_http(feed, visitor, known)

    run_batch(run, feeds, poll, record_success, record_failure)


def _by_http(feed: Feed, visitor: Visitor, known: Sequence[Item]) -> Poll:
    response = visitor.scrape(poll_request(feed), feed)
    if response.not_modified:
        return Poll(response=response)
    try:
        listing, repaired = read_page(feed, response.page, known)
    except Broken:
        may_escalate = feed.rendering != Feed.Rendering.NEVER and not feed.js_rendered
        if may_escalate and (reason := shell_reason(response.page)):
            feed.js_rendered, feed.js_reason = True, reason
            raise Deferred(f"{reason} It will be rendered in a browser.", 0) from None
        raise
    older = []
    if not feed.backfilled:
        older = older_items(listing, repaired or feed.rules, lambda url: visitor.page(url, feed))
    document = as_document(feed, listing, older)
    return Poll(document, response, response.page, repaired, listing.warnings, {"backfilled": True})


def _by_endpoint(feed: Feed, visitor: Visitor) -> Poll:
    assert feed.endpoint
    endpoint = Endpoint.from_json(feed.endpoint)
    try:
        listing = read_endpoint(endpoint, visitor.data(endpoint.request, feed), feed.url)
    except ScrapeError as error:
        if isinstance(error, Deferred) or (isinstance(error, StatusError) and error.retry_after):
            raise
        feed.endpoint = None
        raise Deferred(f"The page's own data could not be read, so it will be rendered. {error}", 0) from None
    return Poll(as_document(feed, listing))


def _by_best_renderer(feed: Feed, visitor: Visitor, known: Sequence[Item]) -> Poll:
    """With no renderer, whatever works without one will do."""
    try:
        return _by_render(feed, visitor, known)
    except RendererUnavailable as unavailable:
        if feed.endpoint:
            return _by_endpoint(feed, visitor)
        if outbound.has_renderer():
            raise
        try:
            return _by_http(feed, visitor, known)
        except Broken:
            wait = poll_interval(feed, timezone.now())
            raise RendererUnavailable(f"This page needs a browser. {unavailable}", wait) from None


def _by_render(feed: Feed, visitor: Visitor, known: Sequence[Item]) -> Poll:
    now, last = timezone.now(), feed.rendered_at
    if last and timedelta(0) <= now - last < RENDER_WINDOW:
        raise SiteBusy("It was rendered a moment ago.", (last + RENDER_WINDOW - now).total_seconds())
    feed.rendered_at = now
    try:
        rendered = visitor.render(feed.url, feed, feed.rules)
    except Deferred:
        feed.rendered_at = last
        raise
    feed.endpoint = None
    listing, repaired = read_page(feed, rendered.page, known)
    with suppress(Deferred):
        endpoint = learn_endpoint(listing.items, rendered.data_requests, feed.url, partial(visitor.data, settings=feed))
        feed.endpoint = endpoint.as_json() if endpoint else None
    notes = rendered.notes + listing.warnings
    return Poll(as_document(feed, listing), None, rendered.page, repaired, notes, {"backfilled": True})
