"""Lists that a user has published as feeds, for anyone who knows the address."""

import re
from datetime import timedelta
from html import escape
from urllib.parse import urldefrag, urlsplit

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from feeds.models import EntryState, Folder, Label, PublishedFeed, SavedSearch, Subscription, User
from feeds.reading.stories import once
from feeds.reading.timeline import Stream, states_in
from feeds.search.find import matching
from scrapers.net.sites import origin_of

# None is the starred list.
Publishable = Subscription | Folder | Label | SavedSearch | None

_FIELDS = {"subscription": Subscription, "folder": Folder, "label": Label, "search": SavedSearch}
_WITH_LISTS = ("subscription__feed", "folder", "label", "search")


def publish(user: User, what: Publishable) -> PublishedFeed:
    """It must be the user's own: see access.py. What is published already keeps its address."""
    fields = {name: what if isinstance(what, model) else None for name, model in _FIELDS.items()}
    return PublishedFeed.objects.filter(user=user, **fields).first() or user.published_feeds.create(**fields)


def published_by(user: User) -> QuerySet[PublishedFeed]:
    return user.published_feeds.select_related(*_WITH_LISTS).order_by("-pk")


def published_at(secret: str) -> PublishedFeed:
    return get_object_or_404(
        PublishedFeed.objects.select_related("user", *_WITH_LISTS), secret=secret, user__is_active=True
    )


def list_of(published: PublishedFeed) -> Publishable:
    return published.subscription or published.folder or published.label or published.search


def title_of(published: PublishedFeed) -> str:
    return str(list_of(published) or _("Starred"))


def states_published(published: PublishedFeed) -> QuerySet[EntryState]:
    what = list_of(published)
    if isinstance(what, SavedSearch):
        matches = matching(published.user, what.query)
        return once(matches, among=matches)
    return states_in(published.user, what or Stream.STARRED)


def note_version(published: PublishedFeed, version: str) -> None:
    """Last-Modified counts whole seconds, so each version gets a later one."""
    if version != published.version:
        earliest = published.changed_at + timedelta(seconds=1 if published.version else 0)
        published.version, published.changed_at = version, max(timezone.now(), earliest)
        PublishedFeed.objects.filter(pk=published.pk).update(version=version, changed_at=published.changed_at)


def without_address(text: str, feed_url: str) -> str:
    """A feed's address may be a secret, and a link such as "#note" resolves to it. The site's front page stands in.

    Longer addresses that only begin like it are other pages, unless it has a query.
    """
    url = urldefrag(feed_url).url
    parts = urlsplit(url)
    if (parts.path in ("", "/") and not parts.query) or not (url in text or escape(url) in text):
        return text
    rest = r"[^\s\"<>]*" if parts.query else r"(?:[?#][^\s\"<>]*|(?![-\w/%~]|\.\w))"
    return re.sub(f"(?:{re.escape(url)}|{re.escape(escape(url))}){rest}", lambda found: f"{origin_of(url)}/", text)
