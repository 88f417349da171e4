"""Deciding what is worth a notification, and storing it for the workers. Nothing here makes a request."""

from datetime import datetime, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from feeds.models import Destination, EntryState, Feed, Notification
from feeds.reading.timeline import shown
from feeds.sources.intervals import RETRIES

# A failure that the prompt retries do not mend is no blip.
FAILURES_IN_A_BREAK = len(RETRIES) + 1
# Full text can make a filter match long after the entry came: when someone opens it, or edits the selectors.
NEWS_LIFETIME = timedelta(days=1)
# When this server loses its own connection, every feed breaks. Breaks within this time go out together.
BREAKS_INTERVAL = timedelta(hours=1)


def announce_entries(states: QuerySet[EntryState], destination: Destination) -> None:
    """One notification for all of them that are news to their reader."""
    news = shown().filter(
        pk__in=states,
        entry__in_backlog=False,
        entry__arrived__gt=timezone.now() - NEWS_LIFETIME,
        entry__arrived__gte=F("subscription__created_at"),
    )
    if keys := list(news.values_list("pk", flat=True)):
        _store(destination, Notification.Event.NEW_ENTRIES, keys, timezone.now())


def announce_break(feed: Feed, *, is_final: bool) -> None:
    """`feed` is as it was before the poll that has just failed. In that poll's transaction."""
    is_break = is_final or feed.failures + 1 >= FAILURES_IN_A_BREAK
    # One that never worked did not break, and an imported file can hold hundreds of those.
    if not (is_break and feed.succeeded_at) or (feed.break_noted_at and feed.break_noted_at > feed.succeeded_at):
        return
    Feed.objects.filter(pk=feed.pk).update(break_noted_at=timezone.now())
    followers = dict(feed.subscriptions.filter(paused=False).values_list("user", "pk"))
    for destination in Destination.objects.filter(user__in=followers, wants_breaks=True).select_for_update():
        _add_break(destination, followers[destination.user_id])


def _add_break(destination: Destination, subscription_id: int) -> None:
    unsent = destination.notifications.filter(event=Notification.Event.BROKEN_FEEDS, lease=None, failures=0)
    if waiting := unsent.select_for_update().first():
        unsent.filter(pk=waiting.pk).update(keys=[*waiting.keys, subscription_id])
        return
    now, last = timezone.now(), destination.breaks_sent_at
    due_at = max(now, last + BREAKS_INTERVAL) if last else now
    Destination.objects.filter(pk=destination.pk).update(breaks_sent_at=due_at)
    _store(destination, Notification.Event.BROKEN_FEEDS, [subscription_id], due_at)


def _store(destination: Destination, event: Notification.Event, keys: list[int], due_at: datetime) -> None:
    # Each destination is a site to the dispatcher, so one that hangs keeps only its own notifications waiting.
    site = f"destination {destination.pk}"
    Notification.objects.create(destination=destination, event=event, keys=keys, site=site, due_at=due_at)
