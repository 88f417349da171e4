"""An imported entry is only a copy. When a feed that the user follows brings the original, the marks move there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from feeds.models import Entry, EntryState, Feed, ImportedEntry
from feeds.models.prepared import Prepared, slot
from scrapers.markup.links import url_key

# Besides the link, this many of GUID, title, text, date and feed must agree: aggregators link to others' posts.
SIGNS_NEEDED = 2

_any_import = Prepared(lambda: ImportedEntry.objects.filter(user=slot("user")).values_list("pk")[:1])


@dataclass(frozen=True)
class Traits:
    """The hashes of an entry's identity, and the addresses of the feed and the site that it is from."""

    guid: int
    url: int
    title: int
    text: int
    date: int
    sources: frozenset[str]

    @property
    def key(self) -> int:
        return self.url or self.title or self.text

    def signs(self, other: Traits) -> int:
        return sum(
            (
                0 != self.guid == other.guid,
                self.title == other.title,
                0 != self.text == other.text,
                0 != self.date == other.date,
                not self.sources or not self.sources.isdisjoint(other.sources),
            )
        )


def sources(*addresses: str | None) -> frozenset[str]:
    return frozenset(url_key(address) for address in addresses if address)


def alike(copies: Iterable[Traits]) -> Q:
    """The entries that have the key of one of these."""
    keys = {copy.key for copy in copies}
    return Q(url_hash__in=keys) | Q(url_hash=0, title_hash__in=keys) | Q(url_hash=0, text_hash__in=keys)


def traits_of(entries: QuerySet[Entry]) -> dict[int, Traits]:
    rows: Iterable[tuple[Any, ...]] = entries.values_list(
        *("pk", "guid_hash", "url_hash", "title_hash", "text_hash", "date_hash"),
        *("feed__url", "feed__site_url", "imported__feed_url", "imported__site_url"),
    )
    return {
        key: Traits(guid, url, title, text, date, sources(*addresses))
        for key, guid, url, title, text, date, *addresses in rows
    }


def pair(copies: Mapping[int, Traits], entries: Mapping[int, Traits]) -> Iterator[tuple[int, int]]:
    """The key of each copy that is among the entries, with that of its entry."""
    by_key, by_key_and_date = defaultdict(list), defaultdict(list)
    for key, entry in entries.items():
        by_key[entry.key].append(key)
        by_key_and_date[entry.key, entry.date].append(key)
    repeats = Counter(copy.key for copy in copies.values())
    for position, copy in copies.items():
        # A status feed gives all its posts one link, and many the same title. Only the date tells them apart.
        link_tells = copy.url and repeats[copy.key] == 1 == len(by_key[copy.key])
        candidates = by_key[copy.key] if link_tells else by_key_and_date[copy.key, copy.date]
        signs, best = max(((copy.signs(entries[key]), key) for key in candidates), default=(0, 0))
        if signs >= SIGNS_NEEDED:
            yield position, best


def replace_copies(user_ids: Collection[int], dates: Mapping[int, datetime]) -> None:
    """`dates` has, by their ids, the entries that these users have just been given."""
    importers = [user_id for user_id in set(user_ids) if _any_import(user=user_id)]
    if not importers:
        return
    arrivals = Entry.objects.filter(pk__in=dates).exclude(feed__feed_type=Feed.Type.IMPORTED)
    keys = {arrival.key for arrival in traits_of(arrivals).values()}
    for user_id in importers:
        if not (copies := traits_of(Entry.objects.filter(imported__user=user_id, imported__key__in=keys))):
            continue
        # With the feed's older entries, which show whether it uses a link again and again.
        originals = traits_of(Entry.objects.filter(alike(copies.values()), feed__in=arrivals.values("feed")))
        if replaced := {copy: original for copy, original in pair(copies, originals) if original in dates}:
            for state in EntryState.objects.filter(entry__in=replaced):
                repoint(state, replaced[state.entry_id], dates[replaced[state.entry_id]])
            Entry.objects.filter(pk__in=replaced).delete()
            Feed.objects.filter(owner=user_id, feed_type=Feed.Type.IMPORTED, entries=None).delete()


def repoint(state: EntryState, entry_id: int, date: datetime) -> None:
    """Move a user's marks to another entry, where they join any that it has."""
    if other := EntryState.objects.filter(user=state.user_id, entry=entry_id).first():
        other.read, other.starred = other.read or state.read, other.starred or state.starred
        other.hidden &= state.hidden
        other.save()
        other.labels.add(*state.labels.all())
        state.delete()
    else:
        state.entry_id, state.date = entry_id, date
        state.save()
