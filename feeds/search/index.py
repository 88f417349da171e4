"""The search index, whichever database holds it. A deleted entry leaves it by cascade."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from django.db import connection
from django.db.models.expressions import RawSQL

from feeds.models import Entry
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.search import meaning_requests, postgres, sqlite
from feeds.search.documents import INDEX_LOCK, Document, Match, stored_documents

# Entries indexed in one transaction: about a tenth of a second, for which other writers may have to wait.
BATCH = 200
# Well inside the time that a task is given.
_UPKEEP_SECONDS = 60
_waiting: ContextVar[dict[int, Document] | None] = ContextVar("waiting documents", default=None)


class Engine(Protocol):
    def add(self, documents: Sequence[Document]) -> None:
        """In place of whatever their entries had."""

    def entries(self, match: Match, among: Collection[int] | None) -> RawSQL:
        """A subquery for the ids of the entries that match, whoever they belong to."""

    def rebuild(self, batch: int, *, resume: bool) -> Iterator[int]:
        """Yields the number of entries done by each transaction."""

    def wants_rebuild(self) -> bool: ...


def engine() -> Engine:
    return postgres if connection.vendor == "postgresql" else sqlite


def add(documents: Sequence[Document]) -> None:
    """For new entries, in the transaction that stores them."""
    if (waiting := _waiting.get()) is not None:
        waiting.update((document.entry_id, document) for document in documents)
    else:
        _write(documents)


@contextmanager
def gathering() -> Iterator[None]:
    """A transaction whose documents are written at its end. Fifty at once cost FTS5 a fraction of fifty in turn."""
    token = _waiting.set({})
    try:
        with serialized(ENTRIES_LOCK):
            yield
            flush()
    finally:
        _waiting.reset(token)


def flush() -> None:
    """For whoever must search what this transaction has stored."""
    if waiting := _waiting.get():
        _write(list(waiting.values()))
        waiting.clear()


def _write(documents: Sequence[Document]) -> None:
    engine().add(documents)
    meaning_requests.request([document.entry_id for document in documents])


def refresh(entry_ids: Sequence[int]) -> None:
    """Index the entries as they are now stored. Call it after the transaction's other changes to them."""
    for start in range(0, len(entry_ids), BATCH):
        with serialized(INDEX_LOCK):
            add(stored_documents(entry_ids[start : start + BATCH]))


def rebuild(*, resume: bool = False) -> Iterator[int]:
    """Index every entry anew, while searches and polls go on. Yields the number done by each step."""
    yield from engine().rebuild(BATCH, resume=resume)
    missing = list(Entry.objects.filter(document=None).values_list("pk", flat=True))
    for start in range(0, len(missing), BATCH):
        refresh(ids := missing[start : start + BATCH])
        yield len(ids)


def tidy() -> None:
    """Give back the room of deleted entries. A large index takes several calls."""
    if engine().wants_rebuild():
        deadline = time.monotonic() + _UPKEEP_SECONDS
        for _ in rebuild(resume=True):
            if time.monotonic() > deadline:
                return
