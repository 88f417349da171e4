"""One entry. Asking for it changes nothing, so that the next can be fetched ahead."""

from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from feeds.archive.wishes import page_of, problem_of
from feeds.jobs.dispatch import start_now
from feeds.models import ArchivedPage, EntryState, FullTextRequest
from feeds.reading.access import state_of, user_of
from feeds.reading.display import direction_of, for_display, reading_minutes
from feeds.reading.origins import Origin
from feeds.reading.stories import sources_of
from feeds.search import meaning_requests
from feeds.sources.full_text import request_one, store_note
from feeds.views.archive import picture_url
from feeds.views.reader.actions import no_content
from feeds.views.reader.choice import number
from scrapers.items import Enclosure
from scrapers.markup.links import without_tracking
from scrapers.markup.text import plain_text

_MAX_SECONDS = 2**31 - 1


@dataclass(frozen=True)
class Attachment:
    # "audio", "video", "image" or "file".
    kind: str
    url: str
    name: str
    size: int
    minutes: int


@dataclass(frozen=True)
class Article:
    state: EntryState
    origin: Origin
    # The other subscriptions that carry the same story.
    also: list[Origin]
    url: str
    html: SafeString
    direction: str
    title_direction: str
    minutes: int
    picture: str
    attachments: list[Attachment]
    is_full: bool
    # The full text was asked for but is missing, and this says why. Empty while there is hope.
    note: str
    is_awaited: bool
    archived: ArchivedPage | None
    is_archived: bool
    # Why its page is not in the archive, although it is starred.
    archive_note: str
    shows_related: bool


def article_of(state: EntryState, text: str = "") -> Article:
    """`text` is "feed", "full", "archived", or empty for what the subscription wants."""
    entry, body = state.entry, state.entry.body
    wants_full = text == "full" if text else state.subscription.full_text or bool(body.full_html and not body.feed_html)
    is_full = wants_full and bool(body.full_html)
    is_missing = wants_full and not is_full
    html = body.full_html if is_full else body.feed_html
    # It also stands in for a full text that the site no longer gives.
    archived = page_of(state)
    is_archived = bool(archived and (text == "archived" or (is_missing and body.full_text_note and archived.html)))
    if archived and is_archived:
        html = archived.html or body.full_html or body.feed_html
    words = plain_text(html)
    proxied = partial(picture_url, feed_id=entry.feed_id, page=archived)
    enclosures = [Enclosure(**fields) for fields in body.enclosures]
    has_picture = "<img" in html or "<iframe" in html or "<video" in html
    attachments = [_attachment(one) for one in enclosures]
    picture = entry.image_url or next((one.url for one in attachments if one.kind == "image"), "")
    is_played = any(one.kind in ("audio", "video") for one in attachments)
    return Article(
        state=state,
        origin=Origin.at(state.subscription_id),
        also=[one for one in sources_of([state.story])[state.story] if one.subscription_id != state.subscription_id],
        url=without_tracking(entry.url),
        html=SafeString(for_display(html, proxied)),
        direction=direction_of(words or entry.title),
        title_direction=direction_of(entry.title),
        minutes=reading_minutes(words),
        picture=proxied(picture) if picture.startswith("http") and not (has_picture or is_played) else "",
        attachments=[one for one in attachments if one.kind != "image" or one.url != picture],
        is_full=is_full,
        note=body.full_text_note if is_missing else "",
        is_awaited=is_missing and not body.full_text_note,
        archived=archived,
        is_archived=is_archived,
        archive_note=problem_of(state),
        shows_related=meaning_requests.is_on(),
    )


def _attachment(enclosure: Enclosure) -> Attachment:
    kind = enclosure.mime_type.partition("/")[0]
    name = unquote(enclosure.url.partition("?")[0].rstrip("/").rpartition("/")[2])
    kind = kind if kind in ("audio", "video", "image") else "file"
    return Attachment(kind, enclosure.url, name, enclosure.size, round(enclosure.seconds / 60))


@require_safe
@never_cache
def article(request: HttpRequest, key: int) -> HttpResponse:
    return render(request, "reader/article.html", {"article": article_of(state_of(user_of(request), key))})


@require_POST
def text(request: HttpRequest, key: int) -> HttpResponse:
    """The feed's text or the full one. A full one that is missing is fetched ahead of all else."""
    state, which = state_of(user_of(request), key), request.POST.get("text", "")
    entry = state.entry
    if which == "full" and entry.body.full_text_note:
        entry.body.full_text_note = ""
        store_note(entry, "")
    shown = article_of(state, which)
    if shown.is_awaited:
        if wanted := request_one(entry):
            start_now(wanted)
        else:
            note = _("This entry has no page of its own to take it from.") if which else ""
            shown = replace(shown, is_awaited=False, note=note)
    return render(request, "reader/text.html", {"article": shown, "is_started": True})


@require_safe
@never_cache
def awaited_text(request: HttpRequest, key: int) -> HttpResponse:
    """Nothing until the full text has come or has failed."""
    user = user_of(request)
    is_queued = FullTextRequest.objects.filter(entry=key).exists()
    state = state_of(user, key)
    if is_queued and not (state.entry.body.full_html or state.entry.body.full_text_note):
        return no_content()
    return render(request, "reader/text.html", {"article": replace(article_of(state, "full"), is_awaited=False)})


@require_POST
def played(request: HttpRequest, key: int) -> HttpResponse:
    seconds = min(number(request.POST.get("seconds", "")), _MAX_SECONDS)
    state = state_of(user_of(request), key)
    state.played_seconds = seconds
    state.save(update_fields=["played_seconds"])
    return no_content()
