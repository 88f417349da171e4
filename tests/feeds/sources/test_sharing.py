"""Feeds are shared, but one user's settings never change what another reads."""

import pytest

from feeds.models import Entry, Feed
from feeds.sources.ownership import own_feed
from feeds.sources.subscriptions import unfollow
from feeds.sources.wishes import apply_wishes
from scrapers.net.profile import Profile
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import poll

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def pair(server):
    server["/feed"] = rss("b", "a")
    first = make_subscription(make_user("first"), server.url("/feed"))
    poll(first.feed)
    return first, make_subscription(make_user("second"), server.url("/feed"))


def test_a_second_subscriber_shares_the_feed_and_gets_its_entries(pair, server):
    first, second = pair
    assert (first.feed_id, second.states.filter(read=False).count(), len(server.hits)) == (second.feed_id, 2, 1)


def test_the_feed_follows_the_keenest_active_subscriber(pair):
    first, second = pair
    first.interval, first.paused = 300, True
    second.interval, second.full_text = 3600, True
    first.save(), second.save()
    apply_wishes(first.feed)
    feed = Feed.objects.get()
    assert (feed.paused, feed.fixed_interval, feed.adaptive, feed.scraper_enabled) == (False, 3600, False, True)


def test_a_feed_of_ones_own_keeps_the_marks_and_leaves_the_others_alone(pair):
    first, second = pair
    second.states.filter(entry__title="a").update(read=True, starred=True)
    mine = poll(own_feed(second))
    marks = {(s.entry.title, s.entry.feed_id, s.read, s.starred) for s in second.states.all()}
    assert marks == {("a", mine.pk, True, True), ("b", mine.pk, False, False)}
    assert (mine.owner, Feed.objects.get(pk=first.feed_id).owner, first.states.count()) == (second.user, None, 2)


def test_a_password_in_the_address_is_sealed_and_the_feed_is_not_shared(pair, server):
    url = server.url("/feed").replace("//", "//me:s3cret@")
    feed = poll(make_subscription(make_user("third"), url).feed)
    assert (feed.url, feed.owner.username) == (server.url("/feed"), "third")
    assert feed.profile == Profile(server.origin, username="me", password="s3cret")
    assert "s3cret" not in str(Feed.objects.values().get(pk=feed.pk))
    assert server.hits[-1].headers["Authorization"].startswith("Basic ")


def test_the_feed_goes_with_its_last_subscriber(pair):
    unfollow(pair[:1])
    assert Entry.objects.count() == 2
    unfollow(pair[1:])
    assert (Feed.objects.count(), Entry.objects.count()) == (0, 0)
