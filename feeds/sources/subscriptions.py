"""Following a feed, and ceasing to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from feeds.models import Entry, EntryState, Feed, ListingRule, Subscription, User
from feeds.models.cascade import delete_unloaded
from feeds.models.fetching import FetchSettings
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.models.rows import insert_instances
from feeds.reading.delivery import deliver
from feeds.sources.rule_changes import store_rules
from feeds.sources.wishes import apply_wishes, wished_settings
from scrapers.listing.rules import Rules
from scrapers.net.addresses import split_credentials

# Someone who joins a feed that has been followed for years gets its recent entries, not all of them unread.
WELCOME_ENTRIES = 100


@dataclass
class _Known:
    feed: Feed
    rules: Rules
    # That of the user who is subscribing.
    subscription: Subscription | None


def follow(user: User, draft: Feed, rules: Rules = (), *, full_text: bool = False) -> tuple[Subscription, bool]:
    """Subscribe to the feed that the unsaved `draft` describes, and say whether the subscription is new.

    It makes no request: a new feed is stored as due. A feed with no settings of its own is shared with whoever
    else follows that address.
    """
    with serialized(ENTRIES_LOCK):
        [(subscription, created)] = follow_all(user, [(Subscription(feed=draft, full_text=full_text), rules)])
        return follow_again(subscription, full_text=full_text), created


def follow_again(subscription: Subscription, *, full_text: bool) -> Subscription:
    """Asking for what one already follows can turn full text on, but never off."""
    if full_text and not subscription.full_text:
        subscription.full_text = True
        subscription.save(update_fields=["full_text"])
        apply_wishes(subscription.feed)
    return subscription


def follow_all(user: User, drafts: Sequence[tuple[Subscription, Rules]]) -> list[tuple[Subscription, bool]]:
    """`follow` for some hundreds of unsaved subscriptions, each with its unsaved feed. One that exists is unchanged."""
    for draft, _ in drafts:
        _complete(draft.feed)
    with serialized(ENTRIES_LOCK):
        known = _known(user, {draft.feed.url_hash for draft, _ in drafts})
        results, founding, joining = [], [], []
        for draft, rules in drafts:
            same_address = known[draft.feed.url, draft.feed.feed_type]
            found = _existing(user, draft.feed, rules, same_address)
            if found and found.subscription:
                results.append((found.subscription, False))
                continue
            if found:
                draft.feed, found.subscription = found.feed, draft
                joining.append(draft)
            else:
                same_address.append(_Known(draft.feed, rules, draft))
                founding.append((draft, rules))
            draft.user = user
            results.append((draft, True))
        _store_feeds(founding)
        insert_instances([draft for draft, created in results if created])
        if joining:
            _welcome(joining)
    return results


@transaction.atomic
def unfollow(subscriptions: Iterable[Subscription]) -> None:
    keys = [subscription.pk for subscription in subscriptions]
    feeds = list(Feed.objects.filter(subscriptions__in=keys))
    delete_unloaded(EntryState.objects.filter(subscription__in=keys))
    Subscription.objects.filter(pk__in=keys).delete()
    apply_wishes(*feeds)


@transaction.atomic
def set_paused(subscriptions: QuerySet[Subscription], paused: bool) -> None:
    feeds = list(Feed.objects.filter(subscriptions__in=subscriptions))
    subscriptions.update(paused=paused)
    apply_wishes(*feeds)


def _complete(draft: Feed) -> None:
    draft.url, profile = split_credentials(draft.url, draft.profile)
    draft.profile = profile
    draft.js_rendered |= draft.rendering == Feed.Rendering.ALWAYS
    draft.derive_from_url()


def _known(user: User, url_hashes: set[int]) -> dict[tuple[str, str], list[_Known]]:
    """The feeds that the user follows or could share, by address and type."""
    followed = {it.feed_id: it for it in user.subscriptions.filter(feed__url_hash__in=url_hashes)}
    feeds = list(Feed.objects.filter(Q(owner=None) | Q(owner=user), url_hash__in=url_hashes))
    rules: dict[int, Rules] = defaultdict(tuple)
    for row in ListingRule.objects.filter(feed__in=[feed for feed in feeds if feed.is_listing]):
        rules[row.feed_id] += (row.rule,)
    known = defaultdict(list)
    for feed in feeds:
        if subscription := followed.get(feed.pk):
            subscription.feed = feed
        known[feed.url, feed.feed_type].append(_Known(feed, rules[feed.pk], subscription))
    return known


def _existing(user: User, draft: Feed, rules: Rules, same_address: list[_Known]) -> _Known | None:
    """The feed that already is what the draft asks for. Failing that, the draft gets an owner if it needs one."""
    is_plain = not (draft.is_customised or draft.rules_typed or draft.body_selector or draft.remove_selectors)
    for known in (known for known in same_address if known.subscription):
        if (is_plain and not rules) or (known.rules == rules and (is_plain or _same_settings(known.feed, draft))):
            return known
    shared = next((known for known in same_address if is_plain and known.feed.owner_id is None), None)
    if shared and shared.rules == rules:
        return shared
    draft.owner = user if shared or not is_plain else None
    return None


def _store_feeds(drafts: list[tuple[Subscription, Rules]]) -> None:
    for draft, _ in drafts:
        for name, value in wished_settings([draft]).items():
            setattr(draft.feed, name, value)
    insert_instances([draft.feed for draft, _ in drafts])
    for draft, rules in drafts:
        # Assigned again, now that it has a key.
        draft.feed = draft.feed
        if rules:
            store_rules(draft.feed, rules)


def _welcome(subscriptions: list[Subscription]) -> None:
    """To feeds that others already follow."""
    feeds = [subscription.feed for subscription in subscriptions]
    filled = set(Entry.objects.filter(feed__in=feeds).values_list("feed", flat=True).distinct())
    for subscription, feed in zip(subscriptions, feeds, strict=True):
        if feed.pk in filled:
            entries = feed.entries.filter(feed.open_to_newcomers).order_by("-date", "-id")
            newest = entries[: max(WELCOME_ENTRIES, len(feed.fingerprints))]
            deliver([subscription], dict(sorted(newest.values_list("pk", "date"))))
    apply_wishes(*feeds)


def _same_settings(one: FetchSettings, other: FetchSettings) -> bool:
    return all(
        getattr(one, name) == getattr(other, name) for name in ("rendering", "ignore_robots", "actions", "profile")
    )
