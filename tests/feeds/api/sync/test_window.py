"""No client skips an entry, or marks one that it was never sent."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from feeds.jobs.foreground import enrich_now
from feeds.models import Entry, Subscription
from feeds.sources.full_text import store_note
from tests.support.factories import add_entries, make_item, make_subscription, make_user
from tests.support.sync import ALL, READ, GoogleClient, fever_id
from tests.support.web import Reply

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def wait(seconds):
    """Moves all that has happened into the past."""
    span = timedelta(seconds=seconds)
    Entry.objects.update(arrived=F("arrived") - span, held_until=F("held_until") - span)
    Subscription.objects.update(created_at=F("created_at") - span)


def ago(seconds):
    return int(timezone.now().timestamp()) - seconds


@pytest.fixture
def held(user, subscription, ids):
    """An entry that awaits its full text, and a later one that does not. Both came a minute ago."""
    wait(3600)
    [waiting] = add_entries(make_subscription(user, full_text=True).feed, "Waiting")
    [later] = add_entries(subscription.feed, "Later")
    wait(60)
    return waiting, later


def test_no_list_goes_past_a_held_entry_until_it_has_been_tried(google, fever, ids, held):
    def lists(wanted):
        return [
            google.ids(r="o"),
            google.ids(xt=READ)[::-1],
            [int(item["id"][-16:], 16) for item in google.items(wanted)],
            fever.item_ids("since_id=0"),
            fever.item_ids("max_id=0")[::-1],
            fever.item_ids("with_ids=" + ",".join(str(fever_id(key)) for key in wanted)),
            fever.listed(),
        ]

    everything = [*ids, *(entry.pk for entry in held)]
    assert lists(everything) == [ids] * 7
    assert google.get("unread-count").json()["max"] == 3
    store_note(held[0], "The page has no article.")
    assert lists(everything) == [everything] * 7


def test_an_entry_is_held_for_five_minutes_at_most(google, held):
    wait(230)
    assert len(google.ids()) == 3
    wait(11)
    assert len(google.ids()) == 5


def test_a_client_that_syncs_by_time_gets_what_was_held_at_its_last_sync_and_only_once(google, held):
    store_note(held[0], "The page has no article.")
    wait(10)
    assert google.ids(ot=ago(30), r="o") == [entry.pk for entry in held]
    assert google.ids(ot=ago(5)) == []


def test_one_user_does_not_wait_for_the_full_text_that_another_wants(held):
    other = make_user("other")
    make_subscription(other, held[0].feed.url)
    assert GoogleClient(other).ids() == [held[0].pk]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("status, text", [(200, "whole story"), (503, "Teaser")])
def test_the_workers_first_attempt_ends_the_wait_however_it_goes(google, user, server, status, text):
    server["/a"] = Reply("<article>" + "<p>This is the whole story, told at some length.</p>" * 30, status)
    feed = make_subscription(user, server.url("/feed"), full_text=True).feed
    add_entries(feed, make_item(url=server.url("/a"), content="Teaser"))
    assert google.ids() == []
    enrich_now(None)
    assert text in google.items(google.ids())[0]["summary"]["content"]


@pytest.mark.parametrize("scale", [1, 1000, 10**6])
def test_an_old_dated_entry_that_arrives_late_is_synced_and_stays_unread(google, fever, subscription, ids, scale):
    wait(60)
    [late] = add_entries(subscription.feed, make_item(published=LONG_AGO))
    assert google.ids(ot=ago(30) * scale) == fever.item_ids(f"since_id={fever_id(ids[-1])}") == [late.pk]
    assert google.ids(nt=ago(30) * scale, r="o") == ids
    google.change("mark-all-as-read", s=ALL, ts=ago(30) * scale)
    assert fever.listed() == [late.pk]
    fever.ask(f"mark=group&as=read&id=0&before={ago(30)}")
    assert fever.listed() == [late.pk]


def test_the_entries_of_a_feed_that_others_followed_first_are_new_when_it_is_joined(google, user):
    feed = make_subscription(make_user("other")).feed
    [entry] = add_entries(feed, "Old")
    wait(3600)
    make_subscription(user, feed.url)
    google.change("mark-all-as-read", s=ALL, ts=ago(30))
    assert google.ids(ot=ago(30), xt=READ) == [entry.pk]


def test_marking_all_read_spares_what_is_held_and_what_was_held_at_the_time_given(google, fever, held):
    google.change("mark-all-as-read", s=ALL)
    fever.ask(f"mark=group&as=read&id=0&before={2**63 - 1}")
    store_note(held[0], "The page has no article.")
    google.change("mark-all-as-read", s=ALL, ts=ago(30))
    fever.ask(f"mark=group&as=read&id=0&before={ago(30)}")
    assert fever.listed() == [entry.pk for entry in held]


def test_fever_does_not_go_past_a_held_entry_for_the_entries_of_a_feed_that_is_joined(fever, user, subscription):
    shared = make_subscription(make_user("other")).feed
    [old] = add_entries(shared, "Old")
    [waiting] = add_entries(make_subscription(user, full_text=True).feed, "Waiting")
    make_subscription(user, shared.url)
    assert fever.item_ids("since_id=0") == fever.item_ids("max_id=0") == []
    store_note(waiting, "The page has no article.")
    assert fever.item_ids("since_id=0") == [waiting.pk, old.pk]
