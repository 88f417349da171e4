"""What SQLite's planner is told about entry states.

Without statistics it believes that a user has ten, and walks all of them to find the starred. Measured ones would
describe the instance as it was on some day, and differ from those that the tests ran with. So they are fixed, at the
shape of a large instance. PostgreSQL keeps its own.
"""

from typing import Any

from django.db import connection, transaction

from feeds.models.state import EntryState

_ALL = 1_000_000
# For each index: its rows, and how many of them share a value of its first column, of its first two, and so on.
_SHAPES = {
    "sqlite_autoindex_feeds_entrystate_1": (_ALL, 2, 1),
    "state_by_user": (_ALL, _ALL // 2, 1, 1, 1, 1),
    "state_by_arrival": (_ALL, _ALL // 2, 1, 1, 1),
    "state_by_subscription": (_ALL, 500, 1, 1),
    "state_by_change": (_ALL, _ALL // 2, 20, 1),
    "state_by_marking": (_ALL // 2, 20),
    "state_unread": (_ALL // 10, _ALL // 20, 1, 1, 1),
    "state_by_story": (20_000, 2),
    "state_starred": (2000, 1000, 1, 1),
    "state_starred_by_arrival": (2000, 1000, 1),
    "state_hidden": (2000, 1000, 1, 1),
    "state_unread_stories": (2000, 1000, 2, 1),
}


def state_statistics(**signal: Any) -> None:
    """After migrations, which drop the statistics of a table that they rebuild."""
    if connection.vendor != "sqlite":
        return
    table = EntryState._meta.db_table
    with transaction.atomic(), connection.cursor() as cursor:
        # This makes the table of statistics if need be, and afterwards has it read again.
        cursor.execute("ANALYZE sqlite_master")
        cursor.execute("DELETE FROM sqlite_stat1")
        rows = [(table, index, " ".join(map(str, shape))) for index, shape in _SHAPES.items()]
        cursor.executemany("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", rows)
        cursor.execute("ANALYZE sqlite_master")
