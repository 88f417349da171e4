"""Counting how background work ends and how long it takes, for the metrics and the status page."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from django.db import connection

from feeds.models import Tally
from scrapers.errors import Deferred

# From a 304 next door to a render that is given up. The last takes all that is slower.
BOUNDS_MS = (100, 250, 500, 1000, 2500, 5000, 10_000, 20_000, 60_000, 2**31 - 1)
# The kind of a page's time in the browser alone. Every other kind is the name of a lane.
RENDER = "render"


class Result(StrEnum):
    DONE = "done"
    UNCHANGED = "unchanged"
    DEFERRED = "deferred"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    result: Result = Result.DONE
    message: str = ""
    new_entries: int = 0

    @classmethod
    def of_error(cls, error: Exception) -> Outcome:
        return cls(Result.DEFERRED if isinstance(error, Deferred) else Result.FAILED, str(error))


def add(kind: str, timings: Iterable[tuple[Result, float]]) -> None:
    """One statement for a whole batch of results, each with its seconds."""
    buckets = defaultdict(list)
    for result, seconds in timings:
        buckets[result.value, BOUNDS_MS[bisect_left(BOUNDS_MS, seconds * 1000)]].append(seconds)
    if not buckets:
        return
    # In one order everywhere, so that two workers cannot deadlock.
    rows = [(kind, *bucket, len(times), sum(times)) for bucket, times in sorted(buckets.items())]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Tally._meta.db_table} AS tally (kind, result, within_ms, count, seconds) "
            f"VALUES {', '.join(['(%s, %s, %s, %s, %s)'] * len(rows))} ON CONFLICT (kind, result, within_ms) "
            "DO UPDATE SET count = tally.count + excluded.count, seconds = tally.seconds + excluded.seconds",
            [value for row in rows for value in row],
        )
