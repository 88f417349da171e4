"""An index added for another purpose can lure a list into walking every entry."""

import re

import pytest
from django.db import connection

from feeds.api.tokens import create_token
from tests.support.factories import add_entries

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's query plans")

COUNTS = {"state_unread_stories", "state_unread", "state_starred_by_arrival"}


def walked(client, url, **headers):
    """The indexes of states that the request walks. "" is the whole table."""
    queries = []

    def note(execute, sql, parameters, *rest):
        queries.append((sql, parameters))
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(note):
        assert client.get(url, headers=headers).status_code == 200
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
        ("/filters/hidden/", {"state_hidden"}),
        ("/sidebar", COUNTS),
        ("/all/pulse", COUNTS),
    ],
)
def test_each_list_and_count_walks_its_own_index(client, user, subscription, url, indexes):
    add_entries(subscription.feed, "One")
    user.states.update(starred=True)
    assert walked(client, url.format(feed=subscription.pk)) == indexes


@pytest.mark.parametrize(
    ("url", "indexes"),
    [
        ("/v1/entries?status=unread", {"state_unread_stories"}),
        ("/v1/entries?starred=1", {"state_starred", "state_starred_by_arrival"}),
        ("/v1/entries?changed_after=1", {"state_by_change"}),
        ("/v1/feeds/counters", set()),
        ("/reader/api/0/stream/items/ids?s=user/-/state/com.google/starred", {"state_starred_by_arrival"}),
    ],
)
def test_what_apps_ask_at_every_sync_walks_only_narrow_indexes(client, user, subscription, url, indexes):
    add_entries(subscription.feed, "One")
    user.states.update(starred=True)
    token = create_token(user, "App")
    used = walked(client, url, **{"X-Auth-Token": token, "Authorization": f"GoogleLogin auth={token}"})
    assert used <= indexes | {"state_unread"}


def test_the_planner_is_told_of_every_index_of_states(db):
    with connection.cursor() as cursor:
        indexes = cursor.execute("SELECT name FROM pragma_index_list('feeds_entrystate')").fetchall()
        assert sorted(cursor.execute("SELECT idx FROM sqlite_stat1").fetchall()) == sorted(indexes)
