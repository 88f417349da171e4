"""What holds for all endpoints: they need a token, keep users apart, survive nonsense, and make few queries."""

from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from feeds.api.google.urls import api
from feeds.api.parameters import MAX_FIELDS
from feeds.models import EntryState, Feed, Folder, Icon, Label, Subscription
from feeds.reading import marks
from feeds.reading.folders import Membership, ensure_folder
from feeds.reading.published import publish
from feeds.reading.timeline import Labelling
from tests.support.factories import add_entries, make_item, make_subscription, make_user
from tests.support.sync import ALL, FORM, READ, STARRED, fever_id

ENDPOINTS = sorted({str(route.pattern).strip("^$?/").partition("/<")[0] for route in api})
SELECTORS = "groups&feeds&favicons&items&links&unread_item_ids&saved_item_ids"


def furnish(user, word):
    """A feed with an icon, in a folder, with a starred and labelled entry."""
    icon = Icon.objects.create(url_hash=Icon.objects.count(), media_type=f"image/{word}")
    subscription = make_subscription(user, f"https://{word}.example/feed", title=word, icon=icon)
    subscription.folders.add(ensure_folder(user, (f"{word} folder",)))
    [entry] = add_entries(subscription.feed, make_item(word, content=word))
    states = EntryState.objects.filter(entry=entry)
    marks.star(states)
    marks.label(states, marks.label_named(user, f"{word} label"))
    return subscription, entry


@pytest.fixture
def theirs(user):
    """Another user's subscription and entry. Whatever the test does, all that they have must stay as it was."""
    other = make_user("other")

    def everything():
        owned = [model.objects.filter(user=other) for model in (Subscription, EntryState, Folder, Label)]
        links = [Membership.objects.filter(subscription__user=other), Labelling.objects.filter(entrystate__user=other)]
        return [list(rows.values()) for rows in (*owned, *links, Feed.objects.filter(subscriptions__user=other))]

    furnished = furnish(other, "private")
    before = everything()
    yield furnished
    assert everything() == before


@pytest.mark.parametrize("endpoint", [*ENDPOINTS, "../../atom/feed/1"])
def test_a_session_is_no_substitute_for_a_token(user, client, endpoint):
    client.force_login(user)
    assert client.post(f"/reader/api/0/{endpoint}".replace("api/0/../../", "")).status_code == 401


@pytest.mark.parametrize("endpoint", ENDPOINTS)
def test_no_google_endpoint_reads_or_changes_what_is_anothers(google, theirs, endpoint):
    subscription, entry = theirs
    named = [f"feed/{subscription.pk}", f"feed/{subscription.feed.url}"]
    named += ["user/-/label/private folder", f"user/{subscription.user_id}/label/private label"]
    for stream in (*named, ALL, STARRED, f"user/{subscription.user_id}/state/com.google/reading-list"):
        for form in (
            {"ac": "edit", "t": "Taken", "a": "user/-/label/Mine", "dest": "user/-/label/Moved"},
            {"ac": "unsubscribe", "it": stream},
            {"a": READ, "r": [STARRED, "user/-/label/private label"]},
        ):
            reply = google.post(endpoint, s=stream, i=entry.pk, **form)
            assert reply.status_code in (200, 400, 404)
            assert reply.status_code != 200 or "private" not in reply.text
        assert google.ids(ALL) == []


def test_no_stream_in_a_path_reads_what_is_anothers(google, theirs):
    for start in ("/reader/atom/", "/reader/api/0/stream/contents/"):
        for stream in (f"feed/{theirs[0].pk}", "user/-/label/private folder", "user/-/label/private label"):
            assert google.http.get(start + quote(stream)).status_code == 404
        assert "private" not in google.http.get(start + STARRED).text
    assert google.ids(STARRED) == []
    assert google.get("unread-count").json()["max"] == 0


