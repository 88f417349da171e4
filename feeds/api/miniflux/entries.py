"""Reading entries."""

from hashlib import sha256

from django.http import Http404, HttpRequest, HttpResponse
from ninja import Query, Router

from feeds.api.entries import ApiEntry, label_names, read_entries
from feeds.api.miniflux import shapes
from feeds.api.miniflux.catalogue import Catalogue
from feeds.api.miniflux.selection import MAX_ENTRIES, MAX_IDS, IdQuery, PageQuery, ScopedPageQuery
from feeds.api.miniflux.wire import Id, Refused, replies, reply
from feeds.models import User
from feeds.reading.access import user_of
from feeds.reading.display import WORDS_A_MINUTE, reading_minutes
from scrapers.markup.text import plain_text

router = Router(tags=["Entries"])

# An enclosure has no row of its own. Its id is its entry's times this, plus its place in the entry.
ENCLOSURES_AN_ENTRY = 100
# Markup with fewer spaces than one in this many characters is mostly tags, or in a script that has no spaces.
_CHARACTERS_A_SPACE = 12


@router.get("/entries", response=replies(200, shapes.Entries))
def list_entries(request: HttpRequest, query: Query[ScopedPageQuery]) -> HttpResponse:
    return _page(request, query, query.feed_id, query.category_id)


@router.get("/feeds/{feed_id}/entries", response=replies(200, shapes.Entries))
def list_feed_entries(request: HttpRequest, feed_id: Id, query: Query[PageQuery]) -> HttpResponse:
    return _page(request, query, feed_id, 0)


@router.get("/categories/{category_id}/entries", response=replies(200, shapes.Entries))
def list_category_entries(request: HttpRequest, category_id: Id, query: Query[PageQuery]) -> HttpResponse:
    return _page(request, query, 0, category_id)


@router.get("/entries/ids", response=replies(200, shapes.EntryIds))
def list_entry_ids(request: HttpRequest, query: Query[IdQuery]) -> HttpResponse:
    """The highest first."""
    limit = min(query.limit or MAX_IDS, MAX_IDS)
    return reply(shapes.EntryIds(*query.page(Catalogue(user_of(request)), query.feed_id, query.category_id, limit)))


@router.get("/entries/{entry_id}", response=replies(200, shapes.Entry))
def get_entry(request: HttpRequest, entry_id: Id) -> HttpResponse:
    return reply(entry_of(user_of(request), entry_id))


@router.get("/feeds/{feed_id}/entries/{int:entry_id}", response=replies(200, shapes.Entry))
def get_feed_entry(request: HttpRequest, feed_id: Id, entry_id: Id) -> HttpResponse:
    if (entry := entry_of(user_of(request), entry_id)).feed_id != feed_id:
        raise Http404
    return reply(entry)


@router.get("/categories/{category_id}/entries/{entry_id}", response=replies(200, shapes.Entry))
def get_category_entry(request: HttpRequest, category_id: Id, entry_id: Id) -> HttpResponse:
    if (entry := entry_of(user_of(request), entry_id)).feed.category.id != category_id:
        raise Http404
    return reply(entry)


@router.get("/enclosures/{enclosure_id}", response=replies(200, shapes.Enclosure))
def get_enclosure(request: HttpRequest, enclosure_id: Id) -> HttpResponse:
    return reply(enclosure_of(user_of(request), enclosure_id))


def entry_of(user: User, entry_id: int) -> shapes.Entry:
    if not (found := _present(Catalogue(user), [entry_id])):
        raise Http404
    return found[0]


def enclosure_of(user: User, enclosure_id: int) -> shapes.Enclosure:
    entry_id, place = divmod(enclosure_id, ENCLOSURES_AN_ENTRY)
    if place >= len(enclosures := entry_of(user, entry_id).enclosures):
        raise Http404
    return enclosures[place]


def reading_time(html: str) -> int:
    """In minutes, and at least one. Counting spaces is close enough, and far cheaper than taking the tags out."""
    spaces = html.count(" ")
    if len(html) > spaces * _CHARACTERS_A_SPACE:
        return max(1, reading_minutes(plain_text(html)))
    return max(1, round(spaces / WORDS_A_MINUTE))


def _page(request: HttpRequest, query: PageQuery, feed_id: int, category_id: int) -> HttpResponse:
    if query.limit > MAX_ENTRIES:
        raise Refused(f"limit value should be <= {MAX_ENTRIES}")
    catalogue = Catalogue(user_of(request))
    total, ids = query.page(catalogue, feed_id, category_id, query.limit or MAX_ENTRIES)
    return reply(shapes.Entries(total, _present(catalogue, ids)))


def _present(catalogue: Catalogue, entry_ids: list[int]) -> list[shapes.Entry]:
    user = catalogue.user
    entries, labels = read_entries(user, entry_ids), label_names(user, entry_ids)
    feeds = catalogue.feeds({entry.subscription_id for entry in entries})
    return [
        shapes.Entry(
            id=entry.id,
            user_id=user.pk,
            feed_id=feed.id,
            status="read" if entry.read else "unread",
            hash=sha256(b"%d" % entry.id).hexdigest(),
            title=entry.title or entry.summary or entry.url,
            url=entry.url,
            language=feed.language,
            published_at=entry.date,
            created_at=entry.arrived,
            changed_at=entry.changed_at,
            content=entry.html,
            author=entry.author,
            starred=entry.starred,
            reading_time=reading_time(entry.html),
            enclosures=_enclosures(user, entry),
            feed=feed,
            tags=labels[entry.id],
        )
        for entry in entries
        # The feed may have been unsubscribed from between the two queries.
        if (feed := feeds.get(entry.subscription_id))
    ]


def _enclosures(user: User, entry: ApiEntry) -> list[shapes.Enclosure]:
    first = entry.id * ENCLOSURES_AN_ENTRY
    return [
        shapes.Enclosure(key, user.pk, entry.id, it["url"], it["mime_type"], it["size"], entry.played_seconds)
        for key, it in enumerate(entry.enclosures[:ENCLOSURES_AN_ENTRY], first)
    ]
