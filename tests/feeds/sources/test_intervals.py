from datetime import UTC, datetime, timedelta

import pytest

from feeds.models import Feed
from feeds.sources.intervals import backoff, poll_interval, typical_gap

NOW = datetime(2026, 1, 1, tzinfo=UTC)
MINUTE, HOUR, DAY = 60, 3600, 86400


def intervals(fresh_seconds=0, silence=0, **fields):
    feed = Feed(last_posted_at=NOW - timedelta(seconds=silence), **fields)
    return [poll_interval(feed, NOW, fresh_seconds) for _ in range(50)]


@pytest.mark.parametrize(
    ("fields", "least", "most"),
    [
        ({"post_gap": MINUTE}, 15 * MINUTE, 17 * MINUTE),
        ({"post_gap": DAY}, 4 * HOUR, 4.5 * HOUR),
        ({"post_gap": MINUTE, "silence": 365 * DAY}, 21 * HOUR, DAY),
        ({"post_gap": MINUTE, "ttl": 2 * HOUR}, 2 * HOUR, 2.3 * HOUR),
        ({"post_gap": MINUTE, "fresh_seconds": 3 * HOUR}, 3 * HOUR, 3.4 * HOUR),
    ],
)
def test_the_interval_follows_the_feed_with_jitter(fields, least, most):
    found = intervals(**fields)
    assert least <= min(found) < max(found) <= most


def test_no_header_stretches_the_interval_past_a_day():
    assert set(intervals(fresh_seconds=365 * DAY)) == {DAY}


def test_a_fixed_interval_wins_unless_another_subscriber_wants_a_shorter_one():
    assert set(intervals(post_gap=MINUTE, fixed_interval=HOUR, adaptive=False, ttl=DAY)) == {HOUR}
    assert max(intervals(post_gap=MINUTE, fixed_interval=HOUR, adaptive=True)) < HOUR


def test_one_burst_does_not_change_the_rhythm():
    ages = [0, 1, 2, DAY, 2 * DAY, 3 * DAY, 4 * DAY]
    assert typical_gap([NOW - timedelta(seconds=age) for age in ages]) == pytest.approx(DAY, abs=5)


def test_backoff_is_three_quick_tries_then_the_usual_polls_and_never_over_a_day():
    waits = [backoff(failures, HOUR) for failures in range(1, 2000)]
    assert waits[:3] == [5 * MINUTE, 10 * MINUTE, HOUR]
    assert waits == sorted(waits) and waits[-1] == DAY
