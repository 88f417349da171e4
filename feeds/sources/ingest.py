"""Storing a source's items as entries, each once."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone

from feeds.archive.wishes import request_for_arrivals
from feeds.models import Entry, EntryBody, EntryState, Feed
from feeds.models.entry import IDENTITY_COLUMNS, SUMMARY_LENGTH
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.models.rows import insert_rows, update_row
from feeds.reading.delivery import deliver, subscribers_of
from feeds.search import index
from feeds.search.documents import Document
from feeds.sources.full_text import request_again, request_for_new
from feeds.sources.identity import Identity, match
from feeds.sources.known import likely_entries
from feeds.sources.twins import Telling, find_twins
from scrapers.items import Item
from scrapers.markup.links import without_tracking
from scrapers.markup.text import plain_text, shorten

MAX_TITLE_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Incoming:
    """An item, with all that can be worked out before the database is locked."""

    item: Item
    text: str
    identity: Identity
    telling: Telling


def prepare(feed: Feed, items: Sequence[Item]) -> list[Incoming]:
    texts = (plain_text(item.content) for item in items)
    return [
        Incoming(item, text, Identity.of(item, text, listed=feed.is_listing), Telling.of(item.title, text, item.url))
        for item, text in zip(items, texts, strict=True)
    ]


def ingest(feed: Feed, incoming: Sequence[Incoming], unchanged: Collection[int]) -> list[int]:
    """Add the new items and update the edited ones. Returns the ids of the new entries.

    `unchanged` are the fingerprints of the source's other items.
    """
    if not incoming:
        return []
    with serialized(ENTRIES_LOCK):
        identities = [one.identity for one in incoming]
        rows, last = likely_entries(feed, identities), feed.fingerprints
        stored = {key: Identity(*identity) for key, _, *identity in rows}
        fingerprints = {key: mark for key, mark, *_ in rows}
        matches = match(
            identities,
            stored,
            present={key for key, mark in fingerprints.items() if mark in unchanged},
            # Editing a feed's rules or settings makes it forget what it last held.
            just_left={
                key for key, mark in fingerprints.items() if mark not in unchanged and (mark in last or not last)
            },
            listed=len(incoming) + len(unchanged),
        )
        edited, rewritten = [], []
        for position, entry_id in matches.items():
            if entry_id and entry_id > 0 and fingerprints[entry_id] != incoming[position].item.fingerprint:
                _update(entry_id, incoming[position])
                edited.append(entry_id)
                old, new = stored[entry_id], identities[position]
                rewritten += [entry_id] if (old.url, old.text) != (new.url, new.text) else []
        index.refresh(edited)
        if rewritten and feed.scraper_enabled:
            request_again(feed, rewritten)
        if edited and feed.moved_at:
            _share_inherited(feed, edited)
        # Sources put the newest first, and among equal dates the higher id is the newer.
        return add_new(feed, [incoming[position] for position in reversed(matches) if matches[position] is None])


def _share_inherited(feed: Feed, entry_ids: list[int]) -> None:
    """An entry from before a move, which newcomers were not given, is theirs too once the new address lists it."""
    inherited = Entry.objects.filter(pk__in=entry_ids, arrived__lte=feed.moved_at)
    for subscription in subscribers_of(feed.pk) if inherited.exists() else ():
        deliver([subscription], dict(inherited.exclude(states__user=subscription.user_id).values_list("pk", "date")))


def add_new(feed: Feed, new: list[Incoming], *, in_backlog: bool = False) -> list[int]:
    """Under ENTRIES_LOCK. The ids are in the order of the items."""
    if not new:
        return []
    now = timezone.now()
    arrival = {"feed_id": feed.pk, "arrived": now, "in_backlog": in_backlog or feed.has_backlog}
    rows = [{**arrival, **_entry_row(one), **_dates(one.item.published, now)} for one in new]
    ids = insert_rows(Entry, rows)
    insert_rows(EntryBody, [{"entry_id": key, **_body_row(one.item)} for key, one in zip(ids, new, strict=True)])
    index.add([Document(ids[at], row["title"], row["author"], new[at].text) for at, row in enumerate(rows)])
    find_twins(feed.pk, {key: one.telling for key, one in zip(ids, new, strict=True)})
    dates = {key: row["date"] for key, row in zip(ids, rows, strict=True)}
    deliver(subscribers_of(feed.pk), dates)
    if feed.scraper_enabled:
        request_for_new(feed, ids)
    request_for_arrivals(feed, ids)
    return ids


def _update(entry_id: int, one: Incoming) -> None:
    """What the item leaves empty is kept: it may have come from the article's page."""
    changes = {name: value for name, value in _entry_row(one).items() if value != ""}
    published, arrived = Entry.objects.values_list("published", "arrived").get(pk=entry_id)
    stated = one.item.published
    if stated and stated != published and not (published and one.item.date_is_relative):
        changes |= _dates(stated, arrived)
        update_row(EntryState, {"entry_id": entry_id}, {"date": changes["date"]})
    update_row(Entry, {"id": entry_id}, changes)
    if body := {name: value for name, value in _body_row(one.item).items() if value}:
        update_row(EntryBody, {"entry_id": entry_id}, body)


def _entry_row(one: Incoming) -> dict[str, Any]:
    return {
        "url": without_tracking(one.item.url),
        "title": shorten(one.item.title, MAX_TITLE_LENGTH),
        "author": shorten(one.item.author, MAX_TITLE_LENGTH),
        "summary": shorten(one.text, SUMMARY_LENGTH),
        "image_url": one.item.image_url,
        "fingerprint": one.item.fingerprint,
        **dict(zip(IDENTITY_COLUMNS, one.identity, strict=True)),
    }


def _dates(published: datetime | None, arrived: datetime) -> dict[str, datetime | None]:
    return {"published": published, "date": min(published or arrived, arrived)}


def _body_row(item: Item) -> dict[str, Any]:
    return {"feed_html": item.content, "enclosures": [asdict(enclosure) for enclosure in item.enclosures]}
