"""The index on PostgreSQL: a tsvector column under GIN, which a migration adds to SearchDocument's table.

Vectors and queries are written out as literals, so that PostgreSQL's parser and locale have no say in what a word is.
"""

from collections.abc import Collection, Iterator, Sequence

from django.db import connection
from django.db.models.expressions import RawSQL

from feeds.models import SearchDocument
from feeds.models.locks import serialized
from feeds.models.prepared import listed
from feeds.search.documents import INDEX_LOCK, Document, Match, stored_documents
from feeds.search.query import MAX_WORD_LENGTH, Phrase

# No query can ask for a longer word, even with its sign and an ending, and PostgreSQL refuses very long ones.
_LONGEST_WORD = MAX_WORD_LENGTH + 10


def add(documents: Sequence[Document]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO feeds_searchdocument (entry_id, words) VALUES (%s, %s::tsvector) "
            "ON CONFLICT (entry_id) DO UPDATE SET words = excluded.words",
            [(document.entry_id, _vector(document)) for document in documents],
        )


def entries(match: Match, among: Collection[int] | None) -> RawSQL:
    expression = " & ".join(map(_any_of, match.required))
    if match.forbidden:
        expression += f" & !{_any_of(match.forbidden)}"
    # The planner knows little of rare words and nothing of the cost of unpacking a vector. OFFSET 0 settles the order
    # of the steps for it: GIN first, or the given entries first.
    if among is None:
        return RawSQL("SELECT entry_id FROM feeds_searchdocument WHERE words @@ %s::tsquery OFFSET 0", [expression])
    given = f"SELECT entry_id, words FROM feeds_searchdocument WHERE entry_id IN ({listed(among)})"
    return RawSQL(f"SELECT entry_id FROM ({given} OFFSET 0) AS given WHERE words @@ %s::tsquery OFFSET 0", [expression])


def rebuild(batch: int, *, resume: bool) -> Iterator[int]:
    """In place, so there is never a half-made index to resume."""
    rows = SearchDocument.objects.order_by("entry_id").values_list("entry", flat=True)
    last = 0
    while ids := list(rows.filter(entry__gt=last)[:batch]):
        with serialized(INDEX_LOCK), connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE feeds_searchdocument SET words = %s::tsvector WHERE entry_id = %s",
                [(_vector(document), document.entry_id) for document in stored_documents(ids)],
            )
        last = ids[-1]
        yield len(ids)


def wants_rebuild() -> bool:
    """Autovacuum clears out what was deleted."""
    return False


def _any_of(phrases: Sequence[Phrase]) -> str:
    return "({})".format(" | ".join(" <-> ".join(f"'{word}'" for word in phrase) for phrase in phrases))


def _vector(document: Document) -> str:
    words = enumerate(document.words.split(), 1)
    return " ".join([f"'{word}':{position}" for position, word in words if len(word) <= _LONGEST_WORD])
