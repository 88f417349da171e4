"""The database's rows, out to JSON and back, by the models as they stood at some set of migrations."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import AutoField, BinaryField, DateTimeField, Field, Model

# These say who is doing what at this moment, or are rebuilt from the rest.
_LEFT_OUT = (
    "django_q_",
    "feeds_lease",
    "feeds_workergroup",
    "feeds_searchdocument",
    "feeds_embedding",
    "feeds_entrycount",
)
_ROWS_AT_ONCE = 500

Table = type[Model]


def tables_of(apps: Apps) -> dict[str, Table]:
    tables = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    return {name: table for name, table in tables.items() if not name.startswith(_LEFT_OUT)}


def columns_of(table: Table) -> list[str]:
    return [field.attname for field in table._meta.concrete_fields if field.attname != "lease_id"]


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query inside sees the same state, and holds up no writer. `atomic` would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ROLLBACK")


def dump(table: Table) -> Iterator[bytes]:
    for row in table._base_manager.values_list(*columns_of(table)).order_by("pk").iterator(_ROWS_AT_ONCE):
        yield json.dumps(row, default=_as_text).encode() + b"\n"


def load(table: Table, columns: list[str], lines: Iterable[bytes]) -> None:
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[name] for name in columns]
    names = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    statement = f"INSERT INTO {table._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    rows = (list(map(_stored, fields, json.loads(line), strict=True)) for line in lines)
    with connection.cursor() as cursor:
        while chunk := list(islice(rows, _ROWS_AT_ONCE)):
            cursor.executemany(statement, chunk)


def last_id(table: Table) -> int:
    """The highest that was ever handed out. It may have been deleted since, and sync clients may still know it."""
    if not isinstance(table._meta.pk, AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _key_of(table))
        return int((cursor.fetchone() or [0])[0] or 0)


def set_last_id(table: Table, value: int) -> None:
    if not value:
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table._meta.db_table, value])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_key_of(table), value])


def _key_of(table: Table) -> list[str]:
    return [table._meta.db_table, str(table._meta.pk.column)]


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _stored(field: Field[Any, Any], value: Any) -> Any:
    if value is not None and isinstance(field, DateTimeField):
        value = datetime.fromisoformat(value)
    elif value is not None and isinstance(field, BinaryField):
        value = base64.b64decode(value)
    return field.get_db_prep_save(value, connection)
