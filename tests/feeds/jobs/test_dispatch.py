import subprocess
import sys
import threading
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from feeds.jobs.dispatch import dispatch, due_rows, perform, run_task, start_now
from feeds.jobs.foreground import poll_now
from feeds.jobs.lanes import LANES
from feeds.jobs.upkeep import KEPT_EVENTS, prune, start_clock
from feeds.models import Feed, FeedEvent, Lease, Queue, Site
from feeds.sources import leases, pacing
from feeds.sources.full_text import request_backfill
from scrapers.listing.rules import Rule
from tests.support.factories import add_entries, make_item, make_subscription, make_user, rss
from tests.support.polling import cards, minutes_until_due, poll
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)
RULES = (Rule("article"),)


@pytest.fixture
def user():
    return make_user()


@pytest.fixture
def feed(user, server):
    server["/feed"] = rss("a")
    return make_subscription(user, server.url("/feed")).feed


def lanes():
    return sorted(Lease.objects.values_list("lane", flat=True))


def test_due_feeds_are_routed_by_type_and_only_once(user):
    (
        make_subscription(user),
        make_subscription(user, rules=RULES),
        make_subscription(user, rules=RULES, js_rendered=True),
    )
    later = make_subscription(user, due_at=timezone.now() + timedelta(minutes=1)).feed
    paused = make_subscription(user).feed
    Feed.objects.filter(pk=paused.pk).update(paused=True)
    dispatch(), dispatch()
    assert lanes() == ["spa", "spa-render", "xml"]
    assert sorted(OrmQ.objects.values_list("key", flat=True)) == ["fetch", "fetch", "render"]
    assert set(Feed.objects.filter(lease=None)) == {later, paused}


@pytest.mark.parametrize(
    ("lane", "fields", "reason"),
    [("xml", {"rules": RULES}, "a listing"), ("spa", {}, "a feed"), ("spa", {"feed_type": "spa_listing"}, "no rules")],
)
def test_a_worker_cancels_what_it_cannot_read(user, server, lane, fields, reason):
    make_subscription(user, server.url(), **fields)
    run_task(leases.claim(Feed.objects.all(), lane, Queue.FETCH).pk)
    problem = Feed.objects.get().problem
    assert problem.startswith("Cancelled") and reason in problem and server.hits == []


def test_a_task_that_is_delivered_twice_runs_once(feed, server):
    dispatch()
    lease = Lease.objects.get().pk
    run_task(lease), run_task(lease)
    assert len(server.hits_on("/feed")) == 1


def test_a_result_is_dropped_if_the_lease_was_taken_back(feed, server):
    def take_back(hit):
        Feed.objects.update(lease=None)
        connection.close()
        return rss("a")

    server["/feed"] = take_back
    perform(LANES["xml"], leases.Run(leases.claim(Feed.objects.all(), "xml", Queue.FETCH).pk))
    assert (feed.entries.count(), Feed.objects.get().state) == (0, "new")


def test_work_that_keeps_killing_its_worker_runs_alone_and_then_backs_off(feed, user):
    make_subscription(user)
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    sizes = []
    for _ in range(leases.PROMPT_RETRIES + 1):
        dispatch()
        lease = Feed.objects.get(pk=feed.pk).lease_id
        sizes.append(Feed.objects.filter(lease=lease).count())
        leases.start(lease)
        Lease.objects.filter(pk=lease).update(pid=dead.pid)
    dispatch()
    feed.refresh_from_db()
    assert (sizes, feed.state, round(minutes_until_due(feed))) == ([2, 1, 1], "failing", 5)


def test_background_work_leaves_a_worker_for_what_a_user_waits_for(user, settings):
    feeds = [make_subscription(user).feed for _ in range(160)]
    dispatch()
    assert Lease.objects.count() == settings.FETCH_WORKERS - 1
    start_now(feeds[-1])
    assert Feed.objects.filter(lease=Lease.objects.latest("pk")).get() == feeds[-1]


def test_full_text_never_takes_the_last_worker_from_polling(user):
    feed = make_subscription(user, due_at=None).feed
    for _ in range(4):
        other = make_subscription(user, due_at=None).feed
        add_entries(other, *(make_item() for _ in range(30)))
        request_backfill(other)
    dispatch()
    Feed.objects.filter(pk=feed.pk).update(due_at=timezone.now())
    dispatch()
    assert lanes() == ["enrich", "enrich", "xml"]


