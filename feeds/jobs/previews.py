"""The preview worker: finds the ways of following an address that a user has pasted."""

from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from feeds import outbound
from feeds.jobs.batch import run_batch
from feeds.models import Preview
from feeds.sources.leases import Run, still_held
from feeds.sources.previews import means_for, store_failure, store_page, store_survey
from feeds.sources.visitor import SiteBusy, Visitor
from scrapers.browser.renderer import Rendered, RendererUnavailable
from scrapers.errors import ScrapeError
from scrapers.preview.source import Source
from scrapers.preview.survey import Stage, Survey, bare_page, survey

# A renderer that is only busy is soon free, and one that is down says so at once.
BUSY_RENDERER_TRIES = 3


def make_previews(run: Run) -> None:
    run_batch(run, Preview.objects.filter(lease=run.lease_id), _survey, _save, _fail, paced=False)


def _survey(preview: Preview, visitor: Visitor) -> Survey | Source:
    def report(stage: Stage) -> None:
        visitor.in_database(lambda: still_held(preview).update(stage=stage, problem=""))

    def hand_over(url: str) -> Rendered:
        outbound.renderer()
        preview.needs_browser = True
        raise SiteBusy("", 0)

    def render_when_free(url: str) -> Rendered:
        try:
            return visitor.render(url, preview)
        except RendererUnavailable:
            if preview.failures >= BUSY_RENDERER_TRIES - 1:
                raise
            preview.failures += 1
            raise SiteBusy("", 1) from None

    if preview.needs_browser:
        means = replace(means_for(preview, visitor), render=render_when_free)
    else:
        means = replace(means_for(preview, visitor, report=report), render=hand_over)
    if preview.page_only:
        return bare_page(preview.urls, means, preview.needs_browser or preview.render_choice)
    return survey(preview.urls, means, render=preview.render_choice)


def _save(preview: Preview, found: Survey | Source) -> None:
    if isinstance(found, Survey):
        store_survey(preview, found)
    else:
        store_page(preview, found)


def _fail(preview: Preview, error: ScrapeError) -> None:
    if isinstance(error, SiteBusy):
        due_at = timezone.now() + timedelta(seconds=error.seconds)
        still_held(preview).update(
            lease=None, due_at=due_at, needs_browser=preview.needs_browser, failures=preview.failures
        )
    else:
        store_failure(preview, error)
