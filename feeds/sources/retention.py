"""Removing the entries that everyone has long since read."""

import time
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from feeds.models import Entry, EntryState, Feed, Tombstone
from feeds.models.entry import IDENTITY_COLUMNS
from feeds.models.locks import ENTRIES_LOCK, serialized

# Removed in one transaction, for which other writers wait.
BATCH = 200
# Well inside a task's time. What is left waits for the next hour.
MAX_SECONDS = 90


def purge() -> None:
    """An entry stays while anyone has it unread, starred or labelled, or its source still lists it."""
    if not settings.KEEP_DAYS:
        return
    deadline = time.monotonic() + MAX_SECONDS
    with_expired = Feed.objects.filter(Exists(_expired().filter(feed=OuterRef("pk"))))
    # In a new order each time, so that a run which is cut short does not always miss the same feeds.
    for feed in with_expired.exclude(feed_type=Feed.Type.IMPORTED).only("packed_fingerprints").order_by("?"):
        listed = feed.fingerprints
        ids = [key for key, mark in _expired().filter(feed=feed).values_list("pk", "fingerprint") if mark not in listed]
        for start in range(0, len(ids), BATCH):
            if time.monotonic() > deadline:
                return
            _bury(feed, ids[start : start + BATCH])


def _expired() -> QuerySet[Entry]:
    cutoff = timezone.now() - timedelta(days=settings.KEEP_DAYS)
    kept = Q(read=False) | Q(starred=True) | Q(labels__isnull=False) | Q(read_at__gt=cutoff)
    old = Entry.objects.filter(date__lt=cutoff, arrived__lt=cutoff)
    return old.exclude(Exists(EntryState.objects.filter(kept, entry=OuterRef("pk"))))


def _bury(feed: Feed, ids: list[int]) -> None:
    with serialized(ENTRIES_LOCK):
        # Locked and looked at again, so that a star given a moment ago still saves its entry.
        list(EntryState.objects.filter(entry__in=ids).select_for_update().values_list("pk"))
        rows = list(_expired().filter(pk__in=ids, feed=feed).values("pk", "fingerprint", *IDENTITY_COLUMNS))
        Entry.objects.filter(pk__in=[row.pop("pk") for row in rows]).delete()
        Tombstone.objects.bulk_create(Tombstone(feed=feed, **row) for row in rows)
        Feed.objects.filter(pk=feed.pk).update(has_tombstones=True)
