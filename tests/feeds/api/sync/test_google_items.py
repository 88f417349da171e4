from datetime import UTC, datetime
from urllib.parse import quote

import feedparser
import pytest
from django.test import Client

from feeds.models import EntryBody
from feeds.reading.folders import ensure_folder
from scrapers.items import Enclosure
from tests.support.factories import PASSWORD, add_entries, make_item, make_subscription
from tests.support.sync import ALL, FORM, KEPT_UNREAD, READ, STARRED

LONG = "tag:google.com,2005:reader/item/"


def test_signing_in_takes_a_token_and_never_the_password(google):
    http = Client(enforce_csrf_checks=True)
    reply = http.post("/accounts/ClientLogin", {"Email": "reader", "Passwd": google.token})
    assert dict(line.split("=") for line in reply.text.splitlines()) == dict.fromkeys(
        ["SID", "LSID", "Auth"], google.token
    )
    assert http.get("/accounts/ClientLogin", {"Email": "reader", "Passwd": google.token, "output": "json"}).json()[
        "Auth"
    ]
    assert http.post("/accounts/ClientLogin", {"Email": "reader", "Passwd": PASSWORD}).status_code == 401
    assert google.get("user-info").json()["userName"] == "reader"


def test_a_bad_token_is_named_in_the_headers_that_clients_look_for(user, client):
    client.force_login(user)
    reply = client.get("/reader/api/0/tag/list", headers={"Authorization": "GoogleLogin auth=wrong"})
    assert (reply.status_code, reply["X-Reader-Google-Bad-Token"], reply["Google-Bad-Token"]) == (401, "true", "true")


def test_the_write_token_is_enough_alone_and_may_be_anything_beside_the_header(google, ids):
    written = google.get("token").text
    assert len(written) == 57
    assert Client().post("/reader/api/0/edit-tag", {"i": ids[0], "a": READ, "T": written + "\n"}).text == "OK"
    google.change("edit-tag", i=ids[1], a=READ, T="")
    google.change("edit-tag", i=ids[2], a=READ, T="x")
    assert google.ids(xt=READ) == []


def test_an_item_has_every_field_that_clients_need(google, user, subscription):
    subscription.folders.add(ensure_folder(user, ("Coast",)))
    url, html = "https://example.org/a?x=1&y=2", '<p><img src="https://example.org/a.png"></p>'
    sound, date = Enclosure("https://example.org/a.mp3", "audio/mpeg", 7), datetime(2020, 1, 1, tzinfo=UTC)
    item = make_item("Tides", url=url, content=html, author="Ada", published=date, enclosures=(sound,))
    [entry] = add_entries(subscription.feed, item)
    assert google.items([entry.pk]) == [
        {
            "id": f"{LONG}{entry.pk:016x}",
            "title": "Tides",
            "author": "Ada",
            "published": 1577836800,
            "updated": 1577836800,
            "timestampUsec": "1577836800000000",
            "crawlTimeMsec": str(int(entry.arrived.timestamp() * 1000)),
            "canonical": [{"href": url}],
            "alternate": [{"href": url, "type": "text/html"}],
            "summary": {"direction": "ltr", "content": html},
            "categories": [ALL, "user/-/label/Coast"],
            "origin": {
                "streamId": f"feed/{subscription.pk}",
                "title": "Harbour news",
                "htmlUrl": "https://example.org/",
            },
            "enclosure": [{"href": sound.url, "url": sound.url, "type": "audio/mpeg", "length": 7}],
        }
    ]


@pytest.mark.parametrize("wanted, text", [(True, "Whole"), (False, "Teaser")])
def test_the_full_text_is_sent_where_the_subscription_wants_it(google, user, wanted, text):
    [entry] = add_entries(make_subscription(user).feed, make_item(content="Teaser"))
    user.subscriptions.update(full_text=wanted)
    EntryBody.objects.update(full_html="Whole")
    assert google.items([entry.pk])[0]["summary"]["content"] == text


@pytest.mark.parametrize("form", [LONG + "{:016x}", LONG + "{:x}", "{:016x}", "{:d}"])
def test_an_id_is_understood_in_each_form(google, subscription, form):
    newest = add_entries(subscription.feed, *map(str, range(20)))[0]
    assert [item["title"] for item in google.items([form.format(newest.pk)])] == ["0"]


def test_ids_that_no_longer_exist_give_an_empty_list(google, ids):
    assert google.items([ids[-1] + 1, 2**70, "f" * 16, -1]) == []


