"""The index on SQLite: an FTS5 table that keeps no copy of the text. Its row ids are those of SearchDocument.

Such a table forgets a row only when told the very words that it was given, and any other words corrupt it. So no row
is ever taken out. An edited entry gets a new row, a row that no SearchDocument names finds nothing, and a rebuild
leaves those rows behind.
"""

from collections.abc import Collection, Iterator, Sequence

from django.db import connection, transaction
from django.db.models.expressions import RawSQL

from feeds.models import SearchDocument
from feeds.models.prepared import listed
from feeds.search.documents import Document, Match, stored_documents
from feeds.search.query import Phrase

_LIVE, _DRAFT = "feeds_words", "feeds_words_draft"
# Segments merged at once, at the most that FTS5 allows. Each poll adds one, and the default of 4 made polls dearer.
_MERGE_WIDTH = 64
# Room for the words of one transaction, which then become one segment rather than several.
_BUFFER_BYTES = 8_000_000
# A rebuild is worth its time once this many rows are dead, and they are half of all.
_MIN_DEAD_ROWS = 1000


def add(documents: Sequence[Document]) -> None:
    with connection.cursor() as cursor:
        # Counted from the words too, so that no id is used again even if Django's tables are emptied or remade.
        last = max(_last_row(_LIVE), _last_row("feeds_searchdocument"))
        rows = list(enumerate(documents, last + 1))
        cursor.executemany(
            "INSERT OR REPLACE INTO feeds_searchdocument (id, entry_id) VALUES (%s, %s)",
            [(key, document.entry_id) for key, document in rows],
        )
    _write(_LIVE, rows)


def entries(match: Match, among: Collection[int] | None) -> RawSQL:
    expression = " AND ".join(map(_any_of, match.required))
    if match.forbidden:
        expression = f"({expression}) NOT {_any_of(match.forbidden)}"
    found = f"SELECT entry_id FROM {_LIVE} CROSS JOIN feeds_searchdocument ON id = {_LIVE}.rowid WHERE {_LIVE} MATCH %s"
    if among is None:
        return RawSQL(found, [expression])
    # One pass over the stretch that holds them. Without the plus, SQLite would start the search anew for each row.
    rows = f"FROM feeds_searchdocument WHERE entry_id IN ({listed(among)})"
    return RawSQL(
        f"{found} AND {_LIVE}.rowid BETWEEN (SELECT min(+id) {rows}) AND (SELECT max(+id) {rows}) "
        f"AND +{_LIVE}.rowid IN (SELECT id {rows})",
        [expression],
    )


def rebuild(batch: int, *, resume: bool) -> Iterator[int]:
    """Fills a second table, which takes over once it has caught up. Edits get higher ids, so it misses none."""
    with transaction.atomic(), connection.cursor() as cursor:
        if not resume:
            cursor.execute(f"DROP TABLE IF EXISTS {_DRAFT}")
        _create(_LIVE)
        _create(_DRAFT)
    while True:
        with transaction.atomic(), connection.cursor() as cursor:
            if not _exists(_DRAFT):
                # Another process has finished the job.
                return
            waiting = SearchDocument.objects.filter(pk__gt=_last_row(_DRAFT)).order_by("pk")
            ids = dict(waiting.values_list("entry", "pk")[:batch])
            documents = sorted(stored_documents(ids), key=lambda document: ids[document.entry_id])
            _write(_DRAFT, [(ids[document.entry_id], document) for document in documents])
            if len(ids) < batch:
                cursor.execute(f"DROP TABLE {_LIVE}")
                cursor.execute(f"ALTER TABLE {_DRAFT} RENAME TO {_LIVE}")
        yield len(ids)


def wants_rebuild() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {_LIVE}_docsize")
        (rows,) = cursor.fetchone()
    living = SearchDocument.objects.count()
    return _exists(_DRAFT) or rows - living >= max(living, _MIN_DEAD_ROWS)


def _any_of(phrases: Sequence[Phrase]) -> str:
    return "({})".format(" OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases))


def _write(table: str, rows: Sequence[tuple[int, Document]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} (rowid, words) VALUES (%s, %s)", [(key, document.words) for key, document in rows]
        )


def _last_row(table: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT rowid FROM {table} ORDER BY rowid DESC LIMIT 1")
        return int(row[0]) if (row := cursor.fetchone()) else 0


def _exists(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [table])
        return bool(cursor.fetchone())


def _create(table: str) -> None:
    if _exists(table):
        return
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE VIRTUAL TABLE {table} USING fts5(words, content='', tokenize='ascii')")
        for option, value in (
            ("automerge", _MERGE_WIDTH),
            ("crisismerge", 2 * _MERGE_WIDTH),
            ("hashsize", _BUFFER_BYTES),
        ):
            cursor.execute(f"INSERT INTO {table} ({table}, rank) VALUES (%s, %s)", [option, value])
