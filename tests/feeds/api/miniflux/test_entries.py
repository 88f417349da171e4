from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from feeds.api.miniflux.entries import reading_time
from feeds.reading.folders import ensure_folder
from scrapers.items import Enclosure
from tests.support.factories import add_entries, make_item, make_subscription


def day(number):
    return datetime(2024, 1, number, tzinfo=UTC)


SECOND_DAY = int(day(2).timestamp())


@pytest.fixture
def ids(api, user):
    """Ids rise from Cherry, which is the newest, to Banana. Apple is read, and Banana is starred."""
    fruit, trees = make_subscription(user), make_subscription(user)
    fruit.folders.add(folder := ensure_folder(user, ("Fruit",)))
    [cherry] = add_entries(trees.feed, make_item("Cherry", published=day(3), author="Ann"))
    banana, apple = add_entries(
        fruit.feed,
        make_item("Banana", published=day(2), author="Bo", content="<p>Yellow</p>"),
        make_item("Apple", published=day(1), author="Cy"),
    )
    api("PUT", "/entries", {"entry_ids": [apple.pk], "status": "read"}, 204)
    api("PUT", f"/entries/{banana.pk}/star", status=204)
    return {"feed": fruit.pk, "trees": trees.pk, "category": folder.pk, "apple": apple.pk, "cherry": cherry.pk}


def test_filters_and_orders_select_as_minifluxs_do(api, ids):
    expected = {
        "": "ABC",
        "direction=desc": "CBA",
        "status=unread": "BC",
        "status=read": "A",
        "status=read&status=unread": "ABC",
        "starred=true": "B",
        "starred=0": "AC",
        "status=&starred=&limit=-1&offset=x&category_id=0&order=&direction=&globally_visible=true": "ABC",
        "order=id": "CAB",
        "order=created_at&direction=desc": "BAC",
        "order=author": "CBA",
        "order=title&direction=desc": "CBA",
        "order=status": "CBA",
        "order=changed_at": "CAB",
        "order=category_title": "ABC",
        "order=category_id&direction=desc": "CBA",
        "search=yellow": "B",
        "search=yellow&status=read": "",
        "feed_id={feed}": "AB",
        "category_id={category}": "AB",
        "category_id={category}&feed_id={trees}": "",
        "category_id=2147483647": "C",
        f"before={SECOND_DAY}": "A",
        f"published_after={SECOND_DAY}": "C",
        f"published_before={10**30}": "ABC",
        "after_entry_id={apple}": "B",
        "before_entry_id={apple}": "C",
    }
    assert {query: "".join(title[0] for title in api.titles(query.format(**ids))) for query in expected} == expected


def test_the_total_is_that_of_all_pages(api, ids):
    for query, count in (("limit=1", 1), ("limit=2&offset=2", 1), ("offset=3", 0), (f"offset={2**63 - 1}", 0)):
        page = api.get(f"/entries?{query}")
        assert (page["total"], len(page["entries"])) == (3, count)
    assert api.get("/entries/ids?status=unread&offset=1") == {"total": 2, "entry_ids": [ids["cherry"]]}


def test_a_bad_filter_is_named(api):
    assert api.refusal("GET", "/entries?limit=1001") == "limit value should be <= 1000"
    assert api.refusal("GET", "/entries?status=removed").startswith("invalid entry status")
    assert api.refusal("GET", "/entries?order=size").startswith("invalid entry order")
    assert api.refusal("GET", "/entries?search=%00").startswith("invalid search")
    assert api.refusal("GET", f"/entries/{10**30}") == "invalid entry ID"


@pytest.mark.parametrize("change", [{"status": "unread"}, {"starred": True}])
def test_an_app_that_asks_what_has_changed_gets_new_marks_and_arrivals_with_old_dates(api, user, ids, change):
    user.states.update(changed_at=timezone.now() - timedelta(hours=1))
    since = f"changed_after={int(timezone.now().timestamp()) - 60}"
    assert api.titles(since) == []
    api("PUT", "/entries", {"entry_ids": [ids["apple"]], **change}, 204)
    add_entries(user.subscriptions.first().feed, make_item("Late", published=day(4)))
    assert api.titles(since) == ["Apple", "Late"]


