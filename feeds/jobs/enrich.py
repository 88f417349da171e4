"""The enrichment worker: fetches each new entry's page for its full text."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from feeds import outbound
from feeds.jobs.batch import run_batch
from feeds.models import Feed, FullTextRequest
from feeds.sources.full_text import hints_for, store_article, store_note
from feeds.sources.intervals import RETRIES, backoff
from feeds.sources.leases import Run, still_held
from feeds.sources.visitor import SiteBusy, Visitor
from scrapers.article.article import Article, NeedsRendering, NoArticle
from scrapers.article.extract import extract_article
from scrapers.browser.renderer import RenderError, RendererUnavailable
from scrapers.errors import Deferred, ScrapeError
from scrapers.net.errors import AddressRefused, FetchError, StatusError
from scrapers.obstacles import naming_barriers
from scrapers.page import Page


def enrich(run: Run) -> None:
    requests = FullTextRequest.objects.filter(lease=run.lease_id).select_related(
        "entry__feed__furniture", "entry__body"
    )
    run_batch(run, requests, _extract, _save, _fail)


def _extract(request: FullTextRequest, visitor: Visitor) -> Article:
    entry, feed = request.entry, request.entry.feed
    with naming_barriers():
        if request.needs_browser:
            return extract_article(visitor.render(entry.url, feed, act=False).page, hints_for(entry))
        page = visitor.page(entry.url, feed)
    try:
        return extract_article(page, hints_for(entry), lambda url: visitor.page(url, feed))
    except NoArticle as error:
        if not browser_might_help(error, page, feed):
            raise
        try:
            outbound.renderer()
        except RendererUnavailable as unavailable:
            raise NoArticle(f"{error} {unavailable}") from None
        request.needs_browser = True
        raise SiteBusy("The page will be rendered in a browser.", 0) from None


def browser_might_help(error: NoArticle, page: Page, feed: Feed) -> bool:
    worth_rendering = isinstance(error, NeedsRendering) or (feed.js_rendered and "html" in page.media_type)
    return worth_rendering and feed.rendering != Feed.Rendering.NEVER


@transaction.atomic
def _save(request: FullTextRequest, article: Article) -> None:
    if still_held(request).delete()[0]:
        store_article(request.entry, article)


@transaction.atomic
def _fail(request: FullTextRequest, error: ScrapeError) -> None:
    if isinstance(error, Deferred):
        ours = _put_off(request, error.seconds, request.failures)
    elif may_pass(error) and request.failures < len(RETRIES):
        ours = _put_off(request, backoff(request.failures + 1), request.failures + 1)
    else:
        ours = still_held(request).delete()[0]
    if ours and not isinstance(error, SiteBusy):
        store_note(request.entry, str(error))


def may_pass(error: ScrapeError) -> bool:
    if isinstance(error, StatusError):
        return error.status >= 500 or error.status == 429
    return isinstance(error, FetchError | RenderError) and not isinstance(error, AddressRefused)


def _put_off(request: FullTextRequest, seconds: float, failures: int) -> int:
    due_at = timezone.now() + timedelta(seconds=seconds)
    return still_held(request).update(lease=None, due_at=due_at, failures=failures, needs_browser=request.needs_browser)
