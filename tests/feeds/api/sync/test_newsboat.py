import pytest

from feeds.reading import marks
from feeds.reading.published import publish
from feeds.reading.timeline import states_of
from tests.support.factories import add_entries
from tests.support.newsboat import MARK_FEED_READ, OPEN, STAR, TOGGLE_READ, UNSTAR, Newsboat

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def origin(live_server):
    return live_server.url.replace("localhost", "127.0.0.1")


@pytest.fixture
def newsboat(tmp_path, origin, google, ids):
    newsboat = Newsboat.google_reader(tmp_path / "sync", origin, "reader", google.token)
    assert newsboat.sync() == 3
    return newsboat


def test_newsboat_follows_what_arrives_and_what_is_read_here(newsboat, user, subscription, ids):
    marks.mark_read(states_of(user, ids[:2]))
    add_entries(subscription.feed, "Fourth")
    assert newsboat.sync() == 2
    marks.mark_unread(states_of(user, ids[:1]))
    assert newsboat.sync() == 3
    assert newsboat.unread() == {"First": True, "Second": False, "Third": True, "Fourth": True}


def test_what_is_read_and_starred_in_newsboat_is_so_here(newsboat, user):
    def titles(**marked):
        return set(user.states.filter(**marked).values_list("entry__title", flat=True))

    newsboat.press(OPEN + STAR + TOGGLE_READ, until=lambda: titles(read=True, starred=True) == {"First"})
    newsboat.press(OPEN + UNSTAR + TOGGLE_READ, until=lambda: not titles(read=True) | titles(starred=True))
    newsboat.press(MARK_FEED_READ, until=lambda: not titles(read=False))
    assert newsboat.sync() == 0


def test_newsboat_gets_stars_from_the_published_list_since_its_back_end_only_sends_them(tmp_path, origin, user, ids):
    newsboat = Newsboat(tmp_path / "stars", {}, [f"{origin}/out/{publish(user, None).secret}.atom"])
    for count, key in enumerate(ids[:2], 1):
        marks.star(states_of(user, [key]))
        assert newsboat.sync() == count
    assert set(newsboat.unread()) == {"First", "Second"}
