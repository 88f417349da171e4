"""Which tests use the database, which share a worker, and which go first."""

import pytest

# The fixtures, and the imports, that show that a test starts a browser or a server.
_LONG_FIXTURES = {"browser", "make_renderer"}
_LONG_IMPORTS = {"Instance", "browserless", "chromium_path"}


def _names(item):
    return vars(item.module).keys()


def _uses_database(item):
    """A test that asks for `postgres_url` is on PostgreSQL in any run."""
    in_process = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
    return (in_process or "Instance" in _names(item)) and "postgres_url" not in item.fixturenames


def _is_long(item):
    return bool(_LONG_FIXTURES & set(item.fixturenames) or _LONG_IMPORTS & _names(item))


def pytest_itemcollected(item):
    if _uses_database(item):
        item.add_marker("database")
    # A file's tests share what its fixtures start, so they go to one worker.
    if not item.get_closest_marker("xdist_group"):
        item.add_marker(pytest.mark.xdist_group(item.module.__name__))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Long files first, so that the short ones fill the end and the workers finish together."""
    long_files = {item.path for item in items if _is_long(item)}
    items.sort(key=lambda item: (item.path not in long_files, item.path))
