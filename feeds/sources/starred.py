"""Taking starred entries from another reader, and handing them on.

What a file says of an entry is one user's word. So it never enters a fetched feed: an entry that none of the user's
feeds holds goes on their shelf, a feed of their own that is never polled.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from feeds.models import Entry, EntryState, Feed, ImportedEntry, Label, Subscription, User
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.models.rows import insert_rows
from feeds.reading.copies import Traits, alike, pair, sources, traits_of
from feeds.reading.delivery import deliver
from feeds.reading.marks import mark_read, star
from feeds.reading.names import clean_name
from feeds.sources.ingest import Incoming, add_new, prepare
from scrapers.items import Enclosure, Item
from scrapers.syndication.starred import SavedEntry, write_starred

# Entries in one transaction. Each batch looks through all of the user's entries once, and holds up polls meanwhile.
BATCH = 2000


@dataclass(frozen=True)
class StarredCounts:
    # Found among the entries that the user already had.
    found: int
    shelved: int


def import_starred(user: User, entries: Sequence[SavedEntry]) -> StarredCounts:
    """Makes no request, and follows no feed. Marks are only ever added."""
    distinct: dict[Traits, tuple[SavedEntry, Incoming]] = {}
    prepared = prepare(Feed(feed_type=Feed.Type.IMPORTED), [entry.item for entry in entries])
    for entry, incoming in zip(entries, prepared, strict=True):
        distinct.setdefault(Traits(*incoming.identity, sources(entry.feed_url, entry.site_url)), (entry, incoming))
    # Files put the newest first, and among equal dates the higher id is the newer.
    copies = list(reversed(distinct))
    shelved = 0
    for start in range(0, len(copies), BATCH):
        shelved += _import_batch(user, {copy: distinct[copy] for copy in copies[start : start + BATCH]})
    return StarredCounts(found=len(copies) - shelved, shelved=shelved)


def export_starred(user: User) -> Iterator[str]:
    states = user.states.filter(starred=True).order_by("-date", "-entry")
    states = states.select_related("entry__body", "entry__imported", "subscription__feed").prefetch_related("labels")
    return write_starred(map(_saved, states.iterator(500)))


def shelf_of(user: User) -> Feed:
    """Under ENTRIES_LOCK. It is made if need be."""
    shelf, created = Feed.objects.get_or_create(
        owner=user,
        feed_type=Feed.Type.IMPORTED,
        defaults={"title": _("Imported entries"), "state": Feed.State.OK, "due_at": None},
    )
    if created:
        Subscription.objects.create(user=user, feed=shelf)
    return shelf


def _import_batch(user: User, batch: Mapping[Traits, tuple[SavedEntry, Incoming]]) -> int:
    copies = list(batch)
    with serialized(ENTRIES_LOCK):
        never_moved = Q(feed__moved_at=None, feed__subscriptions__user=user)
        held = traits_of(Entry.objects.filter(alike(copies), never_moved | Q(states__user=user)).distinct())
        found = {copies[position]: key for position, key in pair(dict(enumerate(copies)), held)}
        unseen = _deliver_missing(user, list(found.values()))
        shelved = _shelve(user, {copy: batch[copy] for copy in copies if copy not in found})
        _mark(user, [(key, batch[copy][0]) for copy, key in (found | shelved).items()], {*unseen, *shelved.values()})
    return len(shelved)


def _deliver_missing(user: User, entry_ids: list[int]) -> list[int]:
    """A shared feed may hold entries from before the user joined it."""
    missing = list(Entry.objects.filter(pk__in=entry_ids).exclude(states__user=user).only("feed", "date"))
    for subscription in user.subscriptions.filter(feed__in={entry.feed_id for entry in missing}):
        deliver([subscription], {entry.pk: entry.date for entry in missing if entry.feed_id == subscription.feed_id})
    return [entry.pk for entry in missing]


def _shelve(user: User, new: Mapping[Traits, tuple[SavedEntry, Incoming]]) -> dict[Traits, int]:
    if not new:
        return {}
    ids = dict(zip(new, add_new(shelf_of(user), [incoming for entry, incoming in new.values()]), strict=True))
    rows = [
        {"entry_id": ids[copy], "user_id": user.pk, "key": copy.key, "guid": entry.item.guid}
        | {"feed_url": entry.feed_url, "feed_title": entry.feed_title, "site_url": entry.site_url}
        for copy, (entry, incoming) in new.items()
    ]
    insert_rows(ImportedEntry, rows)
    return ids


def _mark(user: User, entries: list[tuple[int, SavedEntry]], new: set[int]) -> None:
    """Whether an entry is read is taken from the file only where it is new to the user."""
    user.states.filter(entry__in=[key for key, entry in entries], hidden=True).update(hidden=False)
    star(user.states.filter(entry__in=[key for key, entry in entries if entry.starred]))
    mark_read(user.states.filter(entry__in=[key for key, entry in entries if entry.read and key in new]))
    labelled = {(key, clean_name(name)) for key, entry in entries for name in entry.labels}
    Label.objects.bulk_create(
        [Label(user=user, name=name) for name in {it[1] for it in labelled}], ignore_conflicts=True
    )
    labels = dict(user.labels.values_list("name", "pk"))
    states = dict(user.states.filter(entry__in={it[0] for it in labelled}).values_list("entry", "pk"))
    link = EntryState.labels.through
    rows = [link(entrystate_id=states[key], label_id=labels[name]) for key, name in labelled if key in states]
    link.objects.bulk_create(rows, ignore_conflicts=True)


def _saved(state: EntryState) -> SavedEntry:
    entry, feed = state.entry, state.subscription.feed
    origin = getattr(entry, "imported", None) or ImportedEntry(
        feed_url=feed.url, feed_title=str(state.subscription), site_url=feed.site_url
    )
    item = Item(
        url=entry.url,
        title=entry.title,
        guid=origin.guid,
        content=entry.body.full_html or entry.body.feed_html,
        author=entry.author,
        published=entry.published,
        enclosures=tuple(Enclosure(**fields) for fields in entry.body.enclosures),
    )
    labels = tuple(sorted(label.name for label in state.labels.all()))
    return SavedEntry(item, origin.feed_url, origin.feed_title, origin.site_url, labels, read=state.read)