def test_no_fever_call_reads_or_changes_what_is_anothers(fever, theirs):
    subscription, entry = theirs
    folder, item = subscription.folders.get(), fever_id(entry.pk)
    queries = ["", f"with_ids={item}", "max_id=0", f"feed_ids={subscription.pk}", f"group_ids={folder.pk}"]
    queries += [f"mark=item&as={mark}&id={item}" for mark in ("unread", "read", "saved", "unsaved")]
    queries += [f"mark=feed&as=read&id={subscription.pk}", *(f"mark=group&as=read&id={key}" for key in (0, folder.pk))]
    for query in ("unread_recently_read=1", *queries):
        reply = fever.ask(f"{SELECTORS}&{query}")
        assert [name for name, value in reply.items() if value] == ["api_version", "auth", "last_refreshed_on_time"]


NAMES = "s i a r t T n c it xt ot nt ts ac dest mark as id before since_id max_id with_ids feed_ids group_ids"
# Nothing here subscribes, so no value is ever fetched.
WORDS = ["edit", "item", "feed", "group", "read", "saved", "o", "1", "-1", "1,2,,", "²", "٣", "1e9", "\x00", "9" * 25]
WORDS += [
    ALL,
    READ,
    "feed/",
    "feed/٣",
    "feed/" + "9" * 5000,
    "user/-/label/",
    "user/-/label/ / ",
    "user/-/label/own folder",
]
WORDS += ["user/-/label/own label", "user/-/label/own folder / x", "user/-/label/" + "x / " * 30 + "x", str(2**63)]
VALUES = st.sampled_from(WORDS) | st.text(max_size=5) | st.text(max_size=5).map("user/-/label/{}".format)


def test_nonsense_never_gives_a_server_error(user, google, fever):
    subscription, entry = furnish(user, "own")
    sound = {"s": f"feed/{subscription.pk}", "i": entry.pk, "ac": "edit", "id": entry.pk, "dest": "user/-/label/x"}

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(st.dictionaries(st.sampled_from(NAMES.split()), VALUES, max_size=3), VALUES)
    def check(form, stream):
        replies = [google.post(endpoint, **sound | form) for endpoint in ENDPOINTS]
        replies += [fever.post(SELECTORS, **{"mark": "feed", "as": "read"} | sound | form)]
        replies += [google.http.get("/reader/atom/" + quote(stream, safe=""))]
        assert max(reply.status_code for reply in replies) < 500

    check()


@pytest.mark.parametrize(
    "body, media_type",
    [(b"i=\xff%ff&a=%", FORM), (b"i=1&" * MAX_FIELDS, FORM), (b"x" * 3_000_000, FORM), (b"x", "multipart/form-data")],
    ids=["undecodable", "too many", "too long", "no boundary"],
)
def test_a_body_that_cannot_be_read_is_a_bad_request(google, body, media_type):
    assert google.http.generic("POST", "/reader/api/0/edit-tag", body, media_type).status_code == 400


def test_the_number_of_queries_does_not_grow_with_what_the_user_has(user, google, fever, client):
    secret = publish(user, None).secret

    def queries():
        ids = google.ids()
        calls = [
            *(lambda name=name: google.get(name) for name in ("subscription/list", "tag/list", "unread-count")),
            *(lambda name=name: google.get(name, ot=1) for name in ("stream/items/ids", "stream/contents")),
            lambda: google.post("stream/items/contents", i=ids),
            lambda: google.http.get(f"/reader/atom/{ALL}"),
            lambda: fever.post(SELECTORS),
            lambda: client.get(f"/out/{secret}.atom"),
            lambda: google.post("edit-tag", i=ids, a=[READ, "user/-/label/first label"]),
        ]
        counts = []
        for call in calls:
            with CaptureQueriesContext(connection) as captured:
                assert call().status_code == 200
            counts.append(len(captured))
        return counts

    fever.ask()
    furnish(user, "first")
    furnish(user, "second")
    few = queries()
    for number in range(8):
        furnish(user, f"more{number}")
    assert queries() == few
