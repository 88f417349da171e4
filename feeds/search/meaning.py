"""A user's entries that are near a query, or near another entry. Import this only while search by meaning is on."""

import logging
import threading
import time
from functools import cache

import numpy as np
from django.conf import settings

from feeds.models import Embedding, EntryState
from feeds.reading.timeline import Row, rows_of
from feeds.search.conditions import Conditions
from feeds.search.meaning_requests import current_model
from feeds.search.meaning_vectors import Space, new_embedder, vectors_of
from feeds.search.query import Query, Term, Words
from scrapers.embedding.embedder import Embedder, EmbedError, TextRefused

logger = logging.getLogger(__name__)

# The most entries that a search takes for their meaning.
NEAREST = 50
RELATED = 5
# Two articles have more in common than a query and an article have, by being prose alone.
_RELATED_MARGIN = 0.15
# So many of the nearest are looked up in turn. If too few of them will do, all that would are listed instead.
_WINDOWS = (200, 2000)
# After a failure, searches go by words for this long, so that they do not each wait for the embedder.
_REST_SECONDS = 30


class _Asker:
    """Embeds queries."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._embedder: Embedder | None = None
        self._resting_until = 0.0

    def vector(self, text: str) -> bytes | None:
        # A search does not queue behind another that is loading the model.
        if time.monotonic() < self._resting_until or (not self._embedder and self._lock.locked()):
            return None
        try:
            with self._lock:
                self._embedder = self._embedder or new_embedder()
            return vectors_of(self._embedder, [text])[0]
        except Exception as error:
            # An operator's class may raise anything, and the words still give an answer.
            logger.warning("Searching by words alone. %s", error if isinstance(error, EmbedError) else type(error))
            if not isinstance(error, TextRefused):
                self._resting_until = time.monotonic() + _REST_SECONDS
            return None


asker, space = cache(_Asker), cache(Space)


def near_query(user_id: int, query: Query) -> list[int]:
    """Nearest first. Its plain words give way to their meaning, and all else in it holds."""
    kept = tuple(clause for clause in query.clauses if not all(map(_is_plain, clause)))
    if kept == query.clauses or not (vector := asker().vector(" ".join(term.typed for term in query.sought))):
        return []
    return _nearest(vector, settings.MIN_SIMILARITY, Conditions(user_id, Query(kept)), NEAREST)


def related_rows(state: EntryState) -> list[Row]:
    """One for each of the nearest stories other than its own. The embedder is not needed."""
    if not (own := Embedding.objects.filter(entry=state.entry_id, model=current_model()).first()):
        return []
    everything = Conditions(state.user_id, Query(()))
    ids = _nearest(bytes(own.vector), settings.MIN_SIMILARITY + _RELATED_MARGIN, everything, NEAREST)
    stories: dict[int, Row] = {}
    for row in rows_of(state.user, ids):
        stories.setdefault(row.story or -row.entry_id, row)
    stories.pop(state.story or -state.entry_id, None)
    return list(stories.values())[:RELATED]


def _is_plain(term: Term) -> bool:
    return isinstance(term, Words) and not (term.field or term.excluded or term.quoted)


def _nearest(vector: bytes, least: float, conditions: Conditions, count: int) -> list[int]:
    """The only way out of the space, which holds every user's entries."""
    ids = space().nearest(vector, least)
    for size in _WINDOWS:
        window = ids[:size].tolist()
        allowed = set(conditions.states(window).values_list("entry", flat=True))
        if len(allowed) >= count or len(ids) <= size:
            return [key for key in dict.fromkeys(window) if key in allowed][:count]
    every = np.fromiter(conditions.states().values_list("entry", flat=True), np.int64)
    return list(dict.fromkeys(ids[np.isin(ids, every)][:count].tolist()))
