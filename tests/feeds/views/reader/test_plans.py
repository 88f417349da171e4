"""SQLite has no statistics, so an index added for another purpose can lure a list into walking every entry."""

import re

import pytest
from django.db import connection

from tests.support.factories import add_entries

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's query plans")

COUNTS = {"state_unread_stories", "state_unread", "state_starred"}


def walked(client, url):
    """The indexes of states that the request walks. "" is the whole table."""
    queries = []

    def note(execute, sql, parameters, *rest):
        queries.append((sql, parameters))
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(note):
        assert client.get(url).status_code == 200
    with connection.cursor() as cursor:
        plans = " ".join(str(cursor.execute(f"EXPLAIN QUERY PLAN {sql}", values).fetchall()) for sql, values in queries)
    # The index of stories is only ever asked for one of them.
    return set(re.findall(r"INDEX (state_\w+)|SCAN feeds_entrystate\b", plans)) - {"state_by_story"}


@pytest.mark.parametrize(
    ("url", "indexes"),
    [
        ("/list", {"state_unread"}),
        ("/list?order=oldest", {"state_unread"}),
        ("/today/list", {"state_unread"}),
        ("/starred/list", {"state_starred"}),
        ("/all/list", {"state_by_user"}),
        ("/feed/{feed}/list", {"state_by_subscription"}),
        ("/sidebar", COUNTS),
        ("/all/pulse", COUNTS),
    ],
)
def test_each_list_and_count_walks_its_own_index(client, user, subscription, url, indexes):
    add_entries(subscription.feed, "One")
    user.states.update(starred=True)
    assert walked(client, url.format(feed=subscription.pk)) == indexes
