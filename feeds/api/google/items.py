"""Listing, sending and marking entries."""

import time
from datetime import datetime
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from feeds.api import window
from feeds.api.atom import ATOM_TYPE, write_atom
from feeds.api.channel import Category, Channel, Post
from feeds.api.entries import ApiEntry, label_names, read_entries
from feeds.api.followed import flat_folders, followed_by
from feeds.api.google import ids
from feeds.api.google.endpoint import Call
from feeds.api.google.ids import FEED_PREFIX, LABEL_PREFIX, STATE_PREFIX, State
from feeds.api.google.streams import EVERYTHING, page_of, stream_states, subscription_named
from feeds.api.parameters import BadParameter
from feeds.api.replies import public_url
from feeds.models import User
from feeds.reading import marks
from feeds.reading.timeline import states_of
from scrapers.errors import ScrapeError
from scrapers.markup.text import without_controls

# Clients ask for pages of up to 10,000 ids, and some for everything at once.
USUAL_IDS, MAX_IDS = 10_000, 100_000
# Texts are some kilobytes each, and a reply is built in memory.
USUAL_ITEMS, MAX_ITEMS = 20, 2500
# An entry has a handful. Each that is new makes a label.
MAX_TAGS = 50
_STATE_SCHEME = "http://www.google.com/reader/"


def item_ids(call: Call) -> dict[str, Any]:
    page = page_of(call.user, call.given.text("s") or EVERYTHING, call.given, usual=USUAL_IDS, most=MAX_IDS)
    return {"itemRefs": [{"id": str(key)} for key in page.entry_ids], **_continuation(page.continuation)}


def item_contents(call: Call) -> dict[str, Any]:
    wanted = list(map(ids.entry_id, call.given.all("i")))
    if len(wanted) > MAX_ITEMS:
        raise ScrapeError(_("A request may ask for at most %d items. Ask in several.") % MAX_ITEMS)
    ceiling = window.ceiling(call.user)
    return _contents(call.user, EVERYTHING, [key for key in wanted if key < ceiling])


def stream_contents(call: Call, stream: str = "") -> dict[str, Any]:
    stream = without_controls(stream) or call.given.text("s") or EVERYTHING
    page = page_of(call.user, stream, call.given, usual=USUAL_ITEMS, most=MAX_ITEMS)
    return _contents(call.user, stream, page.entry_ids) | _continuation(page.continuation)


def atom(call: Call, stream: str) -> HttpResponse:
    stream = without_controls(stream)
    page = page_of(call.user, stream, call.given, usual=USUAL_ITEMS, most=MAX_ITEMS)
    entries = read_entries(call.user, page.entry_ids)
    followed = followed_by(call.user, {entry.subscription_id for entry in entries})
    posts = [
        Post(
            ids.long_item_id(entry.id),
            entry,
            followed[entry.subscription_id].name,
            # Newsboat takes an entry back to unread only if it is called fresh.
            [Category(STATE_PREFIX + state, state, _STATE_SCHEME) for state in _states(entry, unread=[State.FRESH])],
        )
        for entry in entries
        if entry.subscription_id in followed
    ]
    title = ids.label_in(stream) or ids.state_in(stream) or str(subscription_named(call.user, stream))
    address = public_url(call.request, call.request.get_full_path().partition("?")[0])
    channel = Channel(f"tag:google.com,2005:reader/{stream}", title, address, timezone.now(), posts)
    return HttpResponse(write_atom(channel), ATOM_TYPE)


@transaction.atomic
def edit_tag(call: Call) -> None:
    states = states_of(call.user, list(map(ids.entry_id, call.given.required("i"))))
    changes = [(tag, False) for tag in call.given.all("r")] + [(tag, True) for tag in call.given.all("a")]
    if not 0 < len(changes) <= MAX_TAGS:
        raise BadParameter("a, r", " ".join(tag for tag, _added in changes))
    for tag, added in changes:
        state, name = ids.state_in(tag), ids.label_in(tag)
        if state in (State.READ, State.KEPT_UNREAD, State.UNREAD):
            (marks.mark_read if added == (state == State.READ) else marks.mark_unread)(states)
        elif state == State.STARRED:
            marks.star(states, added)
        elif name:
            if label := marks.label_named(call.user, name) if added else call.user.labels.filter(name=name).first():
                marks.label(states, label, added)
        # Other states, such as "tracking-kept-unread", come along with these and mean nothing here.
        elif not state:
            raise BadParameter("a" if added else "r", tag)


def mark_all_as_read(call: Call) -> None:
    states = stream_states(call.user, call.given.required("s")[-1])
    marks.mark_read(window.known_at(call.user, states, call.given.moment("ts")))


def _continuation(cursor: str) -> dict[str, str]:
    return {"continuation": cursor} if cursor else {}


def _states(entry: ApiEntry, unread: list[State]) -> list[State]:
    return [State.READING_LIST, *([State.READ] if entry.read else unread), *([State.STARRED] if entry.starred else [])]


def _contents(user: User, stream: str, entry_ids: list[int]) -> dict[str, Any]:
    entries = read_entries(user, entry_ids)
    followed = followed_by(user, {entry.subscription_id for entry in entries})
    folders, labels = flat_folders(user), label_names(user, entry_ids)
    items = []
    for entry in entries:
        # It may have been unsubscribed from between the queries.
        if feed := followed.get(entry.subscription_id):
            names = [str(folders[key]) for key in feed.folder_ids if key in folders] + labels[entry.id]
            origin = {"streamId": f"{FEED_PREFIX}{feed.id}", "title": feed.name, "htmlUrl": feed.site_url}
            items.append(_item(entry, origin, names))
    return {"direction": "ltr", "id": stream, "updated": int(time.time()), "items": items}


def _item(entry: ApiEntry, origin: dict[str, str], tag_names: list[str]) -> dict[str, Any]:
    published = int(entry.date.timestamp())
    item = {
        "id": ids.long_item_id(entry.id),
        "title": entry.title,
        "author": entry.author,
        "published": published,
        "updated": published,
        "crawlTimeMsec": str(int(entry.arrived.timestamp() * 1000)),
        # Some clients show this as the date, so it is not the arrival.
        "timestampUsec": microseconds(entry.date),
        "canonical": [{"href": entry.url}],
        "alternate": [{"href": entry.url, "type": "text/html"}],
        "summary": {"direction": "ltr", "content": entry.html},
        "categories": [STATE_PREFIX + state for state in _states(entry, unread=[])]
        + [LABEL_PREFIX + name for name in dict.fromkeys(tag_names)],
        "origin": origin,
    }
    if entry.enclosures:
        # Clients disagree on the name of the address.
        item["enclosure"] = [
            {"href": one["url"], "url": one["url"], "type": one["mime_type"], "length": one["size"]}
            for one in entry.enclosures
        ]
    return item


def microseconds(moment: datetime) -> str:
    return str(round(moment.timestamp() * 10**6))
