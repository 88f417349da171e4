"""The survey in Prometheus's text format. No label holds a user, a feed or a site, so none needs escaping.

Not by prometheus-client: wherever that is installed, django-q2 imports it at the start of every command.
"""

from collections.abc import Iterator, Sequence

from feeds.jobs.dispatch import live_groups
from feeds.jobs.lanes import LANES
from feeds.sources.pacing import held_sites
from feeds.sources.tally import BOUNDS_MS, RENDER, Result
from slashfeed.monitoring import survey
from slashfeed.monitoring.survey import Timings

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BOUNDS = [*(str(bound / 1000) for bound in BOUNDS_MS[:-1]), "+Inf"]
# A series that began at 1 would hide its first event from rate().
_NONE_YET = Timings((0,) * len(BOUNDS_MS), 0)


def exposition() -> str:
    return "".join([*_queues(), *_outcomes(), *_totals()])


def _queues() -> Iterator[str]:
    backlogs = survey.backlogs()
    for name, meaning, field in (
        ("queue_depth", "Work that is due and has not been started.", "waiting"),
        ("queue_running", "Work that a worker has started.", "running"),
        ("queue_lag_seconds", "How long the oldest work that waits has been due.", "lag"),
    ):
        yield _heading(name, "gauge", meaning)
        yield from (_sample(name, getattr(it, field), lane=it.lane, queue=it.queue) for it in backlogs)


def _outcomes() -> Iterator[str]:
    timings = survey.timings()

    def of(kind: str, result: Result) -> Timings:
        return timings.get((kind, result), _NONE_YET)

    yield _heading("fetches_total", "counter", "Fetches, by how they ended.")
    for lane in LANES:
        yield from (_sample("fetches_total", of(lane, result).count, lane=lane, result=result) for result in Result)
    yield _heading("fetch_seconds", "histogram", "How long fetches took.")
    for lane in LANES:
        yield from _histogram("fetch_seconds", [of(lane, result) for result in Result], lane=lane)
    yield _heading("render_seconds", "histogram", "How long the browser took.")
    for result in (Result.DONE, Result.DEFERRED, Result.FAILED):
        yield from _histogram("render_seconds", [of(RENDER, result)], result=result)


def _totals() -> Iterator[str]:
    yield _heading("feeds", "gauge", "Feeds that are polled, by their state.")
    yield from (_sample("feeds", count, state=state) for state, count in survey.feeds_by_state().items())
    for name, meaning, value in (
        ("worker_groups", "Groups of fetch workers that have reported within a minute.", live_groups().count()),
        ("held_sites", "Sites whose Retry-After has not passed.", held_sites().count()),
        ("database_bytes", "The size of the database.", survey.database_bytes()),
    ):
        yield _heading(name, "gauge", meaning) + _sample(name, value)


def _histogram(name: str, parts: Sequence[Timings], **labels: str) -> Iterator[str]:
    for place, bound in enumerate(_BOUNDS):
        yield _sample(f"{name}_bucket", sum(part.within[place] for part in parts), le=bound, **labels)
    yield _sample(f"{name}_count", sum(part.count for part in parts), **labels)
    yield _sample(f"{name}_sum", sum(part.seconds for part in parts), **labels)


def _heading(name: str, kind: str, meaning: str) -> str:
    return f"# HELP slashfeed_{name} {meaning}\n# TYPE slashfeed_{name} {kind}\n"


def _sample(name: str, value: float, **labels: str) -> str:
    pairs = ",".join(f'{label}="{text}"' for label, text in labels.items())
    return f"slashfeed_{name}{{{pairs}}} {value}\n" if pairs else f"slashfeed_{name} {value}\n"
