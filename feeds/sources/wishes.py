"""Turning what a feed's subscribers want into how the feed is polled."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from feeds.models import Feed, FullTextRequest
from feeds.sources.full_text import request_backfill


@transaction.atomic
def apply_wishes(feed: Feed) -> None:
    """Call after any change to its subscriptions. A feed that nobody follows any more is deleted."""
    subscriptions = list(feed.subscriptions.all())
    if not subscriptions:
        feed.delete()
        return
    feed.refresh_from_db(fields=["scraper_enabled", "checked_at", "due_at"])
    active = [subscription for subscription in subscriptions if not subscription.paused]
    had_full_text = feed.scraper_enabled
    feed.paused = not active
    feed.scraper_enabled = any(subscription.full_text for subscription in subscriptions)
    feed.adaptive = any(subscription.interval is None for subscription in active)
    feed.fixed_interval = min((s.interval for s in active if s.interval), default=None)
    feed.save(update_fields=["paused", "scraper_enabled", "adaptive", "fixed_interval"])
    if feed.fixed_interval:
        latest = (feed.checked_at or timezone.now()) + timedelta(seconds=feed.fixed_interval)
        Feed.objects.filter(pk=feed.pk, due_at__gt=latest, failures=0).update(due_at=latest)
    if feed.scraper_enabled and not had_full_text:
        request_backfill(feed)
    elif had_full_text and not feed.scraper_enabled:
        FullTextRequest.objects.filter(entry__feed=feed, lease=None).delete()
