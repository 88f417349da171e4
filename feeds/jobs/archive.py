"""The archive worker: copies an entry's page with its pictures."""

import time
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from feeds import outbound
from feeds.archive.store import store_captures, store_page
from feeds.archive.wishes import drop_unwanted
from feeds.jobs.batch import run_batch
from feeds.jobs.enrich import browser_might_help, may_pass
from feeds.models import ArchivedPage, ArchiveRequest, Entry, Feed
from feeds.reading import relay
from feeds.sources.full_text import has_own_page, hints_for
from feeds.sources.intervals import RETRIES, backoff
from feeds.sources.leases import Run, still_held
from feeds.sources.visitor import ACCEPT_PAGE, SiteBusy, Visitor
from scrapers.archive.copying import Copier, Copy
from scrapers.archive.exchange import Chain, Exchange, chain_of
from scrapers.article.article import Article, NoArticle
from scrapers.article.extract import extract_article
from scrapers.browser.renderer import RenderError, RendererUnavailable
from scrapers.errors import Deferred, ScrapeError
from scrapers.items import Item
from scrapers.net.client import MAX_BYTES, Request
from scrapers.net.errors import FetchError
from scrapers.obstacles import naming_barriers, refuse_barrier

# No request for a page's parts starts after this, which leaves room for the last one within a task's time.
COPY_SECONDS = 180
_ACCEPT_PART = "image/*, text/css, */*;q=0.5"


def archive_pages(run: Run) -> None:
    requests = ArchiveRequest.objects.filter(lease=run.lease_id)
    drop_unwanted(requests)
    run_batch(run, requests.select_related("entry__feed__furniture", "entry__body"), _copy, _save, _fail)


def _copy(request: ArchiveRequest, visitor: Visitor) -> Copy:
    entry, feed = request.entry, request.entry.feed
    get = partial(_get, visitor, feed, time.monotonic() + COPY_SECONDS)
    copier = Copier(partial(get, ACCEPT_PAGE, MAX_BYTES), partial(get, _ACCEPT_PART, relay.MAX_BYTES))
    with naming_barriers():
        page = copier.page(entry.url)
    failures: tuple[ScrapeError, ...] = ()
    if request.needs_browser:
        try:
            rendered = visitor.render(entry.url, feed, act=False).page
            page = copier.keep((Exchange.of_rendered(rendered, timezone.now()),))
        except (RenderError, RendererUnavailable) as error:
            # The page as it was sent is better than nothing, and this is tried again.
            failures = (error,)
    article = _article(request, page, copier)
    copy = copier.finish(page, _item(entry, article), (entry.body.full_html, entry.body.feed_html))
    return replace(copy, failures=copy.failures + failures)


def _article(request: ArchiveRequest, page: Exchange, copier: Copier) -> Article | None:
    entry = request.entry
    if not has_own_page(entry.feed, entry.url):
        return None
    try:
        return extract_article(page.page, hints_for(entry), None if page.is_rendered else copier.further_page)
    except NoArticle as error:
        if not request.needs_browser and browser_might_help(error, page.page, entry.feed) and outbound.has_renderer():
            request.needs_browser = True
            raise SiteBusy("The page will be rendered in a browser.", 0) from None
        refuse_barrier(page.page)
        return None


def _item(entry: Entry, article: Article | None) -> Item:
    found = article or Article(entry.url, "", "")
    return Item(
        url=entry.url,
        title=entry.title or found.title,
        content=found.content,
        author=entry.author or found.author,
        image_url=entry.image_url or found.image_url,
        published=entry.published or found.published,
    )


def _get(visitor: Visitor, feed: Feed, deadline: float, accept: str, max_bytes: int, url: str) -> Chain:
    """Waits for the site's turn, since to be put off would lose all that has been fetched."""
    request = Request(url, feed.profile, {"Accept": accept}, max_bytes=max_bytes)
    while time.monotonic() < deadline:
        try:
            asked = (("User-Agent", request.profile.user_agent), ("Accept", accept))
            return chain_of(visitor.scrape(request, feed), asked)
        except SiteBusy as busy:
            time.sleep(max(0, min(busy.seconds, deadline - time.monotonic())))
    raise FetchError(f"The page and its pictures took more than {COPY_SECONDS} seconds.")


def _save(request: ArchiveRequest, copy: Copy) -> None:
    """A copy with gaps that may close is kept, and made again later. The new one must be no worse to replace it."""
    capture_ids = store_captures(request.entry.feed, [copy])
    gap = next((error for error in copy.failures if isinstance(error, Deferred) or may_pass(error)), None)
    with transaction.atomic():
        if gap and request.failures < len(RETRIES):
            ours = _put_off(request, backoff(request.failures + 1), request.failures + 1, "")
        else:
            ours = still_held(request).delete()[0]
        former = ArchivedPage.objects.filter(entry=request.entry).first()
        if not ours or (
            former and (len(former.pictures) > len(copy.pictures) or (former.html and not copy.item.content))
        ):
            return
        if former:
            former.delete()
        store_page(request.entry_id, copy, capture_ids, html=copy.item.content, for_stars=settings.ARCHIVE != "all")


def _fail(request: ArchiveRequest, error: ScrapeError) -> None:
    if isinstance(error, Deferred):
        _put_off(request, error.seconds, request.failures, "" if isinstance(error, SiteBusy) else str(error))
    elif may_pass(error) and request.failures < len(RETRIES):
        _put_off(request, backoff(request.failures + 1), request.failures + 1, str(error))
    else:
        still_held(request).update(lease=None, due_at=None, problem=str(error))


def _put_off(request: ArchiveRequest, seconds: float, failures: int, problem: str) -> int:
    changes = {"failures": failures, "needs_browser": request.needs_browser, "problem": problem}
    return still_held(request).update(lease=None, due_at=timezone.now() + timedelta(seconds=seconds), **changes)
