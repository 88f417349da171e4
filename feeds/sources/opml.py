"""Taking subscriptions from an OPML file, and writing them to one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _

from feeds.models import Feed, FeedEvent, Subscription, User
from feeds.reading.folders import Membership, ensure_folders, file_under, folder_tree, folders_of, walk
from feeds.sources.subscriptions import follow_all
from scrapers.browser.actions import actions_as_json, parse_actions
from scrapers.listing.rules import Rule, Rules
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.text import shorten
from scrapers.net.addresses import split_credentials
from scrapers.net.profile import Profile
from scrapers.syndication.opml import write_opml
from scrapers.syndication.outline import FolderPath, Outline

# Feeds in one transaction: workers wait for the database for a tenth of a second at a time.
BATCH = 500
# What the columns hold.
MAX_TITLE_LENGTH = MAX_USER_AGENT_LENGTH = 300


@dataclass(frozen=True)
class Taken:
    """What became of one feed of a file."""

    subscription_id: int
    title: str
    added: bool
    # A sentence for each of its settings that could not be taken.
    notes: Sequence[str] = ()


def import_outlines(
    user: User, outlines: Sequence[Outline], progress: Callable[[int], None] = lambda left: None
) -> list[Taken]:
    """Stores new feeds as due, and makes no request. A feed that is followed already keeps its name and settings."""
    followed = _Followed(user)
    filed = set(Membership.objects.filter(folder__user=user).values_list("subscription", flat=True))
    taken: list[Taken] = []
    for start in range(0, len(outlines), BATCH):
        progress(len(outlines) - start)
        batch = outlines[start : start + BATCH]
        with transaction.atomic():
            results = _follow(user, batch, followed)
            unfiled = [
                (result.subscription_id, path)
                for result, outline in zip(results, batch, strict=True)
                for path in outline.folders
                if result.subscription_id not in filed
            ]
            folders = ensure_folders(user, {path for key, path in unfiled})
            file_under((key, folders[path].pk) for key, path in unfiled)
        taken += results
    return taken


def export_opml(user: User) -> str:
    """Passwords, cookies and headers are left out."""
    paths = {node.folder.pk: node.path for node in walk(folder_tree(user))}
    folders = folders_of(user)
    outlines = [
        _outline(subscription, sorted(paths[key] for key in folders[subscription.pk]))
        for subscription in _subscriptions(user)
    ]
    return write_opml(sorted(outlines, key=lambda it: (it.title.casefold(), it.url, str(it.rules))))


def _subscriptions(user: User) -> list[Subscription]:
    fetched = user.subscriptions.exclude(feed__feed_type=Feed.Type.IMPORTED)
    subscriptions = list(fetched.select_related("feed").defer("feed__packed_fingerprints"))
    prefetch_related_objects([it.feed for it in subscriptions if it.feed.is_listing], "listing_rules")
    return subscriptions


class _Followed:
    """The user's subscriptions, under each address and each set of rules that they have ever had."""

    def __init__(self, user: User) -> None:
        self._by_address: dict[int, list[Subscription]] = defaultdict(list)
        for subscription in _subscriptions(user):
            for url_hash in (subscription.feed.url_hash, *subscription.feed.former_url_hashes):
                self._by_address[url_hash].append(subscription)
        changes = FeedEvent.objects.filter(feed__subscriptions__user=user, kind=FeedEvent.Kind.RULES_CHANGED)
        self._former_rules: set[tuple[int, Rules]] = {
            (feed_id, tuple(Rule(**rule) for rule in rules or ()))
            for feed_id, rules in changes.values_list("feed", "former_rules")
        }

    def find(self, outline: Outline) -> Subscription | None:
        at_address = self._by_address.get(fingerprint(split_credentials(outline.url, Profile())[0]), [])
        return next((it for it in at_address if self._is_same(it.feed, outline)), None)

    def _is_same(self, feed: Feed, outline: Outline) -> bool:
        """Only rules that a person wrote can make a second feed of one page."""
        if not (feed.is_listing and outline.rules) or outline.rules_inferred:
            return feed.is_listing or not outline.rules
        return feed.rules == outline.rules or (feed.pk, outline.rules) in self._former_rules


def _follow(user: User, outlines: Sequence[Outline], followed: _Followed) -> list[Taken]:
    found = [followed.find(outline) for outline in outlines]
    drafts = [(_draft(outline), outline.rules) for outline, old in zip(outlines, found, strict=True) if not old]
    new = iter(follow_all(user, drafts))
    taken = []
    for outline, old in zip(outlines, found, strict=True):
        subscription, added = (old, False) if old else next(new)
        notes = (*outline.notes, *_interval_notes(outline, subscription)) if added else ()
        taken.append(Taken(subscription.pk, str(subscription), added, notes))
    return taken


def _draft(outline: Outline) -> Subscription:
    feed = Feed(
        url=outline.url,
        feed_type=Feed.Type.SPA_LISTING if outline.is_listing else Feed.Type.XML,
        rules_typed=outline.is_listing and not (outline.rules and outline.rules_inferred),
        js_rendered=outline.is_listing and outline.js_rendered and outline.rendering != Feed.Rendering.NEVER,
        rendering=outline.rendering or Feed.Rendering.AUTO,
        ignore_robots=outline.ignore_robots,
        actions=actions_as_json(outline.actions),
        user_agent=outline.user_agent[:MAX_USER_AGENT_LENGTH],
        body_selector=outline.body_selector,
        remove_selectors=outline.remove_selector,
    )
    # Readers write the address where a feed had no name. Its own will be better.
    is_name = outline.title not in (outline.url, urlsplit(outline.url).hostname)
    return Subscription(
        feed=feed,
        title=shorten(outline.title, MAX_TITLE_LENGTH) if is_name else "",
        site_url=outline.site_url,
        paused=outline.paused,
        full_text=outline.full_text,
        interval=_nearest_interval(outline.interval_seconds) if outline.interval_seconds else None,
    )


def _nearest_interval(seconds: int) -> int:
    return min(dict(Subscription.INTERVALS), key=lambda choice: max(choice / seconds, seconds / choice))


def _interval_notes(outline: Outline, subscription: Subscription) -> list[str]:
    if outline.interval_seconds == (subscription.interval or 0):
        return []
    return [
        _("An interval of %(seconds)d seconds is not offered. The nearest was taken: “%(choice)s”.")
        % {"seconds": outline.interval_seconds, "choice": subscription.get_interval_display()}
    ]


def _outline(subscription: Subscription, folders: list[FolderPath]) -> Outline:
    feed = subscription.feed
    rules = feed.rules if feed.is_listing else ()
    return Outline(
        url=feed.url,
        title=str(subscription),
        site_url=subscription.site_url or feed.site_url,
        folders=tuple(folders),
        is_listing=feed.is_listing,
        rules=rules,
        rules_inferred=bool(rules) and not feed.rules_typed,
        js_rendered=feed.is_listing and feed.js_rendered,
        rendering="" if feed.rendering == Feed.Rendering.AUTO else feed.rendering,
        ignore_robots=feed.ignore_robots,
        actions=parse_actions(feed.actions),
        full_text=subscription.full_text,
        body_selector=feed.body_selector,
        remove_selector=feed.remove_selectors,
        interval_seconds=subscription.interval or 0,
        paused=subscription.paused,
        user_agent=feed.user_agent,
    )
