"""Replacing a listing's rules, always with a way back, and keeping the page on which to try them."""

from dataclasses import asdict

from django.db import transaction

from feeds.models import Feed, FeedEvent, ListingRule, Snapshot
from scrapers.listing.rules import Rules, rules_as_json
from scrapers.page import Page

KEPT_SNAPSHOTS = 3


@transaction.atomic
def store_rules(feed: Feed, rules: Rules, reason: str = "") -> None:
    """`reason` goes into the feed's history, with the former rules if there were any."""
    former = feed.rules
    ListingRule.objects.filter(feed=feed).delete()
    ListingRule.objects.bulk_create(ListingRule(feed=feed, **asdict(rule)) for rule in rules)
    if former != rules:
        note_rule_change(feed, former, reason)


def note_rule_change(feed: Feed, former: Rules, reason: str) -> None:
    if former:
        feed.events.create(kind=FeedEvent.Kind.RULES_CHANGED, message=reason, former_rules=rules_as_json(former))


def adopt_repair(feed: Feed, rules: Rules) -> None:
    store_rules(feed, rules, "The page was redesigned. New rules find the same posts, and were adopted.")


def keep_snapshot(feed: Feed, page: Page, *, is_news: bool = True) -> None:
    """A page with no news in it replaces the last snapshot, and so does not push older versions out."""
    older = list(feed.snapshots.values_list("pk", flat=True))
    snapshot = Snapshot.of(page)
    snapshot.feed = feed
    snapshot.save()
    Snapshot.objects.filter(pk__in=older[KEPT_SNAPSHOTS - 1 :] if is_news else older[:1]).delete()
