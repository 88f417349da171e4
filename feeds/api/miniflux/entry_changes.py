"""Marking entries, editing them, and adding to them. On the router of `entries`, since a path can have only one."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from feeds.api.miniflux import shapes
from feeds.api.miniflux.entries import enclosure_of, entry_of, reading_time, router
from feeds.api.miniflux.wire import MAX_TIMESTAMP, Id, Refused, Text, no_content, replies, reply
from feeds.jobs.foreground import enrich_entry_now
from feeds.models import User
from feeds.reading import marks
from feeds.reading.access import state_of, user_of
from feeds.reading.timeline import Labelling, Stream, states_in, states_of
from feeds.sources import edits
from scrapers.items import Item
from scrapers.markup.links import absolute_url
from scrapers.markup.sanitize import sanitize
from scrapers.markup.text import one_line

__all__ = ["router"]

_MAX_LABELS = 100


class MarkRequest(BaseModel):
    entry_ids: Annotated[list[Id], Field(description="Those that are not yours are passed over.")]
    status: Literal["read", "unread", ""] | None = None
    starred: bool | None = None


class EntryChanges(BaseModel):
    title: Text | None = None
    content: Text | None = None


class ImportRequest(EntryChanges):
    url: Text
    author: Text | None = None
    published_at: Annotated[int | None, Field(ge=0, le=MAX_TIMESTAMP, description="Unix time.")] = None
    status: Annotated[Literal["read", "unread", ""] | None, Field(description="Read, if not given.")] = None
    starred: bool | None = None
    tags: Annotated[list[Text] | None, Field(max_length=_MAX_LABELS, description="These become labels.")] = None
    external_id: Text | None = None


class Progress(BaseModel):
    media_progression: Annotated[int, Field(ge=0, lt=2**31, description="In seconds.")] = 0


@router.put("/entries", response=replies(204))
def mark_entries(request: HttpRequest, body: MarkRequest) -> HttpResponse:
    if not body.entry_ids:
        raise Refused("the list of entries cannot be empty")
    if not body.status and body.starred is None:
        raise Refused("either the status or the starred field must be specified")
    with transaction.atomic():
        _mark(user_of(request), body.entry_ids, body.status, body.starred)
    return no_content()


@router.put("/entries/{entry_id}/star", response=replies(204), operation_id="toggle_star", summary="Toggle Star")
@router.put("/entries/{entry_id}/bookmark", response=replies(204))
def toggle_bookmark(request: HttpRequest, entry_id: Id) -> HttpResponse:
    """To set the star rather than toggle it, send `starred` to PUT /entries."""
    _mark(user_of(request), [entry_id], None, not state_of(user_of(request), entry_id).starred)
    return no_content()


@router.put("/entries/{entry_id}", response=replies(201, shapes.Entry))
def update_entry(request: HttpRequest, entry_id: Id, body: EntryChanges) -> HttpResponse:
    """If others follow the feed too, you get your own copy of it, in which every entry has a new id."""
    state = state_of(user_of(request), entry_id)
    if body.title is not None and not one_line(body.title):
        raise Refused(_("The entry title cannot be empty."))
    html = None if body.content is None else sanitize(body.content, state.entry.url)
    return reply(entry_of(user_of(request), edits.edit_entry(state, one_line(body.title or ""), html)), 201)


@router.get("/entries/{entry_id}/fetch-content", response=replies(200, shapes.Content))
def fetch_content(request: HttpRequest, entry_id: Id) -> HttpResponse:
    """The full text, from the entry's own page. It is fetched once, and then kept beside the feed's text."""
    entry = state_of(user_of(request), entry_id).entry
    if not entry.body.full_html:
        if not enrich_entry_now(entry):
            raise Refused(_("This entry has no page of its own to take it from."))
        entry = state_of(user_of(request), entry_id).entry
    if not (html := entry.body.full_html):
        raise Refused(entry.body.full_text_note or _("The page is waiting for a browser. Ask again in a minute."))
    return reply(shapes.Content(html, reading_time(html)))


@router.post("/entries/{entry_id}/save", response=replies(202))
def save_entry(request: HttpRequest, entry_id: Id) -> HttpResponse:
    """Always refused, as by a Miniflux that has no read-later service set up."""
    state_of(user_of(request), entry_id)
    raise Refused("no third-party integration enabled")


@router.post("/feeds/{feed_id}/entries/import", response={200: shapes.NewEntry} | replies(201, shapes.NewEntry))
def import_entry(request: HttpRequest, feed_id: Id, body: ImportRequest) -> HttpResponse:
    """200 if the feed already has it. If others follow the feed too, you get your own copy of it."""
    user = user_of(request)
    if not (subscription := user.subscriptions.filter(pk=feed_id).first()):
        raise Refused("feed does not exist")
    if not (url := absolute_url("", body.url)):
        raise Refused(_("The URL must start with https:// or http://."))
    item = Item(
        url=url,
        title=one_line(body.title or ""),
        guid=body.external_id or "",
        content=sanitize(body.content or "", url),
        author=one_line(body.author or ""),
        published=datetime.fromtimestamp(body.published_at, UTC) if body.published_at else None,
    )
    with transaction.atomic():
        entry_id, created = edits.add_entry(subscription, item)
        _mark(user, [entry_id], body.status or "read", body.starred)
        state = state_of(user, entry_id)
        state.labels.add(*(marks.label_named(user, name) for name in body.tags or ()))
    return reply(shapes.NewEntry(entry_id), 201 if created else 200)


@router.put("/enclosures/{enclosure_id}", response=replies(204))
def update_enclosure(request: HttpRequest, enclosure_id: Id, body: Progress) -> HttpResponse:
    """The enclosures of one entry share one position."""
    entry_id = enclosure_of(user_of(request), enclosure_id).entry_id
    states_of(user_of(request), [entry_id]).update(played_seconds=body.media_progression)
    return no_content()


@router.put("/flush-history", response=replies(202), operation_id="flush_history_by_put")
@router.delete("/flush-history", response=replies(202))
def flush_history(request: HttpRequest) -> HttpResponse:
    """Hides the entries that are read and have no star or label. The Filters page can bring them back."""
    user = user_of(request)
    labelled = Labelling.objects.filter(label__user=user).values("entrystate")
    states_in(user, Stream.ALL).filter(read=True, starred=False).exclude(pk__in=labelled).update(hidden=True)
    return no_content(202)


def _mark(user: User, entry_ids: list[int], status: str | None, starred: bool | None) -> None:
    states = states_of(user, entry_ids)
    if status:
        (marks.mark_read if status == "read" else marks.mark_unread)(states)
    if starred is not None:
        marks.star(states, starred)
