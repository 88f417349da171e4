"""How long to wait before the next poll. Numbers are seconds."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from feeds.models import Feed

SHORTEST = 15 * 60
LONGEST = 24 * 3600
# For a feed with too few entries to show a rhythm.
DEFAULT = 3600
# A daily blog is asked every four hours, so that a post is on average two hours old when it arrives.
POLLS_PER_POST = 6
# Spreads out feeds that were imported together.
JITTER = 0.1
# The first retries come sooner than the next poll would. Five minutes is also the least between renders of a feed.
RETRIES = (5 * 60, 10 * 60)
# Enough entries for a median that one burst does not sway.
RHYTHM_ENTRIES = 12
# However often it is refreshed, one feed is not rendered twice in this time.
RENDER_WINDOW = timedelta(minutes=5)
# How long a learned endpoint is trusted before a render checks it.
ENDPOINT_TRUST = timedelta(days=1)


def typical_gap(dates: Sequence[datetime]) -> int:
    """Between posts, from their dates, newest first. Zero where they do not tell."""
    gaps = [gap for newer, older in pairwise(dates) if (gap := (newer - older).total_seconds()) > 0]
    return int(min(median(gaps), LONGEST * POLLS_PER_POST)) if gaps else 0


def poll_interval(feed: Feed, now: datetime, fresh_seconds: int = 0) -> float:
    """The shortest that any subscriber wants. `fresh_seconds` is from Cache-Control."""
    wanted: list[float] = [feed.fixed_interval] if feed.fixed_interval else []
    if feed.adaptive or not wanted:
        silence = (now - feed.last_posted_at).total_seconds() if feed.last_posted_at else 0
        rhythm = max(feed.post_gap or DEFAULT * POLLS_PER_POST, silence / 2) / POLLS_PER_POST
        least = min(max(rhythm, feed.ttl, fresh_seconds, SHORTEST), LONGEST)
        # Upwards, so as to stay above what the site asked for, unless that would pass a day.
        jitter = random.uniform(0, JITTER) * least
        wanted.append(least + jitter if least + jitter <= LONGEST else max(least - jitter, feed.ttl, fresh_seconds))
        wanted[-1] = min(wanted[-1], LONGEST)
    return min(wanted)


def backoff(failures: int, interval: float = SHORTEST) -> float:
    """After this many failures in a row: three tries in all, then the usual polls, slowing to one a day."""
    if failures <= len(RETRIES):
        return RETRIES[failures - 1]
    return float(min(max(interval, SHORTEST * 2 ** min(failures - len(RETRIES) - 1, 10)), LONGEST))
