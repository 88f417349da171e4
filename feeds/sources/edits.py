"""Entries that a user writes or rewrites. They are one user's word, so they go only into a feed of that user's own."""

from django.db.models import Q
from django.utils import timezone

from feeds.models import Entry, EntryBody, EntryState, Subscription
from feeds.models.entry import SUMMARY_LENGTH
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.search import index
from feeds.sources.ingest import MAX_TITLE_LENGTH, add_new, prepare
from feeds.sources.ownership import own_feed
from scrapers.items import Item
from scrapers.markup.text import plain_text, shorten


def edit_entry(state: EntryState, title: str, html: str | None) -> int:
    """An empty title and no `html`, which is sanitised, change nothing. Returns the id that the entry now has."""
    if not title and html is None:
        return state.entry_id
    changes = {"title": shorten(title, MAX_TITLE_LENGTH)} if title else {}
    if html is not None:
        changes["summary"] = shorten(plain_text(html), SUMMARY_LENGTH)
    with serialized(ENTRIES_LOCK):
        own_feed(state.subscription)
        states = EntryState.objects.filter(pk=state.pk)
        states.update(changed_at=timezone.now())
        entry_id: int = states.values_list("entry", flat=True).get()
        Entry.objects.filter(pk=entry_id).update(**changes)
        if html is not None:
            shows_full_text = state.subscription.full_text and state.entry.body.full_html
            EntryBody.objects.filter(entry=entry_id).update(**{"full_html" if shows_full_text else "feed_html": html})
        index.refresh([entry_id])
    return entry_id


def add_entry(subscription: Subscription, item: Item) -> tuple[int, bool]:
    """Its id, and whether it is new. It is known by its GUID, or if it has none by its address."""
    [incoming] = prepare(subscription.feed, [item])
    same = Q(entry__guid_hash=incoming.identity.guid) if item.guid else Q(entry__url_hash=incoming.identity.url)
    with serialized(ENTRIES_LOCK):
        if known := subscription.states.filter(same).values_list("entry", flat=True).first():
            return known, False
        return add_new(own_feed(subscription), [incoming], in_backlog=True)[0], True
