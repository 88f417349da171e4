from base64 import b64encode
from datetime import UTC, datetime

import pytest

from feeds.models import Feed, Icon
from feeds.reading.folders import ensure_folder
from tests.support.factories import add_entries, make_item, make_subscription, make_user
from tests.support.sync import fever_id


def test_wrong_credentials_give_200_and_nothing_else(fever, ids):
    reply = fever.post("items&feeds", api_key="0" * 32)
    assert (reply.status_code, reply.json()) == (200, {"api_version": 3, "auth": 0})


def test_the_key_is_taken_in_capitals_from_a_multipart_form_and_without_the_slash(fever):
    reply = fever.http.post("/fever?api", {"api_key": fever.key.upper()}).json()
    assert (reply["auth"], reply["api_version"], type(reply["last_refreshed_on_time"])) == (1, 3, int)


def test_several_lists_come_in_one_reply(fever, user, subscription):
    folder, second = ensure_folder(user, ("Coast",)), make_subscription(user)
    folder.subscriptions.add(subscription, second)
    icon = Icon.objects.create(url_hash=1, media_type="image/png", data=b"png")
    Feed.objects.update(icon=icon)
    reply = fever.ask("groups&feeds&favicons&links&saved_item_ids")
    assert reply["groups"] == [{"id": folder.pk, "title": "Coast"}]
    assert reply["feeds_groups"] == [{"group_id": folder.pk, "feed_ids": f"{subscription.pk},{second.pk}"}]
    assert reply["favicons"] == [{"id": icon.pk, "data": "image/png;base64," + b64encode(b"png").decode()}]
    assert (reply["links"], reply["saved_item_ids"]) == ([], "")
    assert reply["feeds"][0] == {
        "id": subscription.pk,
        "favicon_id": icon.pk,
        "title": "Harbour news",
        "url": subscription.feed.url,
        "site_url": "https://example.org/",
        "is_spark": 0,
        "last_updated_on_time": 0,
    }


def test_an_item_keeps_the_plain_ampersand_of_its_link(fever, subscription):
    url, date = "https://example.org/a?x=1&y=2", datetime(2020, 1, 1, tzinfo=UTC)
    [entry] = add_entries(subscription.feed, make_item("Tides", url=url, content="<p>Hi</p>", published=date))
    assert url in fever.post("items").text
    assert fever.ask("items")["items"] == [
        {
            "id": fever_id(entry.pk),
            "feed_id": subscription.pk,
            "title": "Tides",
            "author": "",
            "html": "<p>Hi</p>",
            "url": url,
            "is_saved": 0,
            "is_read": 0,
            "created_on_time": 1577836800,
        }
    ]


def test_items_come_fifty_at_a_time_in_either_direction(fever, subscription):
    ids = sorted(entry.pk for entry in add_entries(subscription.feed, *map(str, range(60))))
    assert fever.ask("items")["total_items"] == 60
    assert fever.item_ids() == fever.item_ids("since_id=0") == ids[:50]
    assert fever.item_ids(f"since_id={fever_id(ids[49])}") == ids[50:]
    assert fever.item_ids("max_id=0") == ids[:9:-1]
    assert fever.item_ids(f"max_id={fever_id(ids[10])}") == ids[9::-1]
    unknown = fever_id(ids[-1]) + 1
    assert fever.item_ids(f"with_ids={fever_id(ids[3])},{fever_id(ids[7])},{unknown},") == [ids[3], ids[7]]
    assert fever.item_ids("with_ids=") == []


def test_a_mark_that_comes_twice_is_not_undone(fever, ids):
    first = fever_id(ids[0])
    for _ in range(2):
        assert fever.ask(mark="item", id=first, **{"as": "saved"})["saved_item_ids"] == str(first)
        fever.ask(f"mark=item&as=read&id={fever_id(ids[1])}")
    assert (fever.listed("saved_item_ids"), fever.listed()) == ([ids[0]], [ids[0], ids[2]])
    fever.ask(f"mark=item&as=unsaved&id={fever_id(ids[0])}")
    fever.ask(f"mark=item&as=unread&id={fever_id(ids[1])}")
    assert (fever.listed("saved_item_ids"), fever.listed()) == ([], ids)


@pytest.mark.parametrize("before", [2**63 - 1, 0, ""])
@pytest.mark.parametrize("kind", ["feed", "group"])
def test_a_feed_or_a_group_is_marked_and_that_can_be_undone(fever, user, subscription, ids, kind, before):
    folder = ensure_folder(user, ("Coast",))
    subscription.folders.add(folder)
    [other] = add_entries(make_subscription(user).feed, "Other")
    key = subscription.pk if kind == "feed" else folder.pk
    assert fever.item_ids(f"{kind}_ids={key}") == ids
    fever.ask(f"mark={kind}&as=read&id={key}&before={before}")
    assert fever.listed() == [other.pk]
    fever.ask("unread_recently_read=1")
    assert fever.listed() == [*ids, other.pk]


def test_group_0_is_everything_and_the_sparks_are_nothing(fever, ids):
    fever.ask("mark=group&as=read&id=-1")
    assert fever.listed() == ids
    fever.ask(f"mark=group&as=read&id=0&before={fever.ask()['last_refreshed_on_time']}")
    assert fever.listed() == []


def test_joining_a_feed_that_others_follow_brings_its_older_entries_by_since_id(fever, user, subscription):
    shared = make_subscription(make_user("other")).feed
    newer, older = add_entries(shared, "Newer", "Older")
    [own] = add_entries(subscription.feed, "Own")
    make_subscription(user, shared.url)
    assert fever.item_ids(f"since_id={fever_id(own.pk)}") == [older.pk, newer.pk]
