"""The icon worker."""

from datetime import timedelta

from django.utils import timezone

from feeds.jobs.batch import run_batch
from feeds.models import Icon
from feeds.sources.icons import find_icon
from feeds.sources.leases import Run, still_held
from scrapers.errors import Deferred, ScrapeError
from scrapers.page import Page

LOOK_AGAIN = timedelta(days=30)
LOOK_AGAIN_IF_NONE = timedelta(days=3)


def fetch_icons(run: Run) -> None:
    run_batch(run, Icon.objects.filter(lease=run.lease_id).defer("data"), find_icon, _save, _fail)


def _save(icon: Icon, picture: Page) -> None:
    _release(icon, LOOK_AGAIN, data=picture.body, media_type=picture.media_type[:50])


def _fail(icon: Icon, error: ScrapeError) -> None:
    _release(icon, timedelta(seconds=error.seconds) if isinstance(error, Deferred) else LOOK_AGAIN_IF_NONE)


def _release(icon: Icon, wait: timedelta, **changes: object) -> None:
    still_held(icon).update(lease=None, due_at=timezone.now() + wait, **changes)
