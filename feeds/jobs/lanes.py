"""The kinds of background work, in order of priority, and which rows belong to each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from feeds.models import (
    ArchiveRequest,
    EmbeddingRequest,
    Feed,
    FullTextRequest,
    Icon,
    Notification,
    Preview,
    Queue,
    Work,
)
from feeds.sources.intervals import ENDPOINT_TRUST
from feeds.sources.leases import Run
from feeds.sources.pacing import Pace
from feeds.sources.visitor import PATIENCE_SECONDS

# How many rows are looked through for one batch.
_WINDOW = 500


@dataclass(frozen=True)
class Lane:
    name: str
    queue: Queue
    model: type[Work]
    condition: Callable[[], Q]
    # A function in this package, imported when first needed, so that a command loads only the parsers that it uses.
    worker: str
    batch: int = 1
    # How many of the queue's workers it leaves free for the lanes above it.
    reserve: int = 0
    # Each row asks its site for many things, so a batch has no time for two rows of one site.
    is_greedy: bool = False
    # It asks no site for anything.
    is_local: bool = False
    # Its rows are quick unless a server hangs, so a task that is left waiting for a few takes on more meanwhile.
    takes_more: bool = False
    # A user is waiting, and is told of a site's Retry-After rather than left to wait for it.
    is_awaited: bool = False

    @property
    def work(self) -> Callable[[Run], None]:
        return cast(Callable[[Run], None], import_string(f"{__package__}.{self.worker}"))

    @property
    def pace(self) -> Pace:
        return Pace.RENDER if self.queue == Queue.RENDER else Pace.REQUEST

    def rows(self) -> QuerySet[Any]:
        return self.model._default_manager.filter(self.condition())

    def next_batch(self, rows: QuerySet[Any], *, joining: bool = False) -> list[int]:
        """The longest due, with no more of one site than get their turn while the batch waits.

        A row that may have killed its worker makes a batch alone, so it is never `joining` one.
        """
        per_site = max(1, PATIENCE_SECONDS // 2 // self.pace.interval) if self.pace.interval else self.batch
        per_site = 1 if self.is_greedy and self.pace.interval else per_site
        per_site = self.batch if self.is_local else per_site
        counts: Counter[str] = Counter()
        keys: list[int] = []
        window = _WINDOW if self.pace.interval and self.batch > 1 else self.batch
        for key, site, suspect in rows.order_by("due_at", "pk").values_list("pk", "site", "suspect")[:window]:
            if suspect and not (keys or joining):
                return [key]
            if not suspect and counts[site] < per_site and len(keys) < self.batch:
                counts[site] += 1
                keys.append(key)
        return keys


def _listings() -> Q:
    return Q(feed_type=Feed.Type.SPA_LISTING)


def _needs_render() -> Q:
    untrusted = Q(endpoint__isnull=True) | Q(rendered_at=None) | Q(rendered_at__lt=timezone.now() - ENDPOINT_TRUST)
    return Q(js_rendered=True) & untrusted


def _to_archive(*, in_browser: bool) -> Q:
    return Q(pk__in=[]) if settings.ARCHIVE == "off" else Q(needs_browser=in_browser)


def _to_embed() -> Q:
    return Q() if EmbeddingRequest.is_in_use() else Q(pk__in=[])


# On `fetch`, one worker is always left for what a user is waiting for.
LANES = {
    lane.name: lane
    for lane in (
        Lane(
            "preview", Queue.FETCH, Preview, lambda: Q(needs_browser=False), "previews.make_previews", is_awaited=True
        ),
        Lane(
            "preview-render",
            Queue.RENDER,
            Preview,
            lambda: Q(needs_browser=True),
            "previews.make_previews",
            is_awaited=True,
        ),
        Lane(
            "xml",
            Queue.FETCH,
            Feed,
            lambda: Q(feed_type=Feed.Type.XML),
            "xml.poll_feeds",
            batch=50,
            reserve=1,
            takes_more=True,
        ),
        Lane(
            "spa",
            Queue.FETCH,
            Feed,
            lambda: _listings() & ~_needs_render(),
            "spa.poll_listings",
            batch=20,
            reserve=1,
            takes_more=True,
        ),
        Lane(
            "spa-render",
            Queue.RENDER,
            Feed,
            lambda: _listings() & _needs_render(),
            "spa.render_listings",
        ),
        Lane("notify", Queue.FETCH, Notification, Q, "notify.send_notifications", batch=20, reserve=2),
        Lane(
            "enrich",
            Queue.FETCH,
            FullTextRequest,
            lambda: Q(needs_browser=False),
            "enrich.enrich",
            batch=20,
            reserve=2,
            takes_more=True,
        ),
        Lane("enrich-render", Queue.RENDER, FullTextRequest, lambda: Q(needs_browser=True), "enrich.enrich", reserve=1),
        Lane("icons", Queue.FETCH, Icon, Q, "icons.fetch_icons", batch=25, reserve=2, takes_more=True),
        Lane(
            "archive",
            Queue.FETCH,
            ArchiveRequest,
            partial(_to_archive, in_browser=False),
            "archive.archive_pages",
            batch=5,
            reserve=2,
            is_greedy=True,
        ),
        Lane(
            "archive-render",
            Queue.RENDER,
            ArchiveRequest,
            partial(_to_archive, in_browser=True),
            "archive.archive_pages",
            reserve=1,
        ),
        Lane(
            "embed", Queue.FETCH, EmbeddingRequest, _to_embed, "embed.embed_entries", batch=64, reserve=2, is_local=True
        ),
    )
}