def test_renders_go_two_at_once_one_for_a_site_and_hold_up_no_feed(user, settings):
    settings.RENDER_INTERVAL = 30
    for site in ["a"] * 50 + ["b", "c", "d"]:
        make_subscription(user, f"https://www.{site}.example/{Feed.objects.count()}", RULES, js_rendered=True)
    pacing.take_turn("b.example", pacing.Pace.RENDER)
    make_subscription(user)
    dispatch()
    assert lanes() == ["spa-render", "spa-render", "xml"]
    assert set(Feed.objects.filter(lease__lane="spa-render").values_list("site", flat=True)) == {
        "a.example",
        "c.example",
    }


def test_the_foreground_takes_over_what_is_queued(feed, server):
    dispatch()
    queued = Lease.objects.get().pk
    assert poll(feed).state == "ok"
    run_task(queued)
    assert len(server.hits_on("/feed")) == 1


def test_schedules_are_installed_once():
    start_clock(), start_clock()
    assert Schedule.objects.get(func="feeds.jobs.dispatch.dispatch").minutes == 1


def test_pruning_keeps_the_latest_events_of_each_kind(feed):
    kinds = ["rules"] + ["unchanged"] * 30
    FeedEvent.objects.bulk_create(FeedEvent(feed=feed, kind=kind) for kind in kinds)
    prune()
    assert list(feed.events.values_list("kind", flat=True)) == ["unchanged"] * KEPT_EVENTS + ["rules"]


def test_times_set_by_a_clock_that_ran_ahead_hold_nothing_up(feed, server, settings):
    settings.SITE_INTERVAL, ahead = 1, timezone.now() + timedelta(days=400)
    Site.objects.create(name=feed.site, next_request_at=ahead, held_until=ahead)
    Feed.objects.update(checked_at=ahead, due_at=ahead, lease=Lease.objects.create(created_at=ahead, started_at=ahead))
    start_clock()
    dispatch()
    run_task(Lease.objects.get().pk)
    assert Feed.objects.get().state == "ok"


def test_a_clock_that_jumps_forward_stores_nothing_twice(feed, server):
    def jump(hit):
        server["/feed"] = rss("a")
        Lease.objects.update(started_at=timezone.now() - timedelta(days=1))
        dispatch()
        run_task(Lease.objects.get(lane="xml").pk)
        connection.close()
        return rss("a")

    server["/feed"] = jump
    dispatch()
    run_task(Lease.objects.get().pk)
    assert (len(server.hits_on("/feed")), feed.entries.count(), Feed.objects.get().state) == (2, 1, "ok")


def test_the_foreground_leaves_a_feed_that_falls_due_again_meanwhile(feed, user, server):
    def takes_long(hit):
        Feed.objects.filter(pk=feed.pk).update(due_at=timezone.now())
        connection.close()
        return cards("ash")

    server["/feed"], server["/list"] = Reply(status=500), takes_long
    poll_now([feed.pk, make_subscription(user, server.url("/list"), RULES).feed_id], forced=True)
    assert [hit.path for hit in server.hits] == ["/feed", "/robots.txt", "/list"]


@pytest.mark.parametrize("by_command", [False, True])
def test_a_server_that_hangs_does_not_keep_its_worker_from_other_feeds(user, make_server, by_command):
    mute, quick, other_is_asked = make_server("127.0.0.2"), make_server("127.0.0.3"), threading.Event()
    # Without the other feed it would answer only after its client had given up.
    mute["/feed"] = lambda hit: other_is_asked.wait(40) and rss("slow")
    quick["/feed"] = lambda hit: other_is_asked.set() or rss("quick")
    first, second = (make_subscription(user, site.url("/feed")).feed for site in (mute, quick))
    with patch.dict(LANES, xml=replace(LANES["xml"], batch=1)):
        if by_command:
            poll_now([first.pk, second.pk], forced=False)
        else:
            run_task(leases.claim(Feed.objects.filter(pk=first.pk), "xml", Queue.FETCH).pk)
    assert [feed.entries.get().title for feed in (first, second)] == ["slow", "quick"]
    assert (len(mute.hits_on("/feed")), len(quick.hits_on("/feed")), Feed.objects.exclude(lease=None).count()) == (
        1,
        1,
        0,
    )


@pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's query plans")
@pytest.mark.parametrize("lane", [lane for lane in LANES.values() if lane.model.is_in_use()], ids=lambda it: it.name)
def test_the_next_batch_is_found_without_reading_every_row(lane):
    plan = due_rows(lane).order_by("due_at", "pk").explain()
    assert "due_at<" in plan and "TEMP B-TREE FOR ORDER BY" not in plan
    assert "_leased" in lane.model.objects.filter(lease=1).explain()