def test_each_mark_all_reaches_its_own_entries(api, user, ids):
    api("PUT", f"/categories/{ids['category']}/mark-all-as-read", status=204)
    assert api.get("/feeds/counters") == {"reads": {str(ids["feed"]): 2}, "unreads": {str(ids["trees"]): 1}}
    api("PUT", "/entries", {"entry_ids": [ids["apple"]], "status": "unread"}, 204)
    api("PUT", f"/feeds/{ids['trees']}/mark-all-as-read", status=204)
    assert api.titles("status=unread") == ["Apple"]
    api("PUT", f"/users/{user.pk}/mark-all-as-read", status=204)
    assert api.titles("status=unread") == []


def test_more_ids_can_be_marked_at_once_than_a_statement_takes(api, ids):
    api("PUT", "/entries", {"entry_ids": [*range(10**6, 10**6 + 40_000), ids["cherry"]], "status": "read"}, 204)
    assert api.titles("status=unread") == ["Banana"]


def test_flushing_the_history_spares_what_is_unread_or_starred(api, ids):
    api("PUT", f"/feeds/{ids['feed']}/mark-all-as-read", status=204)
    api("DELETE", "/flush-history", status=202)
    assert api.titles() == ["Banana", "Cherry"]


def test_an_edited_entry_is_sanitised_and_found_by_its_new_words(api, ids):
    changes = {"title": "Pear", "content": "<p>Green<script>alert(1)</script></p>"}
    edited = api("PUT", f"/entries/{ids['apple']}", changes, 201)
    assert (edited["id"], edited["content"]) == (ids["apple"], "<p>Green</p>")
    assert api.titles("search=green") == ["Pear"]


def test_an_entry_is_imported_once_with_its_marks_and_tags(api, ids):
    entry = {"url": "https://example.org/old", "title": "Old", "starred": True, "tags": ["Kept"], "published_at": 86400}
    made = api("POST", f"/feeds/{ids['feed']}/entries/import", entry, 201)
    assert api("POST", f"/feeds/{ids['feed']}/entries/import", entry) == made
    [got] = api.get("/entries?tags=kept")["entries"]
    assert (got["status"], got["starred"], got["published_at"]) == ("read", True, "1970-01-02T00:00:00Z")
    assert "https://" in api.refusal("POST", f"/feeds/{ids['feed']}/entries/import", {"url": "javascript:alert(1)"})


def test_each_enclosure_has_an_id_and_keeps_its_position(api, user):
    sounds = tuple(Enclosure(f"https://example.org/{name}.mp3", "audio/mpeg", 12) for name in "ab")
    [entry] = add_entries(make_subscription(user).feed, make_item(enclosures=sounds))
    second = api.get(f"/entries/{entry.pk}")["enclosures"][1]
    api("PUT", f"/enclosures/{second['id']}", {"media_progression": 42}, 204)
    assert api.get(f"/enclosures/{second['id']}") == {**second, "url": sounds[1].url, "media_progression": 42}
    api("GET", f"/enclosures/{second['id'] + 1}", status=404)


def test_the_queries_do_not_grow_with_the_page(api, user):
    def queries():
        with CaptureQueriesContext(connection) as made:
            api.get("/entries")
        return len(made)

    counts = []
    for _ in range(2):
        for _ in range(5):
            add_entries(make_subscription(user).feed, "One", "Two")
        counts.append(min(queries(), queries()))
    assert counts[0] == counts[1]


def test_reading_time_counts_words_with_and_without_spaces():
    assert [reading_time(html) for html in ("", "word " * 2300, "字" * 4600)] == [1, 10, 10]


@pytest.mark.parametrize("narrowing", ["", "&status=unread", "&offset=7", "&offset=500"])
def test_a_search_with_many_matches_gives_the_same_page_as_one_with_few(api, user, monkeypatch, narrowing):
    items = [make_item(f"{'Red' if at % 3 else 'Blue'} {at}", published=day(1 + at % 9)) for at in range(60)]
    add_entries(make_subscription(user).feed, *items)
    user.states.filter(entry__title__endswith="1").update(read=True)
    path = f"/entries?search=red&direction=desc&limit=10{narrowing}"
    expected = api.get(path)
    monkeypatch.setattr("feeds.api.miniflux.selection._FEW", 5)
    assert api.get(path) == expected and expected["total"] > 30
