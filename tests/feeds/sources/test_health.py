from datetime import timedelta

import pytest
from django.utils import timezone

from feeds.jobs.foreground import poll_now
from feeds.models import FeedEvent
from feeds.sources.health import MOVE_IS_NEWS, RECENT_EVENTS, activity_of, findings
from tests.support.factories import add_entries, make_item, make_subscription, make_user, rss
from tests.support.web import Reply, redirect

DAY = 24 * 3600


def ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.mark.django_db(transaction=True)
def test_real_polls_are_diagnosed_with_their_causes(server):
    server["/well"], server["/gone"], server["/failing"] = rss("one"), Reply(status=410), Reply(status=500)
    server["/moved"], server["/new"] = redirect("/new", 301), rss("two")
    user = make_user()
    ids = [make_subscription(user, server.url(path)).feed_id for path in ("/well", "/moved", "/failing", "/gone")]
    for said in ("if the next fetch agrees", "now fetched from"):
        poll_now(ids, forced=True)
        gone, failing, moved = findings(user)
        assert (gone.condition, failing.condition, moved.condition) == ("gone", "failing", "moved")
        assert "500" in failing.cause
        assert said in moved.cause
    assert findings(make_user("other")) == []
    FeedEvent.objects.update(at=timezone.now() - MOVE_IS_NEWS)
    user.subscriptions.filter(feed=ids[3]).update(paused=True)
    assert [finding.condition for finding in findings(user)] == ["failing"]


@pytest.mark.parametrize(
    ("gap", "silent_days", "quiet"),
    [(600, 20, False), (DAY, 40, True), (6 * DAY, 100, False), (6 * DAY, 200, True), (0, 100, False), (0, 200, True)],
)
def test_how_long_a_silence_counts_as_quiet_follows_the_feed_s_rhythm(db, gap, silent_days, quiet):
    user = make_user()
    make_subscription(user, state="ok", post_gap=gap, last_posted_at=ago(silent_days))
    assert [finding.condition for finding in findings(user)] == ["quiet"] * quiet


def test_activity_counts_entries_by_week_and_keeps_the_latest_events(db):
    feed = make_subscription(make_user()).feed
    add_entries(feed, *(make_item(published=ago(days)) for days in (1, 2, 8, 360, 400)))
    for number in range(20):
        feed.events.create(kind="fetched", new_entries=number)
    activity = activity_of(feed)
    assert (activity.weeks[0], activity.weeks[-2:], activity.total) == (1, (1, 2), 4)
    assert activity.percentages[-3:] == [0, 50, 100]
    assert [event.new_entries for event in activity.events] == list(range(19, 19 - RECENT_EVENTS, -1))
