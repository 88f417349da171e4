"""A quicker way to empty the database after a test that commits."""

import pytest
from django.db import connection, transaction
from django.test import TransactionTestCase

# Filled by `migrate`, and changed by no test.
_KEPT = {"auth_permission", "django_content_type"}


def _delete_rows(test):
    """Django's own flush makes each table anew on PostgreSQL, and then builds every permission again."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in set(connection.introspection.django_table_names(only_existing=True)) - _KEPT:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")


@pytest.fixture(scope="session", autouse=True)
def quick_flush():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", _delete_rows)
        yield
