"""The state of the background work. All of it is read from the database, so any web process tells the same."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import connection
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from feeds.jobs.dispatch import due_rows
from feeds.jobs.lanes import LANES, Lane
from feeds.models import Feed, Tally
from feeds.sources.pacing import held_sites
from feeds.sources.tally import BOUNDS_MS


@dataclass(frozen=True)
class Backlog:
    lane: str
    queue: str
    waiting: int
    running: int
    # For how many seconds the oldest that waits has been due.
    lag: float


@dataclass(frozen=True)
class Timings:
    """Of all the work of one kind that has ended one way."""

    # How many took at most each of BOUNDS_MS.
    within: tuple[int, ...]
    seconds: float

    @property
    def count(self) -> int:
        return self.within[-1]


def backlogs() -> list[Backlog]:
    return [_backlog(lane) for lane in LANES.values()]


def timings() -> dict[tuple[str, str], Timings]:
    """By kind and result."""
    groups = defaultdict(list)
    for row in Tally.objects.order_by("kind", "result"):
        groups[row.kind, row.result].append(row)
    return {
        key: Timings(
            tuple(sum(row.count for row in rows if row.within_ms <= bound) for bound in BOUNDS_MS),
            sum(row.seconds for row in rows),
        )
        for key, rows in groups.items()
    }


def polled_feeds() -> QuerySet[Feed]:
    return Feed.objects.filter(paused=False).exclude(feed_type=Feed.Type.IMPORTED)


def feeds_by_state() -> dict[str, int]:
    return dict.fromkeys(Feed.State.values, 0) | dict(polled_feeds().values_list("state").annotate(Count("pk")))


def database_bytes() -> int:
    on_postgres = "SELECT pg_database_size(current_database())"
    on_sqlite = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    with connection.cursor() as cursor:
        cursor.execute(on_postgres if connection.vendor == "postgresql" else on_sqlite)
        return int(cursor.fetchone()[0])


def _backlog(lane: Lane) -> Backlog:
    # What a site has asked to wait is not late.
    due = due_rows(lane).exclude(site__in=held_sites().values("name")).aggregate(n=Count("pk"), since=Min("due_at"))
    unstarted = Q(lease__started_at=None)
    leased = lane.model._default_manager.filter(lease__lane=lane.name).aggregate(
        all=Count("pk"), n=Count("pk", filter=unstarted), since=Min("due_at", filter=unstarted)
    )
    now = timezone.now()
    since = min(now, due["since"] or now, leased["since"] or now)
    waiting, running = due["n"] + leased["n"], leased["all"] - leased["n"]
    return Backlog(lane.name, lane.queue.value, waiting, running, (now - since).total_seconds())
