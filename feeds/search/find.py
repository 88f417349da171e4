"""Searching a user's entries."""

from contextlib import suppress
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from feeds.models import EntryState, User
from feeds.reading.timeline import Place, Row, places, rows_of
from feeds.search.conditions import Conditions
from feeds.search.documents import stored_documents
from feeds.search.meaning_requests import is_on
from feeds.search.query import Field, Query, QueryError, parse_query
from feeds.search.relevance import blended, ranked
from feeds.search.repeats import first_copies, newest_copies
from feeds.search.snippets import highlight, snippet

# Ranking reads each entry's text, so it takes this many of the newest matches, and as many of the newest that match
# in their titles. The others follow them, newest first.
RANKED = 200
# The most entries that are checked one by one. A word too rare to fill a page from them has few enough entries to
# fetch them all from the index and sort them.
_MAX_CHECKED = 4000
# So many more are checked than the rate of matches calls for, to make another round unlikely.
_MARGIN = 1.3
_RANK_CURSOR = "r"


@dataclass(frozen=True, slots=True)
class Hit:
    entry_id: int
    snippet: SafeString
    title: SafeString


@dataclass(frozen=True, slots=True)
class Results:
    hits: list[Hit]
    # Asks for the next page. Empty on the last.
    cursor: str


def matching(user: User, query: str) -> QuerySet[EntryState]:
    """Every match, in no order: for counting and marking. `find` is much faster for a page of them."""
    return Conditions(user.pk, parse_query(query)).states()


def newest_matches(user: User, query: str, within: QuerySet[EntryState], count: int) -> list[int]:
    """The ids of the entries that a list of those states, newest first, would begin with."""
    conditions = Conditions(user.pk, parse_query(query), within=within)
    return [place.entry_id for place in _newest(conditions, None, count)]


def find(user: User, query: str, *, by_relevance: bool = False, cursor: str = "", limit: int = 50) -> Results:
    """Raises QueryError, also for a folder or label that the user does not have."""
    conditions = Conditions(user.pk, parse_query(query), strict=True)
    sought = conditions.query.sought
    read_page = _by_relevance if by_relevance and sought else _by_date
    ids, cursor = read_page(conditions, cursor, limit)
    # A page may hold nothing but stories that earlier ones have listed.
    while cursor and not ids:
        ids, cursor = read_page(conditions, cursor, limit)
    in_title = {phrase for term in sought for phrase in term.phrases}
    in_text = {phrase for term in sought if not term.field for phrase in term.phrases}
    hits = {
        document.entry_id: Hit(document.entry_id, snippet(document.text, in_text), highlight(document.title, in_title))
        for document in stored_documents(ids)
    }
    return Results([hits[key] for key in ids if key in hits], cursor)


def marked_rows(user: User, results: Results) -> list[Row]:
    """The hits as rows of a list, with their marked titles and snippets."""
    hits = {hit.entry_id: hit for hit in results.hits}
    rows = rows_of(user, list(hits))
    return [replace(row, title=hits[row.entry_id].title, summary=hits[row.entry_id].snippet) for row in rows]


def _by_date(conditions: Conditions, cursor: str, limit: int) -> tuple[list[int], str]:
    ids, cursor = _page(_newest(conditions, _place(cursor) if cursor else None, limit + 1), limit)
    return newest_copies(conditions, ids), cursor


def _by_relevance(conditions: Conditions, cursor: str, limit: int) -> tuple[list[int], str]:
    newest = _newest(conditions, None, RANKED + 1)
    best, more = set(newest[:RANKED]), len(newest) > RANKED
    if more:
        best.update(_newest(Conditions(conditions.user_id, _in_titles(conditions.query)), None, RANKED))
    near = _by_meaning(conditions)
    if cursor and not cursor.startswith(_RANK_CURSOR):
        older = _newest(conditions, _place(cursor), RANKED + len(near) + limit + 1)
        listed = {one.entry_id for one in best}.union(near)
        ids, cursor = _page([one for one in older if one.entry_id not in listed], limit)
        return newest_copies(conditions, ids, listed), cursor
    documents = {document.entry_id: document for document in stored_documents([one.entry_id for one in best])}
    by_date = [documents[one.entry_id] for one in sorted(best, reverse=True) if one.entry_id in documents]
    order = first_copies(conditions.user_id, blended(ranked(by_date, conditions.query.sought), near))
    start = _rank(cursor) if cursor else 0
    if start + limit < len(order):
        return order[start : start + limit], f"{_RANK_CURSOR}{start + limit}"
    return order[start:], str(newest[RANKED - 1]) if more else ""


def _by_meaning(conditions: Conditions) -> list[int]:
    if not is_on():
        return []
    from feeds.search.meaning import near_query

    return near_query(conditions.user_id, conditions.query)


def _in_titles(query: Query) -> Query:
    """The matches that also have one of the words in their title."""
    return query.narrowed(*(replace(term, field=Field.TITLE) for term in query.sought))


def _newest(conditions: Conditions, after: Place | None, count: int) -> list[Place]:
    """The index does not know dates, and a common word is in too many entries to sort them all.

    So the newest entries are checked first, for as long as the rate of matches among them promises a full page.
    """
    if not conditions.is_costly:
        return places(conditions.candidates, count, after)
    candidates = conditions.candidates
    if after:
        candidates = candidates.filter(date__lte=after.date).exclude(date=after.date, entry__gte=after.entry_id)
    newest = candidates.order_by("-date", "-entry_id").values_list("entry", flat=True)
    found: set[Place] = set()
    start, end = 0, 2 * count
    while end <= _MAX_CHECKED:
        window = list(newest[start:end])
        found.update(_sorted(conditions.confirmed(window), count))
        if len(found) >= count or len(window) < end - start:
            return sorted(found, reverse=True)[:count]
        if not found:
            break
        start, end = end, int(_MARGIN * end * count / len(found))
    return _sorted(candidates.filter(*conditions.costly()), count)


def _sorted(states: QuerySet[EntryState], count: int) -> list[Place]:
    """Sorting by an expression keeps the database from walking all the user's entries in the hope of an early end."""
    rows = states.order_by(Coalesce("date", "date").desc(), "-entry_id").values_list("date", "entry")
    return [Place(*row) for row in rows[:count]]


def _page(found: list[Place], limit: int) -> tuple[list[int], str]:
    return [place.entry_id for place in found[:limit]], str(found[limit - 1]) if len(found) > limit else ""


def _place(cursor: str) -> Place:
    with suppress(ValueError):
        if 0 <= (place := Place.parse(cursor)).entry_id < 2**63:
            return place
    raise _lost()


def _rank(cursor: str) -> int:
    with suppress(ValueError):
        return abs(int(cursor.removeprefix(_RANK_CURSOR)))
    raise _lost()


def _lost() -> QueryError:
    return QueryError(_("This page of results is not known. Search again."))
