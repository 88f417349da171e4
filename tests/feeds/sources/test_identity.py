"""Which items are new. Each case is two or more polls of a real server."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from feeds.models import EntryState
from feeds.sources.identity import Identity, match
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import poll, titles

pytestmark = pytest.mark.django_db(transaction=True)


def post(number, **changes):
    fields = {
        "title": f"Post {number}",
        "link": f"http://example.org/{number}",
        "guid": f"id-{number}",
        "pubDate": f"{number + 1} Mar 2024 10:00:00 GMT",
        "description": f"Text {number}",
    }
    return {name: value for name, value in (fields | changes).items() if value}


@pytest.fixture
def polls(server):
    """Serve each document in turn, reading everything in between. Gives the feed, and the titles still unread."""
    feed = make_subscription(make_user(), server.url("/feed")).feed

    def run(*documents):
        for items in documents:
            EntryState.objects.update(read=True)
            server["/feed"] = rss(*items)
            assert poll(feed).problem == ""
        return feed, sorted(EntryState.objects.filter(read=False).values_list("entry__title", flat=True))

    return run


@pytest.mark.parametrize(
    "change",
    [
        lambda n: {"guid": f"new-{n}"},
        lambda n: {"link": f"https://example.org/{n}", "guid": f"https://example.org/{n}"},
        lambda n: {"link": f"http://example.org/{n}?utm_source=feed", "guid": None},
        lambda n: {"description": "Edited"},
        lambda n: {"title": f"Better title {n}"},
        lambda n: {"title": f"Better title {n}", "link": f"http://example.org/better-{n}", "description": "Edited"},
        lambda n: {"pubDate": "1 Apr 2024 10:00:00 GMT"},
        lambda n: {"link": f"http://example.org/fixed-{n}", "guid": f"fixed-{n}"},
    ],
    ids=["guid", "https", "tracking", "text", "title", "rewritten", "date", "address"],
)
def test_changed_items_are_the_same_entries_and_stay_read(polls, change):
    edited = [post(n, **change(n)) for n in range(3)]
    feed, unread = polls([post(n) for n in range(3)], edited)
    assert unread == []
    stored = {(entry.title, entry.url, entry.body.feed_html) for entry in feed.entries.all()}
    assert {(title, url) for title, url, _ in stored} == {(i["title"], i["link"].split("?")[0]) for i in edited}
    assert all(any(item["description"] in html for _, _, html in stored) for item in edited)


@pytest.mark.parametrize(
    "shared",
    [
        {"guid": "same"},
        {"guid": None, "link": "http://example.org/"},
        {"guid": "same", "link": "http://example.org/"},
        {"guid": None, "link": None},
        {"guid": None, "link": None, "pubDate": None},
        {"guid": None, "link": None, "pubDate": None, "title": "Status"},
    ],
)
def test_ten_items_that_share_an_identifier_stay_ten_and_the_eleventh_is_new(polls, shared):
    items = [post(n, **shared) for n in range(10, -1, -1)]
    feed, unread = polls(items[1:], items[:-1])
    assert (feed.entries.count(), unread) == (11, [items[0]["title"]])


def test_guids_that_are_positions_do_not_hide_a_new_post(polls):
    before = [post(n, guid=f"slot-{i}") for i, n in enumerate((2, 1, 0))]
    after = [post(n, guid=f"slot-{i}") for i, n in enumerate((3, 2, 1))]
    feed, unread = polls(before, after)
    assert (titles(feed), unread) == (["Post 3", "Post 2", "Post 1", "Post 0"], ["Post 3"])


@pytest.mark.parametrize("keeps_the_old", [True, False])
def test_a_repeated_status_under_a_new_guid_and_date_is_new(polls, keeps_the_old):
    first, second = (post(n, title="All good", description="OK", link="http://example.org/status") for n in (1, 2))
    feed, unread = polls([first], [second, first] if keeps_the_old else [second])
    assert (feed.entries.count(), unread) == (2, ["All good"])


def test_an_undated_items_address_can_be_corrected_but_a_post_that_returns_elsewhere_is_new(polls):
    first, moved, again = (post(1, pubDate=None, link=f"http://example.org/{at}", guid=at) for at in "abc")
    assert polls([first], [moved])[1] == []
    assert polls([post(2)], [again, post(2)])[1] == ["Post 1"]


def test_another_post_of_the_same_day_and_description_is_new(polls):
    old, new = (post(n, pubDate="2024-03-01", description="Read it on the site") for n in (1, 2))
    assert polls([old], [new])[1] == ["Post 2"]


def test_an_item_that_leaves_and_returns_is_not_new(polls):
    assert polls([post(1), post(0)], [post(1)], [post(1), post(0)])[1] == []


def test_an_item_listed_twice_is_stored_once(polls):
    assert polls([post(1), post(1), post(1, description="Other version")])[1] == ["Post 1"]


def test_an_item_dated_next_year_sorts_at_its_arrival(polls):
    feed, _ = polls([post(1, pubDate="1 Mar 2099 10:00:00 GMT")])
    entry = feed.entries.get()
    assert (entry.published.year, entry.date, entry.states.get().date) == (2099, entry.arrived, entry.arrived)


def test_undated_items_keep_the_feeds_order(polls):
    feed, _ = polls([post(n, pubDate=None) for n in (5, 9, 1)])
    assert titles(feed) == ["Post 5", "Post 9", "Post 1"]


identities = st.lists(st.builds(Identity, *[st.integers(0, 3)] * 5), max_size=12)


def stored_after(items):
    return {position + 1: items[position] for position in match(items, {}, ())}


@given(identities, st.randoms(use_true_random=False))
def test_the_same_items_in_any_order_add_nothing(items, rng: random.Random):
    stored = stored_after(items)
    again = list(stored.values())
    rng.shuffle(again)
    assert {position: stored[key] for position, key in match(again, stored, ()).items()} == dict(enumerate(again))


@given(identities, identities)
def test_no_entry_is_given_to_two_items_or_taken_from_one_that_is_present(before, after):
    stored = stored_after(before)
    present = set(list(stored)[::2])
    taken = [key for key in match(after, stored, present).values() if key]
    assert len(taken) == len(set(taken)) and present.isdisjoint(taken)