def test_marks_go_both_ways_and_narrow_the_lists(google, user, ids):
    first, second, third = ids
    google.change("edit-tag", i=[first, second], a=[READ, f"user/{user.pk}/state/com.google/starred"], r=KEPT_UNREAD)
    assert google.ids(READ) == google.ids(it=READ) == google.ids(STARRED) == [second, first]
    google.change("edit-tag", i=first, a=[KEPT_UNREAD, "user/-/state/com.google/tracking-kept-unread"], r=READ)
    google.change("edit-tag", i=second, r=STARRED)
    assert google.ids(xt=READ) == google.ids(KEPT_UNREAD) == [third, first]
    assert [item["categories"] for item in google.items(ids)] == [[ALL, STARRED], [ALL, READ], [ALL]]


def test_more_than_a_thousand_ids_are_edited_at_once(google, ids):
    google.change("edit-tag", i=[f"{LONG}{key:016x}" for key in range(ids[0], ids[0] + 1500)], a=READ, T="x")
    assert google.ids(xt=READ) == []


def test_parameters_are_read_from_the_query_and_the_body_together(google, ids):
    assert google.http.post(f"/reader/api/0/edit-tag?a={READ}&i={ids[0]}", f"i={ids[1]}", FORM).text == "OK"
    assert google.ids(xt=READ) == ids[2:]


@pytest.mark.parametrize("order", ["n", "o"])
def test_paging_misses_nothing_while_entries_are_marked(google, ids, order):
    seen, cursor = [], ""
    while cursor is not None:
        page = google.get("stream/items/ids", s=ALL, xt=READ, n=1, r=order, c=cursor).json()
        seen += [int(ref["id"]) for ref in page["itemRefs"]]
        google.change("edit-tag", i=seen, a=READ)
        cursor = page.get("continuation")
    assert seen == (ids if order == "o" else ids[::-1])


def test_a_stream_is_one_feed_or_one_folder_whatever_its_name(google, user, subscription, ids):
    other = make_subscription(user)
    [entry] = add_entries(other.feed, "Other")
    subscription.folders.add(ensure_folder(user, ("C",)))
    other.folders.add(ensure_folder(user, ("C/C++ news",)))
    assert google.ids(f"feed/{other.pk}", xt=READ) == google.ids(f"feed/{other.feed.url}") == [entry.pk]
    assert google.ids(xt=f"feed/{subscription.pk}") == google.ids("user/-/label/C/C++ news") == [entry.pk]
    for spelling in (quote("user/-/label/C/C++ news", safe=""), "user/-/label/C/C%2B%2B+news"):
        assert [item["title"] for item in google.get(f"stream/contents/{spelling}").json()["items"]] == ["Other"]
    assert len(google.get("stream/contents").json()["items"]) == 4


@pytest.mark.parametrize("stream", ["feed/999", "user/-/label/None", "user/-/state/com.google/none", "nonsense"])
def test_an_unknown_stream_is_an_error_rather_than_everything(google, ids, stream):
    assert google.get("stream/items/ids", s=stream).status_code in (400, 404)
    assert google.post("mark-all-as-read", s=stream).status_code in (400, 404)
    assert len(google.ids(xt=READ)) == 3


def test_labels_share_their_names_with_folders(google, user, ids):
    other = make_subscription(user)
    other.folders.add(ensure_folder(user, ("Later",)))
    [filed] = add_entries(other.feed, "Filed")
    google.change("edit-tag", i=[ids[0], ids[1], filed.pk], a="user/-/label/Later")
    google.change("edit-tag", i=ids[1], r="user/-/label/Later")
    assert google.ids("user/-/label/Later") == [filed.pk, ids[0]]
    assert google.items([ids[0]])[0]["categories"] == [ALL, "user/-/label/Later"]
    counts = {row["id"]: row["count"] for row in google.get("unread-count").json()["unreadcounts"]}
    assert (counts[ALL], counts["user/-/label/Later"], counts[f"feed/{other.pk}"]) == (4, 2, 1)
    google.change("mark-all-as-read", s="user/-/label/Later")
    assert google.ids(xt=READ) == [ids[2], ids[1]]


def test_atom_has_long_ids_and_says_what_is_read(google, subscription, ids):
    google.change("edit-tag", i=ids[2], a=READ)
    feed = feedparser.parse(google.http.get(f"/reader/atom/feed%2F{subscription.pk}?n=2").content)
    assert (feed.bozo, feed.feed.title) == (False, "Harbour news")
    assert [(entry.id, entry.tags[-1].label) for entry in feed.entries] == [
        (f"{LONG}{ids[2]:016x}", "read"),
        (f"{LONG}{ids[1]:016x}", "fresh"),
    ]
