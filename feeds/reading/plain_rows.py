"""For busy queries, where the ORM's handling of a thousand values costs as much as finding the rows."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL


def plain_rows(values: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """The rows of a `values_list` of numbers, text and flags, as the database gives them."""
    with connection.cursor() as cursor:
        cursor.execute(*values.query.sql_with_params())
        return list(cursor.fetchall())


def written_out(keys: Iterable[int]) -> RawSQL:
    """For `__in`. Django takes longer to prepare a parameter for each than the database takes to find the rows."""
    return RawSQL(", ".join(f"{key:d}" for key in keys) or "NULL", ())
