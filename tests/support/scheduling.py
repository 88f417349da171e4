"""Which tests use the database, which share a worker, and which go first."""

import pytest

# The fixtures, and the imports, that show that a test starts a browser or a server.
_LONG_FIXTURES = {"browser", "make_renderer"}
_LONG_IMPORTS = {"Instance", "chromium_path", "seaweed"}


def _names(item):
    return vars(item.module).keys()


def _uses_database(item):
    """A test that asks for `postgres_url` is on PostgreSQL in any run."""
    in_process = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
    return (in_process or "Instance" in _names(item)) and "postgres_url" not in item.fixturenames


def _uses_browserless(item):
    return "browserless" in {*item.fixturenames, *_names(item)}


def _is_long(item):
    return item.get_closest_marker("slow") or _LONG_FIXTURES & set(item.fixturenames) or _LONG_IMPORTS & _names(item)


def _group(item):
    """A group goes to one worker, and so shares what its fixtures start. Browserless is the dearest to start."""
    if _uses_browserless(item):
        return "browserless"
    runs_alone = item.path.parent.name == "end_to_end"
    return item.nodeid if runs_alone else item.module.__name__


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.xdist_group(_group(item)))
    if _uses_database(item):
        item.add_marker("database")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Long files first, so that the short ones fill the end and the workers finish together."""
    long_files = {item.path for item in items if _is_long(item)}
    items.sort(key=lambda item: (not _uses_browserless(item), item.path not in long_files, item.path))
