"""Following a feed, and ceasing to."""

from collections.abc import Iterable

from django.db import transaction

from feeds.models import Feed, Subscription, User
from feeds.models.fetching import FetchSettings
from feeds.models.locks import serialized
from feeds.reading.delivery import deliver
from feeds.sources.ingest import ENTRIES_LOCK
from feeds.sources.moves import feeds_at
from feeds.sources.rule_changes import store_rules
from feeds.sources.wishes import apply_wishes
from scrapers.listing.rules import Rules
from scrapers.net.addresses import split_credentials

# Someone who joins a feed that has been followed for years gets its recent entries, not all of them unread.
WELCOME_ENTRIES = 100


def follow(user: User, draft: Feed, rules: Rules = (), *, full_text: bool = False) -> tuple[Subscription, bool]:
    """Subscribe to the feed that the unsaved `draft` describes, and say whether the subscription is new.

    It makes no request: a new feed is stored as due. A feed with no settings of its own is shared with whoever
    else follows that address.
    """
    draft.url, profile = split_credentials(draft.url, draft.profile)
    draft.profile = profile
    draft.js_rendered |= draft.rendering == Feed.Rendering.ALWAYS
    with serialized(ENTRIES_LOCK):
        feed = _existing(user, draft, rules)
        if feed is None:
            feed = draft
            feed.save()
            store_rules(feed, rules)
        subscription, created = Subscription.objects.get_or_create(user=user, feed=feed)
        if full_text and not subscription.full_text:
            subscription.full_text = True
            subscription.save(update_fields=["full_text"])
        if created and feed is not draft:
            newest = feed.entries.order_by("-date", "-id")[: max(WELCOME_ENTRIES, len(feed.fingerprints))]
            deliver([subscription], dict(newest.values_list("pk", "date")))
        apply_wishes(feed)
    return subscription, created


@transaction.atomic
def unfollow(subscriptions: Iterable[Subscription]) -> None:
    for subscription in subscriptions:
        subscription.delete()
        apply_wishes(subscription.feed)


def _existing(user: User, draft: Feed, rules: Rules) -> Feed | None:
    """The feed that already is what the draft asks for. Failing that, the draft gets an owner if it needs one."""
    same_address = feeds_at(draft.url).filter(feed_type=draft.feed_type)
    is_plain = not (draft.is_customised or draft.rules_typed or draft.body_selector or draft.remove_selectors)
    for feed in same_address.filter(subscriptions__user=user):
        if (is_plain and not rules) or (feed.rules == rules and (is_plain or _same_settings(feed, draft))):
            return feed
    shared = same_address.filter(owner=None).first() if is_plain else None
    if shared and shared.rules == rules:
        return shared
    draft.owner = user if shared or not is_plain else None
    return None


def _same_settings(one: FetchSettings, other: FetchSettings) -> bool:
    return all(
        getattr(one, name) == getattr(other, name) for name in ("rendering", "ignore_robots", "actions", "profile")
    )
