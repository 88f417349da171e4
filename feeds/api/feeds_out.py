"""Serving a published list as Atom or JSON Feed."""

import uuid
from collections.abc import Callable
from typing import Any

import xxhash
from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.crypto import salted_hmac
from django.utils.http import http_date
from django.views.decorators.http import require_safe

from feeds.api import window
from feeds.api.atom import ATOM_TYPE, write_atom
from feeds.api.channel import Channel, Post
from feeds.api.entries import ApiEntry, read_entries
from feeds.api.followed import Followed, followed_by
from feeds.api.json_feed import JSON_FEED_TYPE, write_json_feed
from feeds.api.replies import public_url
from feeds.models import PublishedFeed
from feeds.reading.published import note_version, published_at, states_published, title_of, without_address
from feeds.reading.timeline import places, states_of

# Enough for a busy folder that is polled hourly, and about a megabyte of full text.
ENTRIES = 100

_FORMATS: dict[str, tuple[Callable[[Channel], bytes], str]] = {
    "atom": (write_atom, ATOM_TYPE),
    "json": (write_json_feed, JSON_FEED_TYPE),
}
# Whatever changes how an entry is written changes one of these.
_SIGNS = (
    *("entry", "date", "entry__fingerprint", Length("entry__body__full_html")),
    *("subscription__full_text", "subscription__title", "subscription__feed__title"),
)


@login_not_required
@require_safe
def published_feed(request: HttpRequest, secret: str, kind: str) -> HttpResponse:
    published = published_at(secret)
    states = window.released(published.user, states_published(published))
    entry_ids = [place.entry_id for place in places(states, ENTRIES)]
    note_version(published, _version(published, entry_ids))
    etag, modified = f'"{published.version}"', int(published.changed_at.timestamp())
    response = get_conditional_response(request, etag, modified)
    if response is None:
        write, media_type = _FORMATS[kind]
        response = HttpResponse(write(_channel(published, public_url(request, request.path), entry_ids)), media_type)
    response["ETag"], response["Last-Modified"] = etag, http_date(modified)
    # No shared cache may go on serving it once it is revoked.
    response["Cache-Control"], response["X-Robots-Tag"] = "private, no-cache", "noindex"
    return response


def _version(published: PublishedFeed, entry_ids: list[int]) -> str:
    """No text leaves the database for this."""
    signs: QuerySet[Any, Any] = states_of(published.user, entry_ids).values_list(*_SIGNS)
    return xxhash.xxh3_128_hexdigest(repr((title_of(published), sorted(signs))).encode())


def _channel(published: PublishedFeed, url: str, entry_ids: list[int]) -> Channel:
    entries = read_entries(published.user, entry_ids)
    followed = followed_by(published.user, {entry.subscription_id for entry in entries})
    # Readers may compare ids across feeds, so they must differ from those of any other instance.
    instance = uuid.UUID(bytes=salted_hmac("published feeds", "", algorithm="sha256").digest()[:16])
    posts = [
        _post(uuid.uuid5(instance, f"entry {entry.id}").urn, entry, followed[entry.subscription_id])
        for entry in entries
        if entry.subscription_id in followed
    ]
    title = title_of(published)
    if published.subscription:
        title = without_address(title, published.subscription.feed.url)
    return Channel(uuid.uuid5(instance, f"feed {published.pk}").urn, title, url, published.changed_at, posts)


def _post(key: str, entry: ApiEntry, source: Followed) -> Post:
    texts: dict[str, Any] = {
        name: without_address(getattr(entry, name), source.url)
        for name in ("title", "author", "url", "image_url", "html")
    }
    enclosures = [{**one, "url": without_address(one["url"], source.url)} for one in entry.enclosures]
    return Post(key, entry._replace(**texts, enclosures=enclosures), without_address(source.name, source.url))
