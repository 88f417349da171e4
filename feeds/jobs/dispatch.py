"""Handing due work to the queues, and the one task that the queues run."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_q.tasks import async_task

from feeds.jobs.lanes import LANES, Lane
from feeds.models import Feed, Lease, Queue, Work, WorkerGroup
from feeds.models.locks import serialized
from feeds.models.prepared import Prepared, slot
from feeds.sources import leases
from feeds.sources.leases import Run
from feeds.sources.pacing import busy_sites, held_sites

DISPATCH_LOCK = "dispatch"
# A group of workers that has not reported for this long no longer counts.
GROUP_TIMEOUT = timedelta(minutes=1)


def dispatch() -> None:
    """Route due rows to their workers, but only as many as can start: the rest wait in our tables, in order."""
    leases.reap()
    now = timezone.now()
    lanes = [
        lane
        for lane in LANES.values()
        if lane.model.is_in_use() and _any_due(lane.model)(now=now) and due_rows(lane).exists()
    ]
    if not lanes:
        return
    with serialized(DISPATCH_LOCK):
        busy = Counter(Lease.objects.values_list("queue", flat=True))
        groups = max(1, live_groups().count())
        workers = {Queue.FETCH: groups * settings.FETCH_WORKERS, Queue.RENDER: settings.RENDER_WORKERS}
        # A batch from each lane in turn, so that a thousand due feeds do not hold up one listing.
        while lanes:
            lane = lanes.pop(0)
            has_room = busy[lane.queue] < max(1, workers[lane.queue] - lane.reserve)
            if has_room and _enqueue(lane, lane.rows().filter(pk__in=lane.next_batch(_ready(lane)))):
                busy[lane.queue] += 1
                lanes.append(lane)


def start_now(work: Work) -> None:
    """For what a user is waiting for: it goes ahead of all that is merely due. Sites' limits still hold."""
    row = type(work)._default_manager.filter(pk=work.pk)
    with serialized(DISPATCH_LOCK):
        row.filter(lease=None).update(due_at=timezone.now())
        for lane in LANES.values():
            if isinstance(work, lane.model):
                _enqueue(lane, lane.rows().filter(pk=work.pk))


def start_first_poll(feed: Feed) -> None:
    """For a feed that was just subscribed to, unless it has been rendered: that is too dear to repeat."""
    if not feed.rendered_at:
        start_now(feed)


def refresh_soon(feeds: QuerySet[Feed]) -> None:
    """A manual refresh of any number of feeds."""
    keys = list(feeds.values_list("pk", flat=True))
    if len(keys) == 1:
        start_now(Feed(pk=keys[0]))
    else:
        Feed.objects.filter(pk__in=feeds.values("pk"), lease=None).update(due_at=timezone.now())
        dispatch()


def has_workers() -> bool:
    return live_groups().exists()


def run_task(lease_id: int) -> None:
    if lease := leases.start(lease_id):
        try:
            lane = LANES[lease.lane]
            perform(lane, Run(lease_id, take_more=lambda: take_more(lane, lease_id, _ready(lane))))
        except DatabaseFault:
            # The lease could not be ended. That of a dead process is reaped as soon as the database is back.
            raise SystemExit(1) from None
        dispatch()


def perform(lane: Lane, run: Run) -> None:
    try:
        lane.work(replace(run, lane=lane.name))
    finally:
        # Also on django-q2's timeout, which is a SystemExit.
        leases.end(run.lease_id)


def take_more(lane: Lane, lease_id: int, due: QuerySet[Any], *, take_over: bool = False) -> list[int]:
    # A row that may have killed its worker must not take others with it.
    if not lane.takes_more or lane.rows().filter(lease=lease_id, suspect=True).exists() or not due.exists():
        return []
    with serialized(DISPATCH_LOCK):
        rows = lane.rows().filter(pk__in=lane.next_batch(due, joining=True))
        return leases.extend(lease_id, rows, take_over=take_over)


def live_groups() -> QuerySet[WorkerGroup]:
    return WorkerGroup.objects.filter(seen_at__gt=timezone.now() - GROUP_TIMEOUT)


def due_rows(lane: Lane) -> QuerySet[Any]:
    rows = lane.rows().filter(due_at__lte=timezone.now(), lease=None)
    return rows.filter(paused=False) if lane.model is Feed else rows


@cache
def _any_due(model: type[Work]) -> Prepared:
    """Mostly nothing is due, and this says so in a twentieth of the time."""
    return Prepared(lambda: model._default_manager.filter(due_at__lte=slot("now"), lease=None).values_list("pk")[:1])


def _ready(lane: Lane) -> QuerySet[Any]:
    """Due, and on a site that will answer soon and that no other batch of this lane is waiting for."""
    rows = due_rows(lane)
    if not lane.is_awaited:
        rows = rows.exclude(site__in=held_sites().values("name"))
    if lane.pace.interval:
        rows = rows.exclude(site__in=lane.model._default_manager.filter(lease__lane=lane.name).values("site"))
        if lane.queue == Queue.RENDER:
            rows = rows.exclude(site__in=busy_sites(lane.pace).values("name"))
    return rows


@transaction.atomic
def _enqueue(lane: Lane, rows: QuerySet[Any]) -> bool:
    if lease := leases.claim(rows, lane.name, lane.queue):
        async_task("feeds.jobs.dispatch.run_task", lease.pk, cluster=lane.queue.value, task_name=str(lease))
    return lease is not None
