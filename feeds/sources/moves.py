"""A feed's new address, and joining two feeds that turn out to be one."""

from django.db.models import QuerySet
from django.utils import timezone

from feeds.archive.wishes import carry_over
from feeds.models import Entry, Feed, FeedEvent, Subscription
from feeds.models.entry import IDENTITY_COLUMNS
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.reading.copies import repoint
from feeds.reading.delivery import deliver
from feeds.sources.identity import Identity, match
from feeds.sources.wishes import apply_wishes
from scrapers.markup.fingerprints import fingerprint


def feeds_at(url: str) -> QuerySet[Feed]:
    return Feed.objects.filter(url_hash=fingerprint(url), url=url)


def move(feed_id: int, url: str) -> Feed:
    """Returns the feed that is now at that address. Only shared feeds are joined: others differ in their settings."""
    with serialized(ENTRIES_LOCK):
        feed = Feed.objects.get(pk=feed_id)
        twin = feeds_at(url).filter(owner=None, feed_type=feed.feed_type).exclude(pk=feed.pk).first()
        former = {*feed.former_url_hashes, feed.url_hash}
        if twin and feed.owner_id is None:
            _join(feed, twin)
            feed = twin
        else:
            feed.url, feed.moved_to = url, ""
            feed.save()
        feed.former_url_hashes = sorted(former.union(feed.former_url_hashes))
        feed.moved_at = timezone.now()
        feed.save(update_fields=["former_url_hashes", "moved_at"])
        feed.events.create(
            kind=FeedEvent.Kind.MOVED, message="The feed has moved for good, and its address was changed."
        )
        return feed


def _join(old: Feed, new: Feed) -> None:
    """Everything of `old` goes to `new`, and nobody loses a mark."""
    ours, theirs = _identities(old), _identities(new)
    ids = list(ours)
    twins = {ids[position]: twin for position, twin in match(list(ours.values()), theirs, ()).items() if twin}
    current = old.fingerprints
    Entry.objects.filter(pk__in=[key for key in ids if key not in twins]).update(feed=new)
    # They are new to those who follow `new`, whose next poll will take them for known.
    news = dict(new.entries.filter(pk__in=ours, fingerprint__in=current).values_list("pk", "date"))
    deliver(new.subscriptions.exclude(user__in=old.subscriptions.values("user")), news)
    dates = dict(new.entries.values_list("pk", "date"))
    for subscription in old.subscriptions.all():
        target = new.subscriptions.filter(user=subscription.user_id).first()
        for state in subscription.states.filter(entry__in=twins):
            repoint(state, twins[state.entry_id], dates[twins[state.entry_id]])
        if target:
            subscription.states.update(subscription=target)
            target.folders.add(*subscription.folders.all())
            target.full_text |= subscription.full_text
            target.title = target.title or subscription.title
            target.save()
        else:
            Subscription.objects.filter(pk=subscription.pk).update(feed=new)
            missing = new.entries.filter(fingerprint__in=new.fingerprints).exclude(states__user=subscription.user_id)
            deliver([subscription], dict(missing.values_list("pk", "date")))
    if old.tombstones.update(feed=new):
        Feed.objects.filter(pk=new.pk).update(has_tombstones=True)
    carry_over(twins, old)
    old.delete()
    apply_wishes(new)


def _identities(feed: Feed) -> dict[int, Identity]:
    return {row[0]: Identity(*row[1:]) for row in feed.entries.values_list("id", *IDENTITY_COLUMNS)}
