"""Quicker ways to make the tests' database, and to empty it after a test that commits."""

import shutil

import pytest
from django.db import connection, transaction
from django.test import TransactionTestCase

from tests.support.instance import migrated_database

# Filled by `migrate`, and changed by no test.
_KEPT = {"auth_permission", "django_content_type"}


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Has pytest-django take over a copy of a migrated file. It goes with the data folder."""
    if connection.vendor != "sqlite":
        return False
    shutil.copy(migrated_database(), connection.settings_dict["TEST"]["NAME"])
    return True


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
