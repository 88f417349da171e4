"""Transactions that take turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from scrapers.markup.fingerprints import fingerprint

# Entry ids are handed out under this lock, so that they also become visible in order. Sync clients rely on it.
ENTRIES_LOCK = "entries"


@contextmanager
def serialized(name: str) -> Iterator[None]:
    """One transaction of this name at a time, across machines. SQLite has only one writer anyway."""
    with transaction.atomic(savepoint=False):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [fingerprint(name)])
        yield
