"""Writes for the polling path, where building model instances and compiling queries would cost more than all else."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import DateTimeField, Field, JSONField, Model

# Under the 32,766 parameters that SQLite takes in one statement.
_MAX_PARAMETERS = 30_000


def insert_rows(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Rows are keyed by attribute name (`feed_id`), and take the model's defaults. Returns their keys, ascending."""
    if not rows:
        return []
    db = connections[DEFAULT_DB_ALIAS]
    fields = _fields(model)
    given = list(rows[0])
    rest = [name for name, field in fields.items() if name not in rows[0] and not field.primary_key]
    defaults = [_adapted(db, fields[name], fields[name].get_default()) for name in rest]
    columns = ", ".join(f'"{name}"' for name in given + rest)
    placeholders = f"({', '.join(['%s'] * (len(given) + len(rest)))})"
    step = _MAX_PARAMETERS // len(fields)
    keys = []
    with db.cursor() as cursor:
        for start in range(0, len(rows), step):
            chunk = rows[start : start + step]
            by_column = [_all_adapted(db, fields[name], [row[name] for row in chunk]) for name in given]
            values = [value for row in zip(*by_column, strict=True) for value in (*row, *defaults)]
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {', '.join([placeholders] * len(chunk))} "
                f'RETURNING "{model._meta.pk.column}"',
                values,
            )
            keys += [key for (key,) in cursor.fetchall()]
    return sorted(keys)


def insert_instances(instances: Sequence[Model]) -> None:
    """Like `bulk_create`, which on SQLite writes a wide table only some twenty rows at a time."""
    if instances:
        model = type(instances[0])
        names = [name for name, field in _fields(model).items() if not field.primary_key]
        keys = insert_rows(model, [{name: getattr(instance, name) for name in names} for instance in instances])
        for instance, key in zip(instances, keys, strict=True):
            instance.pk, instance._state.adding, instance._state.db = key, False, DEFAULT_DB_ALIAS


def update_row(model: type[Model], where: Mapping[str, int], changes: Mapping[str, Any]) -> bool:
    """Whether any row matched."""
    db = connections[DEFAULT_DB_ALIAS]
    fields = _fields(model)
    assignments = ", ".join(f'"{name}" = %s' for name in changes)
    condition = " AND ".join(f'"{name}" = %s' for name in where)
    values = [_adapted(db, fields[name], value) for name, value in changes.items()]
    with db.cursor() as cursor:
        cursor.execute(f"UPDATE {model._meta.db_table} SET {assignments} WHERE {condition}", [*values, *where.values()])
        return bool(cursor.rowcount)


@cache
def _fields(model: type[Model]) -> dict[str, Field[Any, Any]]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _all_adapted(db: BaseDatabaseWrapper, field: Field[Any, Any], values: list[Any]) -> list[Any]:
    if isinstance(field, DateTimeField):
        adapted = {value: db.ops.adapt_datetimefield_value(value) for value in set(values)}
        return [adapted[value] for value in values]
    return [field.get_db_prep_save(value, db) for value in values] if isinstance(field, JSONField) else values


def _adapted(db: BaseDatabaseWrapper, field: Field[Any, Any], value: Any) -> Any:
    return _all_adapted(db, field, [value])[0]
