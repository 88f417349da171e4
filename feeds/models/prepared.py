"""Queries that are built once. On a busy path, building a query costs more than running it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.sql.compiler import SQLCompiler


@dataclass(frozen=True)
class _Slot:
    name: str


def slot(name: str) -> Any:
    """In place of the number, text or time that is given under this name."""
    return RawSQL("%s", [_Slot(name)])


def slots(name: str) -> Any:
    """For `__in`, in place of the numbers that are given under this name."""
    return RawSQL(f"/* {name} */", ())


def listed(numbers: Iterable[int]) -> str:
    """For `IN (…)`. Django takes longer to prepare a parameter for each than the database takes to find the rows."""
    return ", ".join([f"{number:d}" for number in numbers]) or "NULL"


def written_out(numbers: Iterable[int]) -> RawSQL:
    """The same for `__in`."""
    return RawSQL(listed(numbers), ())


class Prepared:
    """Decorates a function that returns a `values_list` with slots in it. Calling the result gives its rows."""

    def __init__(self, build: Callable[[], QuerySet[Any, Any]], *, plain: bool = False) -> None:
        """`plain` rows hold only numbers, text and flags, and are left as the database gives them."""
        self._build, self._plain = build, plain

    @cached_property
    def _compiled(self) -> tuple[SQLCompiler, str, Any, Any]:
        compiler = self._build().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return compiler, sql, parameters, compiler.get_converters([column[0] for column in compiler.select])

    def __call__(self, **values: Any) -> list[Any]:
        compiler, sql, parameters, converters = self._compiled
        db = connections[DEFAULT_DB_ALIAS]
        for name, value in values.items():
            if isinstance(value, datetime):
                values[name] = db.ops.adapt_datetimefield_value(value)
            elif not isinstance(value, int | str):
                sql = sql.replace(f"/* {name} */", listed(value))
        with db.cursor() as cursor:
            cursor.execute(sql, [values[it.name] if isinstance(it, _Slot) else it for it in parameters])
            rows = cursor.fetchall()
        return list(compiler.apply_converters(rows, converters) if converters and not self._plain else rows)
