from datetime import timedelta

import pytest
from django.utils import timezone

from feeds.models import Entry, EntryState
from feeds.reading.marks import label_named
from feeds.sources.ownership import own_feed
from feeds.sources.retention import purge
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import poll, titles

pytestmark = pytest.mark.django_db(transaction=True)
NAMES = ["listed", "unread", "starred", "labelled", "just-read", "unread-by-another", "expired"]


@pytest.fixture
def subscription(server):
    """Its entries came a year ago and were read then, but for what their titles say. Only one is still listed."""
    server["/feed"] = rss(*NAMES)
    mine, other = (make_subscription(make_user(name), server.url("/feed")) for name in ("me", "other"))
    poll(mine.feed)
    server["/feed"] = rss("listed")
    poll(mine.feed)
    long_ago = timezone.now() - timedelta(days=365)
    Entry.objects.update(date=long_ago, arrived=long_ago)
    EntryState.objects.update(read=True, read_at=long_ago)
    mine.states.filter(entry__title="unread").update(read=False, read_at=None)
    mine.states.filter(entry__title="starred").update(starred=True)
    mine.states.filter(entry__title="just-read").update(read_at=timezone.now())
    mine.states.get(entry__title="labelled").labels.add(label_named(mine.user, "Keep"))
    other.states.filter(entry__title="unread-by-another").update(read=False)
    return mine


def test_only_what_nobody_wants_any_more_is_removed(subscription):
    purge()
    assert titles(subscription.feed) == NAMES[:-1]


def test_zero_days_keeps_everything(subscription, settings):
    settings.KEEP_DAYS = 0
    purge()
    assert titles(subscription.feed) == NAMES


@pytest.mark.parametrize("own", [False, True])
def test_a_purged_item_does_not_come_back_even_edited(subscription, server, own):
    purge()
    feed = own_feed(subscription) if own else subscription.feed
    server["/feed"] = rss("fresh", {"title": "expired", "link": "/expired", "guid": "expired", "description": "Edited"})
    assert titles(poll(feed)) == ["fresh", *NAMES[:-1]]
