"""Turning what a feed's subscribers want into how the feed is polled."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from feeds.models import Entry, Feed, FullTextRequest, Subscription
from feeds.models.cascade import delete_unloaded
from feeds.sources.full_text import request_backfill

_WISHED = ("paused", "scraper_enabled", "adaptive", "fixed_interval")


@transaction.atomic
def apply_wishes(*feeds: Feed) -> None:
    """Call after any change to their subscriptions. A feed that nobody follows any more is deleted."""
    subscriptions = defaultdict(list)
    for subscription in Subscription.objects.filter(feed__in=feeds):
        subscriptions[subscription.feed_id].append(subscription)
    if unwanted := [feed.pk for feed in feeds if feed.pk not in subscriptions]:
        delete_unloaded(Entry.objects.filter(feed__in=unwanted))
        Feed.objects.filter(pk__in=unwanted).delete()
    given = {feed.pk: feed for feed in feeds}
    changed = defaultdict(list)
    for stored in Feed.objects.filter(pk__in=list(subscriptions)).only(*_WISHED, "checked_at", "due_at"):
        feed, wished = given[stored.pk], wished_settings(subscriptions[stored.pk])
        for name, value in wished.items():
            setattr(feed, name, value)
        if any(getattr(stored, name) != value for name, value in wished.items()):
            changed[tuple(wished.items())].append(feed.pk)
            _follow_up(feed, stored)
    for settings, keys in changed.items():
        Feed.objects.filter(pk__in=keys).update(**dict(settings))


def wished_settings(subscriptions: Sequence[Subscription]) -> dict[str, Any]:
    """By the names of the feed's fields."""
    active = [subscription for subscription in subscriptions if not subscription.paused]
    return {
        "paused": not active,
        "scraper_enabled": any(subscription.full_text for subscription in subscriptions),
        "adaptive": any(subscription.interval is None for subscription in active),
        "fixed_interval": min((s.interval for s in active if s.interval), default=None),
    }


def _follow_up(feed: Feed, before: Feed) -> None:
    if feed.fixed_interval:
        latest = (before.checked_at or timezone.now()) + timedelta(seconds=feed.fixed_interval)
        Feed.objects.filter(pk=feed.pk, due_at__gt=latest, failures=0).update(due_at=latest)
    if feed.scraper_enabled and not before.scraper_enabled:
        request_backfill(feed)
    elif before.scraper_enabled and not feed.scraper_enabled:
        FullTextRequest.objects.filter(entry__feed=feed, lease=None).delete()
