from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from feeds.models import Feed, SavedSearch
from feeds.reading.folders import ensure_folder
from feeds.reading.marks import label_named, mark_read
from scrapers.markup.tree import parse_html
from tests.support.factories import add_entries, make_item, make_subscription, make_user

HOSTILE = '"><script>alert(1)</script>{0}%s'


def get(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return parse_html(response.text)


def titles(page):
    return [title.text_content() for title in page.cssselect(".row .title")]


def parameters(page):
    return page.xpath("string(//@data-parameters)")


def furnish(user, name, entries):
    """A feed in a folder, with labelled and starred entries, and a saved search."""
    subscription = make_subscription(user, title=name)
    subscription.folders.add(ensure_folder(user, ("Top", name)))
    made = add_entries(subscription.feed, *(make_item(f"{name} post", author=name) for _ in range(entries)))
    label_named(user, name).states.set(subscription.states.all())
    subscription.states.update(starred=True)
    SavedSearch.objects.create(user=user, name=name, query=name)
    return subscription, made[0]


def test_the_number_of_queries_does_not_grow_with_the_list(client, user):
    subscription, entry = furnish(user, "First", 1)
    top, label = ensure_folder(user, ("Top",)), user.labels.get()
    lists = ["/", "/today/", "/starred/", f"/feed/{subscription.pk}/", f"/folder/{top.pk}/", f"/label/{label.pk}/"]

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            assert client.get(url).status_code == 200
        return len(made)

    urls = [*lists, f"/all/?entry={entry.pk}", "/pulse", "/search/?q=post"]
    few = [queries(url) for url in urls]
    for number in range(8):
        furnish(user, f"More {number}", 8)
    assert [queries(url) for url in urls] == few


def test_one_user_never_sees_or_changes_what_is_anothers(client, user, subscription):
    other = make_user("other")
    theirs, entry = furnish(other, "Secret", 2)
    folder, label, search = theirs.folders.get(), other.labels.get(), other.saved_searches.get()
    for url in ("/", "/all/", "/today/", "/starred/", "/sidebar", "/search/?q=post", f"/?entry={entry.pk}"):
        assert "Secret" not in client.get(url).text
    lists = (f"/feed/{theirs.pk}/", f"/folder/{folder.pk}/", f"/label/{label.pk}/")
    reads = [base + part for base in lists for part in ("", "list", "rows", "pulse")]
    reads += [f"/entry/{entry.pk}/{part}" for part in ("", "awaited", "labels")]
    assert {client.get(url).status_code for url in reads} == {404}
    writes = [base + part for base in lists for part in ("mark-read", "fetch")]
    writes += [f"/entry/{entry.pk}/text", f"/entry/{entry.pk}/labels", f"/folder/{folder.pk}/collapse"]
    writes += [f"/search/{search.pk}/forget"]
    assert {client.post(url, {"name": "x"}).status_code for url in writes} == {404}
    (own,) = add_entries(subscription.feed, "Own")
    assert client.post(f"/entry/{own.pk}/labels", {"label": label.pk, "on": 1}).status_code == 404
    client.post("/marks", {"read": entry.pk, "unstar": entry.pk})
    assert client.post(f"/entry/{entry.pk}/played", {"seconds": 5}).status_code == 404
    client.post("/mark-read")
    assert set(other.states.values_list("read", "starred", "played_seconds")) == {(False, True, 0)}


def test_marks_on_a_shared_feed_are_each_users_own(client, user, subscription):
    other = make_subscription(make_user("other"), subscription.feed.url)
    (entry,) = add_entries(subscription.feed, "Shared")
    client.post("/marks", {"read": entry.pk, "star": entry.pk})
    assert list(user.states.values_list("read", "starred")) == [(True, True)]
    assert list(other.states.values_list("read", "starred")) == [(False, False)]


def test_names_and_titles_stay_text(client, user):
    subscription, entry = furnish(user, HOSTILE, 1)
    for url in (f"/feed/{subscription.pk}/?entry={entry.pk}&x={HOSTILE}", "/search/?q=post", f"/search/?q={HOSTILE}"):
        page = get(client, url)
        assert not page.xpath("//body//script")
        assert page.cssselect("#sidebar .tree li:not(.folder) bdi")[0].text == HOSTILE


def test_mark_all_read_spares_what_arrived_since_even_if_backdated(client, user, subscription):
    add_entries(subscription.feed, "Listed")
    listed = parameters(get(client, "/"))
    add_entries(subscription.feed, make_item("Backdated", published=timezone.now() - timedelta(days=400)))
    assert client.get(f"/pulse?{listed}").json()["arrived"] == "1 new entry"
    undo = client.post(f"/mark-read?{listed}").json()["undo"]
    assert titles(get(client, "/")) == ["Backdated"]
    client.post("/marks/undo", {"at": undo})
    assert titles(get(client, "/")) == ["Listed", "Backdated"]


def test_older_than_and_a_search_mark_only_what_they_cover(client, subscription):
    old = make_item("Old", published=timezone.now() - timedelta(days=8))
    add_entries(subscription.feed, "Apples", "Pears", old)
    client.post("/mark-read", {"days": 7})
    client.post("/search/mark-read?q=pears")
    assert titles(get(client, "/")) == ["Apples"]


def test_a_feed_with_nothing_unread_shows_what_was_read(client, user, subscription):
    read, _ = add_entries(subscription.feed, "Read", "Unread")
    mark_read(user.states.filter(entry=read))
    assert titles(get(client, f"/feed/{subscription.pk}/")) == ["Unread"]
    mark_read(user.states.all())
    assert titles(get(client, f"/feed/{subscription.pk}/")) == ["Read", "Unread"]


def test_a_troubled_feed_is_marked_and_gives_the_cause(client, subscription):
    assert "not been fetched yet" in get(client, f"/feed/{subscription.pk}/").xpath("string(//*[@id='notice'])")
    Feed.objects.update(state=Feed.State.FAILING, problem="The site answered 500.")
    page = get(client, f"/feed/{subscription.pk}/")
    assert "The site answered 500." in page.xpath("string(//*[@id='notice'])")
    assert page.cssselect("#sidebar .mark-warning")


def test_a_bad_search_is_explained_and_is_not_saved(client, user):
    assert "cannot be run" in get(client, "/search/?q=after:soon").text_content()
    client.post("/search/save", {"q": "after:soon"})
    assert not user.saved_searches.exists()


@pytest.mark.parametrize("url", ["/rows?cursor=x", "/rows?cursor=99999999999999999999999_1", "/?upto=-1", "/?entry=²"])
def test_a_malformed_address_is_a_bad_request(client, user, url):
    assert client.get(url).status_code == 400


@pytest.mark.parametrize(
    ("url", "fields"),
    [
        ("/marks", {"read": "9" * 30}),
        ("/marks/undo", {"at": "x"}),
        ("/mark-read", {"days": "x"}),
        ("/preferences/one", {"name": "is_staff", "value": "true"}),
    ],
)
def test_a_malformed_change_is_a_bad_request(client, user, url, fields):
    assert client.post(url, fields).status_code == 400


def test_an_id_too_large_for_the_database_names_nothing(client, user):
    huge = "9" * 30
    urls = [f"/feed/{huge}/", f"/icon/{huge}", f"/entry/{huge}/", f"/entry/{huge}/awaited"]
    assert {client.get(url).status_code for url in urls} == {404}
    assert client.post(f"/entry/{huge}/played", {"seconds": 1}).status_code == 404
    assert client.get(f"/rows?cursor=1_{huge}").status_code == 400


def test_the_manifest_needs_no_login_and_its_icons_exist(client, db):
    icons = client.get("/app.webmanifest").json()["icons"]
    assert {client.get(icon["src"])["Content-Type"] for icon in icons} == {"image/png"}
