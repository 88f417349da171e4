"""The survey as Prometheus metrics. No label holds a user, a feed or a site."""

from collections.abc import Iterable, Iterator, Sequence

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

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


class _Survey(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        yield from _outcomes()
        states = (([state], count) for state, count in survey.feeds_by_state().items())
        yield _gauge("feeds", "Feeds that are polled, by their state.", ["state"], states)
        for name, meaning, value in (
            ("worker_groups", "Groups of fetch workers that have reported within a minute.", live_groups().count()),
            ("held_sites", "Sites whose Retry-After has not passed.", held_sites().count()),
            ("database_bytes", "The size of the database.", survey.database_bytes()),
        ):
            yield GaugeMetricFamily(f"slashfeed_{name}", meaning, value)


def exposition() -> bytes:
    return generate_latest(_Survey())


def _queues() -> Iterator[Metric]:
    backlogs = survey.backlogs()
    for name, meaning, field in (
        ("queue_depth", "Work that is due and has not been started.", "waiting"),
        ("queue_running", "Work that a worker has started.", "running"),
        ("queue_lag_seconds", "How long the oldest work that waits has been due.", "lag"),
    ):
        yield _gauge(name, meaning, ["queue", "lane"], (([it.queue, it.lane], getattr(it, field)) for it in backlogs))


def _outcomes() -> Iterator[Metric]:
    timings = survey.timings()
    fetches = CounterMetricFamily("slashfeed_fetches", "Fetches, by how they ended.", labels=["lane", "result"])
    durations = HistogramMetricFamily("slashfeed_fetch_seconds", "How long fetches took.", labels=["lane"])
    for lane in LANES:
        found = {result: timings.get((lane, result), _NONE_YET) for result in Result}
        for result, counted in found.items():
            fetches.add_metric([lane, result], counted.count)
        _observe(durations, lane, list(found.values()))
    renders = HistogramMetricFamily("slashfeed_render_seconds", "How long the browser took.", labels=["result"])
    for result in (Result.DONE, Result.DEFERRED, Result.FAILED):
        _observe(renders, result, [timings.get((RENDER, result), _NONE_YET)])
    yield from (fetches, durations, renders)


def _observe(histogram: HistogramMetricFamily, label: str, parts: Sequence[Timings]) -> None:
    counts = map(sum, zip(*(part.within for part in parts), strict=True))
    histogram.add_metric([label], list(zip(_BOUNDS, counts, strict=True)), sum(part.seconds for part in parts))


def _gauge(name: str, meaning: str, labels: list[str], samples: Iterable[tuple[list[str], float]]) -> Metric:
    gauge = GaugeMetricFamily(f"slashfeed_{name}", meaning, labels=labels)
    for values, value in samples:
        gauge.add_metric(values, value)
    return gauge
