from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from feeds.jobs import xml
from feeds.jobs.foreground import poll_now
from feeds.models import Feed, Site
from feeds.sources import pacing
from feeds.sources.polling import MAX_CONDITIONAL_POLLS
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import minutes_until_due, poll, titles
from tests.support.web import Reply, redirect

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def feed(server):
    server["/feed"] = rss("a")
    return make_subscription(make_user(), server.url("/feed")).feed


def test_a_poll_stores_the_entries_and_sets_the_next_one(feed, server):
    server["/feed"] = rss({"title": "a", "description": '<img src="/x.png" onerror="x()">'}, channel="<ttl>180</ttl>")
    feed = poll(feed)
    assert (feed.title, feed.state, feed.lease_id) == ("Test feed", "ok", None)
    assert feed.entries.get().body.feed_html == f'<img src="{server.url("/x.png")}">'
    assert 179 < minutes_until_due(feed) < 200


def test_validators_go_back_as_last_received(feed, server):
    server["/feed"] = rss("a", headers={"ETag": 'W/"1"', "Last-Modified": "whenever"})
    poll(feed)
    server["/feed"] = Reply(status=304, headers={"ETag": '"2"'})
    poll(feed), poll(feed)
    sent = [(hit.headers["If-None-Match"], hit.headers["If-Modified-Since"]) for hit in server.hits]
    assert sent == [(None, None), ('W/"1"', "whenever"), ('"2"', "whenever")]


def test_a_server_that_always_answers_304_is_found_out(feed, server):
    items = ["a"]
    server["/feed"] = lambda hit: (
        Reply(status=304) if hit.headers["If-None-Match"] else rss(*items, headers={"ETag": "x"})
    )
    poll(feed)
    items.insert(0, "b")
    for _ in range(MAX_CONDITIONAL_POLLS + 1):
        poll(feed)
    assert titles(feed) == ["b", "a"]


@pytest.mark.parametrize(("status", "moves"), [(301, True), (308, True), (302, False), (307, False)])
def test_the_address_changes_after_two_permanent_redirects_to_a_real_feed(feed, server, status, moves):
    server["/feed"], server["/new"] = redirect("/new", status), rss("a", headers={"ETag": "x"})
    assert poll(feed).url == server.url("/feed")
    assert poll(feed).url == server.url("/new" if moves else "/feed")
    assert titles(feed) == ["a"]


def test_a_permanent_redirect_to_a_parked_page_moves_nothing(feed, server):
    server["/feed"], server["/parked"] = redirect("/parked", 301), "<html><body>This domain is for sale"
    poll(feed), poll(feed)
    assert (poll(feed).url, poll(feed).state) == (server.url("/feed"), "failing")


def test_moving_onto_a_followed_feed_joins_them_with_every_mark(server):
    server["/old"], server["/new"] = rss("both", "only-old"), rss("only-new", "both")
    mover, stayer, twice = (make_user(name) for name in ("mover", "stayer", "twice"))
    old, new = make_subscription(mover, server.url("/old")).feed, make_subscription(stayer, server.url("/new")).feed
    make_subscription(twice, old.url), make_subscription(twice, new.url)
    poll(old), poll(new)
    mover.states.update(read=True)
    twice.states.filter(entry__feed=old, entry__title="both").update(read=True, starred=True)
    server["/old"] = redirect("/new", 301)
    poll(old), poll(old), poll(new)

    def marks(user):
        return sorted(user.states.values_list("entry__title", "read", "starred"))

    assert [(feed.pk, feed.subscriptions.count()) for feed in Feed.objects.all()] == [(new.pk, 3)]
    assert marks(mover) == [("both", True, False), ("only-new", False, False), ("only-old", True, False)]
    assert marks(stayer) == [("both", False, False), ("only-new", False, False)]
    assert marks(twice) == [("both", True, True), ("only-new", False, False), ("only-old", False, False)]


@pytest.mark.parametrize("already_followed", [False, True])
def test_what_a_secret_address_served_does_not_reach_followers_of_the_one_it_moves_to(feed, server, already_followed):
    server["/feed"], server["/public"] = rss("paid", "free"), rss("free")
    if already_followed:
        poll(make_subscription(make_user("early"), server.url("/public")).feed)
    poll(feed)
    server["/feed"] = redirect("/public", 301)
    poll(feed), poll(feed)
    late = make_subscription(make_user("late"), server.url("/public"))
    assert list(late.states.values_list("entry__title", flat=True)) == ["free"]

    server["/public"] = rss({"title": "paid", "link": "/paid", "guid": "paid", "description": "Now open"}, "free")
    poll(late.feed)
    assert late.states.count() == 2


def test_a_hold_covers_subdomains():
    pacing.hold("example.invalid", 600)
    feed = make_subscription(make_user(), "https://news.example.invalid/feed").feed
    assert "example.invalid asked SlashFeed to wait" in poll(feed).problem


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_holds_the_whole_site_until_staff_release_it(feed, server, status):
    server["/feed"], server["/other"] = Reply(status=status, headers={"Retry-After": "9999999"}), rss("b")
    other = make_subscription(make_user("other"), server.url("/other")).feed
    poll(feed)
    assert "asked SlashFeed to wait" in poll(other).problem and server.hits_on("/other") == []
    assert Site.objects.get().held_until <= timezone.now() + timedelta(days=1)
    pacing.release(Site.objects.all())
    assert poll(other).state == "ok"


def test_failures_back_off_and_a_success_recovers(feed, server):
    server["/feed"] = Reply(status=500)
    waits = [round(minutes_until_due(poll(feed))) for _ in range(12)]
    assert waits[:2] == [5, 10] and waits[-1] == 24 * 60
    assert (poll(feed).state, poll(feed).problem[:21]) == ("failing", "The site answered 500")
    server["/feed"] = rss("a")
    feed = poll(feed)
    assert (feed.state, feed.problem, feed.failures) == ("ok", "", 0)


@pytest.mark.parametrize(("status", "stops"), [(410, True), (404, False)])
def test_only_410_stops_polling(feed, server, status, stops):
    server["/feed"] = Reply(status=status)
    assert (poll(feed).due_at is None) == stops


def test_one_bad_feed_costs_its_batch_nothing(feed, server, monkeypatch):
    server["/bad"], parse = rss("boom"), xml.parse_feed
    bad = make_subscription(make_user("other"), server.url("/bad")).feed
    monkeypatch.setattr(xml, "parse_feed", lambda page, known: 1 / 0 if b"boom" in page.body else parse(page, known))
    poll_now([feed.pk, bad.pk], forced=True)
    assert list(Feed.objects.order_by("pk").values_list("state", "lease")) == [("ok", None), ("failing", None)]


def test_requests_to_one_site_keep_their_distance(server, settings):
    settings.SITE_INTERVAL, user, turns, take_turn = 0.2, make_user(), [], pacing.take_turn
    server["/feed"] = rss("a")
    ids = [make_subscription(user, server.url(f"/feed?{n}")).feed_id for n in range(4)]

    def noted(site, pace):
        wait = take_turn(site, pace)
        turns.extend([] if wait else [Site.objects.get().next_request_at])
        return wait

    Site.objects.create(name=server.host)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pacing, "take_turn", noted)
        poll_now(ids, forced=True)
    assert len(turns) == len(server.hits) == 4
    assert all(later - earlier >= timedelta(seconds=0.2) for earlier, later in pairwise(turns))
