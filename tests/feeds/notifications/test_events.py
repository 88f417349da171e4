import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from feeds.jobs.foreground import notify_now
from feeds.models import Destination, Feed, Filter, Notification
from feeds.notifications.messages import MAX_LISTED
from feeds.reading.filters import apply_to_existing
from feeds.sources.edits import add_entry
from scrapers.listing.rules import Rule
from tests.support.factories import make_item, make_subscription, make_user, rss
from tests.support.polling import cards, poll
from tests.support.web import Reply

ARTICLE = "<article>" + "<p>A long account of the walrus, its habits, and its whiskers.</p>" * 30 + "</article>"


@pytest.fixture
def sent(receiver):
    """The bodies that have arrived since it was last called."""

    def bodies():
        notify_now()
        hits, receiver.hits = receiver.hits, []
        return [json.loads(hit.body) for hit in hits]

    return bodies


@pytest.fixture
def rule(user, destination):
    return Filter.objects.create(user=user, query="walrus", destination=destination)


def follow(user, server, *items, path="/feed", **options):
    server[path] = rss(*items)
    return poll(make_subscription(user, server.url(path), **options).feed)


def titles(bodies):
    return [[entry["title"] for entry in body["entries"]] for body in bodies]


def test_the_matches_of_a_poll_go_out_once_together_and_after_it(user, server, receiver, rule, sent):
    Filter.objects.create(user=user, query="title:walrus", destination=rule.destination)
    feed = follow(user, server, "old")
    server["/feed"] = rss("walrus 2", "seal", "walrus 1", "old")
    poll(feed)
    assert not receiver.hits
    [body] = sent()
    assert (body["event_type"], titles([body])) == ("new_entries", [["walrus 2", "walrus 1"]])
    assert server.url("/feed") not in json.dumps(body)
    poll(feed)
    assert sent() == []


def test_refresh_sends_with_no_worker(user, server, receiver, rule):
    follow(user, server, "old")
    server["/feed"] = rss("walrus", "old")
    call_command("refresh", "--all")
    assert len(receiver.hits) == 1


def test_a_first_fetch_sends_nothing_nor_does_its_full_text_but_a_new_entrys_does(user, server, rule, sent):
    server["/a"] = server["/b"] = ARTICLE
    feed = follow(user, server, "walrus", "a", full_text=True)
    assert feed.entries.filter(body__full_html__contains="walrus").exists()
    assert sent() == []
    server["/feed"] = rss("b", "walrus", "a")
    poll(feed)
    assert titles(sent()) == [["b"]]


def test_a_listings_older_pages_send_nothing(user, server, rule, sent):
    server["/"] = cards("walrus-1", "walrus-2", more='<a rel="next" href="/2">Older</a>')
    server["/2"] = cards("walrus-3", "walrus-4")
    feed = make_subscription(user, server.url(), [Rule("article", next_page_selector="a[rel=next]")]).feed
    # As after a preview, which stores the first page.
    Feed.objects.update(succeeded_at=timezone.now())
    assert poll(feed).entries.count() == 4
    assert sent() == []


def test_entries_that_were_there_before_a_subscriber_or_a_filter_send_nothing(user, server, rule, sent):
    feed = follow(make_user("first"), server, "old")
    server["/feed"] = rss("walrus 1", "old")
    poll(feed)
    subscription = make_subscription(user, feed.url)
    Filter.objects.update(paused=True)
    server["/feed"] = rss("walrus 2", "walrus 1", "old")
    poll(feed)
    Filter.objects.update(paused=False)
    assert apply_to_existing(rule) == 2
    add_entry(subscription, make_item("walrus 3"))
    assert sent() == []


def test_what_another_filter_hides_is_not_announced(user, server, rule, sent):
    Filter.objects.create(user=user, query="sponsored", hide=True)
    feed = follow(user, server, "old")
    server["/feed"] = rss("sponsored walrus", "walrus", "old")
    poll(feed)
    assert titles(sent()) == [["walrus"]]


def test_hundreds_of_matches_make_one_message_of_bounded_size(user, server, rule, sent):
    feed = follow(user, server, "old")
    server["/feed"] = rss(*(f"walrus {number}" for number in range(200)))
    poll(feed)
    [body] = sent()
    assert (body["total"], len(body["entries"])) == (200, MAX_LISTED)


def fail(server, feed, times, status=500):
    server[feed.url.removeprefix(server.origin)] = Reply("", status)
    for _ in range(times):
        poll(feed)


def test_a_break_is_told_once_and_a_blip_never(user, server, destination, sent):
    feed = follow(user, server, "a")
    for _ in range(2):
        fail(server, feed, 2)
        assert not Notification.objects.exists()
        fail(server, feed, 1)
        [body] = sent()
        assert body["event_type"] == "broken_feeds" and "500" in body["feeds"][0]["problem"]
        fail(server, feed, 2)
        assert not Notification.objects.exists()
        server["/feed"] = rss("a")
        poll(feed)
        Destination.objects.update(breaks_sent_at=timezone.now() - timedelta(hours=2))


def test_feeds_that_break_together_are_told_together_unless_they_have_recovered(user, server, destination, sent):
    feeds = [follow(user, server, "a", path=f"/{number}") for number in range(4)]
    fail(server, feeds[0], 1, 410)
    assert len(sent()) == 1
    for feed in feeds[1:]:
        fail(server, feed, 3)
    assert sent() == []
    server["/3"] = rss("a")
    poll(feeds[3])
    Notification.objects.update(due_at=timezone.now())
    assert [body["total"] for body in sent()] == [2]


def test_no_break_is_told_of_a_feed_that_never_worked_is_anothers_or_is_unwanted(user, server, destination):
    fail(server, make_subscription(user, server.url("/dead")).feed, 3)
    fail(server, follow(make_user("other"), server, "a", path="/theirs"), 3)
    Destination.objects.update(wants_breaks=False)
    fail(server, follow(user, server, "a"), 3)
    assert not Notification.objects.exists()
