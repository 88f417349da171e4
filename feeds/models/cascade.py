"""Deleting many rows without loading them."""

from typing import Any

from django.db.models import CASCADE, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete


def delete_unloaded(rows: QuerySet[Any]) -> None:
    """Like `rows.delete()`, which builds an object for each row that others depend on. No signals are sent.

    Call it in a transaction, on rows that are chosen by their own columns. Any relation to them that does not
    cascade is left for the database to refuse.
    """
    relations: Any = get_candidate_relations_to_delete(rows.model._meta)
    for relation in relations:
        if relation.on_delete is CASCADE:
            delete_unloaded(relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows}))
    rows._raw_delete(rows.db)
