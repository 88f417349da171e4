"""The scheduled tasks, and the pruning of what would otherwise grow for ever."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django_q.models import Schedule, Task

from feeds.jobs.dispatch import GROUP_TIMEOUT
from feeds.models import (
    ArchiveRequest,
    EntryCount,
    Feed,
    FeedEvent,
    FullTextRequest,
    Icon,
    Notification,
    Preview,
    RobotsFile,
    Site,
    Snapshot,
    Subscription,
    WorkerGroup,
)
from feeds.search import index
from feeds.search.meaning_requests import request_missing
from feeds.sources.retention import purge
from feeds.sources.twins import forget_old_keys
from feeds.sources.visitor import ROBOTS_LIFETIME

# Of each kind, so that a run of polls does not push out the way back from a change of rules.
KEPT_EVENTS = 20
# Beyond the longest interval that a user can choose.
LONGEST_WAIT = timedelta(days=8)
PREVIEW_LIFETIME = timedelta(hours=6)
FAILED_TASK_LIFETIME = timedelta(days=7)

_SCHEDULES = {
    "feeds.jobs.dispatch.dispatch": {"name": "Dispatch due work", "schedule_type": Schedule.MINUTES, "minutes": 1},
    "feeds.jobs.upkeep.prune": {"name": "Prune", "schedule_type": Schedule.HOURLY},
    "feeds.archive.pruning.prune_archive": {"name": "Prune the archive", "schedule_type": Schedule.HOURLY},
}


def start_clock() -> None:
    """At start-up, and when the clock has been put back: times set by a clock that ran ahead would be far off."""
    now = timezone.now()
    Feed.objects.filter(checked_at__gt=now).exclude(due_at=None).update(due_at=now)
    for model in (ArchiveRequest, Feed, FullTextRequest, Notification):
        model.objects.filter(due_at__gt=now + LONGEST_WAIT).update(due_at=now)
    request_missing()
    for function, schedule in _SCHEDULES.items():
        Schedule.objects.update_or_create(func=function, defaults={**schedule, "next_run": now})


def prune() -> None:
    now = timezone.now()
    age = Window(RowNumber(), partition_by=[F("feed"), F("kind")], order_by="-id")
    FeedEvent.objects.filter(
        pk__in=FeedEvent.objects.annotate(age=age).filter(age__gt=KEPT_EVENTS).values("pk")
    ).delete()
    Task.objects.filter(stopped__lt=now - FAILED_TASK_LIFETIME).delete()
    Preview.objects.filter(created_at__lt=now - PREVIEW_LIFETIME).delete()
    Snapshot.objects.filter(feed=None, choices=None).only("pk").delete()
    forget_old_keys()
    Session.objects.filter(expire_date__lt=now).delete()
    RobotsFile.objects.filter(fetched_at__lt=now - ROBOTS_LIFETIME).delete()
    Site.objects.filter(next_request_at__lt=now, next_render_at__lt=now, held_until__lt=now).delete()
    WorkerGroup.objects.filter(seen_at__lt=now - GROUP_TIMEOUT).delete()
    # Those of a user who was deleted.
    Feed.objects.filter(subscriptions=None).delete()
    EntryCount.objects.exclude(subscription__in=Subscription.objects.values("pk")).delete()
    Icon.objects.filter(feeds=None).delete()
    purge()
    index.tidy()
