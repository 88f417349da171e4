"""Queries that are built once. A sync is hundreds of requests, and building a query costs more than running it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.sql.compiler import SQLCompiler

_IDS = "/* ids */"
# For `__in`, in place of the list of numbers that is given as `ids`.
IDS: Any = RawSQL(_IDS, ())


@dataclass(frozen=True)
class _Slot:
    name: str


def slot(name: str) -> Any:
    """In place of the number, text or time that is given under this name."""
    return RawSQL("%s", [_Slot(name)])


class Prepared:
    """Decorates a function that returns a `values_list` with slots in it. Calling the result gives its rows."""

    def __init__(self, build: Callable[[], QuerySet[Any, Any]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> tuple[SQLCompiler, str, Any, Any]:
        compiler = self._build().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return compiler, sql, parameters, compiler.get_converters([column[0] for column in compiler.select])

    def __call__(self, **values: Any) -> list[Any]:
        compiler, sql, parameters, converters = self._compiled
        if "ids" in values:
            sql = sql.replace(_IDS, ", ".join(f"{key:d}" for key in values["ids"]) or "NULL")
        with connection.cursor() as cursor:
            cursor.execute(sql, [_adapted(values[it.name]) if isinstance(it, _Slot) else it for it in parameters])
            rows = cursor.fetchall()
        return list(compiler.apply_converters(rows, converters) if converters else rows)


def _adapted(value: object) -> Any:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
