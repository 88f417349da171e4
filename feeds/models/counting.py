"""How many entries each subscription has, read and unread. Triggers keep the counts, so no code can forget to.

SQLite drops a table's triggers when a migration rebuilds it. So they are no part of any migration: they are taken away
before one runs, and made again afterwards, with a fresh count.
"""

from typing import Any

from django.db import connection, models, transaction

from feeds.models.subscription import Subscription


class EntryCount(models.Model):
    """A subscription's counts are the sums over its rows. Hidden entries are in neither."""

    subscription = models.ForeignKey(Subscription, models.DO_NOTHING, db_constraint=False, related_name="counts")
    unread = models.IntegerField()
    read = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.subscription_id}: {self.unread} unread"


_COUNTS, _STATES = "feeds_entrycount", "feeds_entrystate"
# The rows that each kind of statement adds to the counts, and takes from them.
_EVENTS = {"insert": {"new": 1}, "delete": {"old": -1}, "update": {"old": -1, "new": 1}}


def _share(row: str, sign: int) -> str:
    unread, read = (f"{sign} * CAST({it} {row}.read AND NOT {row}.hidden AS integer)" for it in ("NOT", ""))
    return f"{row}.subscription_id, {unread}, {read}"


def _sqlite_trigger(event: str) -> list[str]:
    """There is one writer, so one row for each subscription will do. It has the subscription's id."""
    shares = ", ".join(f"({row}.subscription_id, {_share(row, sign)})" for row, sign in _EVENTS[event].items())
    columns = " OF read, hidden, subscription_id" if event == "update" else ""
    return [
        f"CREATE TRIGGER count_{event} AFTER {event}{columns} ON {_STATES} BEGIN "
        f"INSERT INTO {_COUNTS} (id, subscription_id, unread, read) VALUES {shares} "
        "ON CONFLICT (id) DO UPDATE SET unread = unread + excluded.unread, read = read + excluded.read; END"
    ]


def _postgres_trigger(event: str) -> list[str]:
    """It merges its change with the rows that no other transaction holds, and so never waits, or deadlocks."""
    tables = " ".join(f"{row} TABLE AS {row}_rows" for row in _EVENTS[event])
    shares = " UNION ALL ".join(
        f"SELECT {_share('it', sign)} FROM {row}_rows it" for row, sign in _EVENTS[event].items()
    )
    free = f"SELECT id FROM {_COUNTS} WHERE subscription_id = ANY(ARRAY(SELECT key FROM change)) FOR UPDATE SKIP LOCKED"
    summed = "SELECT key, sum(unread), sum(read) FROM {} GROUP BY key HAVING (sum(unread), sum(read)) <> (0, 0)"
    return [
        f"CREATE FUNCTION feeds_count_{event}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"WITH shares (key, unread, read) AS ({shares}), change (key, unread, read) AS ({summed.format('shares')}), "
        f"merged AS (DELETE FROM {_COUNTS} WHERE id = ANY(ARRAY({free})) RETURNING subscription_id, unread, read) "
        f"INSERT INTO {_COUNTS} (subscription_id, unread, read) "
        f"{summed.format('(TABLE change UNION ALL TABLE merged) parts')}; RETURN NULL; END $$",
        f"CREATE TRIGGER count_{event} AFTER {event} ON {_STATES} REFERENCING {tables} "
        f"FOR EACH STATEMENT EXECUTE FUNCTION feeds_count_{event}()",
    ]


def stop_counting(plan: list[Any], **signal: Any) -> None:
    """Before migrations."""
    if plan:
        with transaction.atomic():
            _drop_triggers()


def start_counting(**signal: Any) -> None:
    """After migrations, and after a `migrate` that had none to apply."""
    on_sqlite = connection.vendor == "sqlite"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'count_update'"
            if on_sqlite
            else f"SELECT 1 FROM pg_trigger WHERE tgname = 'count_update' AND tgrelid = to_regclass('{_STATES}')"
        )
        if cursor.fetchone() or _COUNTS not in connection.introspection.table_names():
            return
        _drop_triggers()
        for event in _EVENTS:
            for statement in (_sqlite_trigger if on_sqlite else _postgres_trigger)(event):
                cursor.execute(statement)
        cursor.execute(f"DELETE FROM {_COUNTS}")
        cursor.execute(
            f"WITH shares (key, unread, read) AS (SELECT {_share('it', 1)} FROM {_STATES} it) "
            f"INSERT INTO {_COUNTS} ({'id, ' * on_sqlite}subscription_id, unread, read) "
            f"SELECT {'key, ' * on_sqlite}key, sum(unread), sum(read) FROM shares GROUP BY key"
        )


def _drop_triggers() -> None:
    with connection.cursor() as cursor:
        for event in _EVENTS:
            cursor.execute(
                f"DROP TRIGGER IF EXISTS count_{event}"
                if connection.vendor == "sqlite"
                else f"DROP FUNCTION IF EXISTS feeds_count_{event} CASCADE"
            )
