"""Giving a subscriber a feed of their own, so that they can change what is fetched without affecting anyone."""

from copy import copy

from django.db import transaction
from django.utils import timezone

from feeds.archive.wishes import carry_over
from feeds.models import Entry, EntryBody, EntryState, Feed, FullTextRequest, Subscription, Tombstone
from feeds.models.entry import IDENTITY_COLUMNS
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.models.rows import update_row
from feeds.search import index
from feeds.sources.rule_changes import keep_snapshot, store_rules
from feeds.sources.wishes import apply_wishes
from scrapers.listing.rules import Rules


def own_feed(subscription: Subscription) -> Feed:
    """The subscription's feed, now the subscriber's alone. Its entries and their marks come along."""
    with serialized(ENTRIES_LOCK):
        shared = Feed.objects.select_for_update().get(subscriptions=subscription)
        feed = copy(shared)
        feed.owner_id = subscription.user_id
        if not shared.subscriptions.exclude(pk=subscription.pk).exists():
            feed.save(update_fields=["owner"])
        else:
            feed.pk, feed.lease = None, None
            feed.save()
            store_rules(feed, shared.rules)
            if snapshot := shared.snapshots.first():
                keep_snapshot(feed, snapshot.page)
            _copy_entries(subscription, shared, feed)
            Subscription.objects.filter(pk=subscription.pk).update(feed=feed)
            apply_wishes(shared)
            apply_wishes(feed)
        subscription.feed = feed
        return feed


def save_fetch_changes(feed: Feed) -> None:
    """Save a feed whose address, rules or settings were edited. What was learned under the old ones is dropped."""
    if feed.rendering != Feed.Rendering.AUTO:
        feed.js_rendered, feed.js_reason = feed.rendering == Feed.Rendering.ALWAYS, ""
    # Taking the lease back makes a poll that is under way drop its result.
    feed.lease, feed.due_at, feed.failures = None, timezone.now(), 0
    feed.etag = feed.last_modified = feed.moved_to = ""
    feed.endpoint = feed.suggested_rules = None
    feed.packed_fingerprints = b""
    feed.save()


@transaction.atomic
def set_rules(feed: Feed, rules: Rules, reason: str) -> None:
    """Rules that a person has typed, picked or approved."""
    store_rules(feed, rules, reason)
    feed.rules_typed = True
    save_fetch_changes(feed)


def _copy_entries(subscription: Subscription, source: Feed, target: Feed) -> None:
    """All of them: one that the subscriber no longer sees must still be recognised when it comes again."""
    heirs = {}
    for entry in source.entries.select_related("body").order_by("id").iterator(500):
        old_id, body = entry.pk, entry.body
        entry.pk, entry.feed = None, target
        Entry.objects.bulk_create([entry])
        heirs[old_id], body.entry = entry.pk, entry
        EntryBody.objects.bulk_create([body])
        moved = {"entry_id": entry.pk, "changed_at": timezone.now()}
        update_row(EntryState, {"entry_id": old_id, "user_id": subscription.user_id}, moved)
        if pending := FullTextRequest.objects.filter(entry=old_id).first():
            FullTextRequest.objects.create(entry=entry, site=pending.site)
    carry_over(heirs, source)
    buried = source.tombstones.values("fingerprint", *IDENTITY_COLUMNS)
    Tombstone.objects.bulk_create(Tombstone(feed=target, **row) for row in buried)
    index.refresh(list(target.entries.values_list("pk", flat=True)))
