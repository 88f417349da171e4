"""Doing the workers' job in this process, until it is done."""

import time
from collections.abc import Callable, Collection
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from feeds.archive.wishes import catch_up
from feeds.jobs.dispatch import DISPATCH_LOCK, perform, start_now, take_more
from feeds.jobs.lanes import LANES, Lane
from feeds.models import (
    ArchiveRequest,
    EmbeddingRequest,
    Entry,
    Feed,
    FullTextRequest,
    Lease,
    Notification,
    Preview,
    Queue,
    User,
)
from feeds.models.fetching import FetchSettings
from feeds.models.locks import serialized
from feeds.sources import leases
from feeds.sources.full_text import request_one
from feeds.sources.intervals import RENDER_WINDOW
from feeds.sources.leases import Run

# Between looks at work that a worker has started.
_WAIT_SECONDS = 0.2
# Under the number of parameters that SQLite takes in one statement.
_CHUNK = 500
_LONGEST_RUN = timedelta(hours=3)

Progress = Callable[[int], None]


def poll_now(feed_ids: Collection[int], *, forced: bool, progress: Progress = lambda left: None) -> None:
    """Poll each feed once, taking over what is queued. `progress` hears how many are left.

    With `forced`, neither the schedule nor the time since the last render is a reason to wait.
    """
    ids = list(feed_ids)
    for start in range(0, len(ids), _CHUNK):
        feeds = Feed.objects.filter(pk__in=ids[start : start + _CHUNK]).exclude(feed_type=Feed.Type.IMPORTED)
        if forced:
            _wait_for_workers(feeds)
            window_began = timezone.now() - RENDER_WINDOW
            feeds.filter(rendered_at__gt=window_began).update(rendered_at=window_began)
            feeds.update(due_at=timezone.now())
        _drain(feeds, progress, later=len(ids[start + _CHUNK :]))


def enrich_now(feed_ids: Collection[int] | None, progress: Progress = lambda left: None) -> None:
    """Fetch the full text that is due, for these feeds or for all."""
    _drain(FullTextRequest.objects.filter(_of_feeds(feed_ids)), progress)


def enrich_entry_now(entry: Entry) -> bool:
    """False where it has no page of its own. One that needs a browser is left to the render workers."""
    if not (request := request_one(entry)):
        return False
    requests = FullTextRequest.objects.filter(pk=request.pk)
    requests.filter(lease=None).update(due_at=timezone.now())
    _drain(requests.filter(needs_browser=False), lambda left: None)
    if requests.filter(needs_browser=True).exists():
        start_now(request)
    return True


def archive_now(feed_ids: Collection[int] | None, progress: Progress = lambda left: None) -> None:
    """Archive the pages that are due, for these feeds or for all."""
    catch_up()
    _drain(ArchiveRequest.objects.filter(_of_feeds(feed_ids)), progress)


def embed_now(progress: Progress = lambda left: None) -> None:
    """Embed the entries that are due."""
    _drain(EmbeddingRequest.objects.all(), progress)


def notify_now(progress: Progress = lambda left: None) -> None:
    """Send the notifications that are due."""
    _drain(Notification.objects.all(), progress)


def fetch_page(user: User, url: str, wanted: FetchSettings, *, rendered: bool) -> Preview:
    """A copy of a page to try selectors on. It is finished on return, unless it is waiting for a browser."""
    # Late, or `refresh` would load all the parsers.
    from feeds.sources.previews import create_preview

    lane = LANES["preview"]
    with transaction.atomic():
        preview = create_preview(user, url, wanted, page_only=True, needs_browser=rendered)
        lease = _seize(lane, [preview.pk])
    if lease:
        perform(lane, Run(lease.pk))
    preview.refresh_from_db()
    if not preview.is_finished:
        start_now(preview)
    return preview


def _of_feeds(feed_ids: Collection[int] | None) -> Q:
    return Q() if feed_ids is None else Q(entry__feed__in=feed_ids)


def _drain(rows: QuerySet[Any], progress: Progress, later: int = 0) -> None:
    """Until each due row is done or put off. One that falls due again meanwhile is left, or this might never end."""
    lanes = [lane for lane in LANES.values() if lane.model is rows.model]
    tried: dict[str, list[int]] = {lane.name: [] for lane in lanes}

    def waiting(lane: Lane) -> QuerySet[Any]:
        return rows.filter(lane.condition(), due_at__lte=timezone.now()).exclude(pk__in=tried[lane.name])

    while left := sum(waiting(lane).count() for lane in lanes):
        progress(left + later)
        for lane in lanes:
            if keys := _run_batch(lane, waiting(lane)):
                # Most are gone or far off by now, and need not be remembered.
                soon = rows.filter(pk__in=keys, due_at__range=(now := timezone.now(), now + _LONGEST_RUN))
                tried[lane.name] += soon.values_list("pk", flat=True)
                break
        else:
            time.sleep(_WAIT_SECONDS)
            leases.reap()
    progress(later)


def _run_batch(lane: Lane, due: QuerySet[Any]) -> list[int]:
    """The keys of the rows that it worked on."""
    unstarted = due.filter(Q(lease=None) | Q(lease__started_at=None))
    with serialized(DISPATCH_LOCK):
        running = Lease.objects.filter(queue=lane.queue).exclude(started_at=None)
        if lane.queue == Queue.RENDER and running.count() >= settings.RENDER_WORKERS:
            return []
        keys = lane.next_batch(unstarted)
        if not (keys and (lease := _seize(lane, keys))):
            return []

    def more() -> list[int]:
        gained = take_more(lane, lease.pk, unstarted.exclude(pk__in=keys), take_over=True)
        keys.extend(gained)
        return gained

    perform(lane, Run(lease.pk, foreground=True, take_more=more))
    return keys


def _seize(lane: Lane, keys: list[int]) -> Lease | None:
    """Claimed and started at once."""
    lease = leases.claim(lane.rows().filter(pk__in=keys), lane.name, lane.queue, take_over=True)
    return lease and leases.start(lease.pk)


def _wait_for_workers(feeds: QuerySet[Feed]) -> None:
    """A poll that began before the command did may have missed what the user wants to see."""
    under_way = list(feeds.filter(lease__started_at__isnull=False).values_list("lease", flat=True))
    while under_way and Lease.objects.filter(pk__in=under_way).exists():
        time.sleep(_WAIT_SECONDS)
        leases.reap()
