"""The status page, for staff."""

from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds import outbound
from feeds.jobs.dispatch import live_groups
from feeds.reading.origins import TROUBLED
from feeds.sources.pacing import held_sites
from feeds.sources.tally import RENDER, Result
from scrapers.browser.browserless import Browserless
from scrapers.browser.choice import sidecar_of
from scrapers.errors import ScrapeError
from slashfeed.monitoring import survey

# The admin has the whole of each list.
SHOWN = 20
# Longer than any batch may run, so not explained by one.
LATE = timedelta(minutes=10)

_LANE_TITLES = {
    "preview": _("Previews"),
    "preview-render": _("Previews in a browser"),
    "xml": _("Feeds"),
    "spa": _("Listings"),
    "spa-render": _("Listings in a browser"),
    "notify": _("Notifications"),
    "enrich": _("Full text"),
    "enrich-render": _("Full text in a browser"),
    "icons": _("Icons"),
    "archive": _("Archiving"),
    "archive-render": _("Archiving in a browser"),
    "embed": _("Indexing by meaning"),
}


@dataclass(frozen=True)
class Record:
    """Of one kind of work, since the database was made."""

    count: int
    failed: int
    mean_seconds: float


def status(request: HttpRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied
    now, timings, states = timezone.now(), survey.timings(), survey.feeds_by_state()
    failing = survey.polled_feeds().filter(state__in=TROUBLED).order_by("-failures", "pk")
    lanes = [
        {
            "title": _LANE_TITLES[backlog.lane],
            "backlog": backlog,
            "due_since": now - timedelta(seconds=backlog.lag),
            "is_late": backlog.lag > LATE.total_seconds(),
            "record": _record(timings, backlog.lane),
        }
        for backlog in survey.backlogs()
    ]
    context = {
        "groups": live_groups().order_by("name"),
        "lanes": lanes,
        "renders": _record(timings, RENDER),
        "held": held_sites().order_by("-held_until")[:SHOWN],
        "held_count": held_sites().count(),
        "failing": failing.only("title", "url", "site", "state", "problem", "succeeded_at")[:SHOWN],
        "failing_count": sum(states[state] for state in TROUBLED),
        "feed_count": sum(states.values()),
        "database": connection.display_name,
        "database_bytes": survey.database_bytes(),
        **_renderer(),
    }
    return render(request, "status.html", context)


def _record(timings: dict[tuple[str, str], survey.Timings], kind: str) -> Record:
    ended = {result: it for (of, result), it in timings.items() if of == kind and result != Result.DEFERRED}
    count, failed = sum(it.count for it in ended.values()), ended.get(Result.FAILED)
    return Record(count, failed.count if failed else 0, sum(it.seconds for it in ended.values()) / (count or 1))


def _renderer() -> dict[str, object]:
    """As this web process is set up. Only a sidecar can be asked how it is without starting a browser."""
    try:
        renderer = outbound.renderer()
        load = sidecar_of(outbound.render_settings()).pressure() if isinstance(renderer, Browserless) else None
    except ScrapeError as error:
        return {"renderer_problem": str(error)}
    return {"renderer": renderer.name, "load": load}
