"""Real clients against a running server."""

import miniflux
import pytest

from feeds.jobs.foreground import poll_now
from feeds.models import Feed, Icon
from tests.support.factories import add_entries, make_subscription, rss
from tests.support.newsboat import OPEN, TOGGLE_READ, Newsboat

pytestmark = pytest.mark.django_db(transaction=True)

ARTICLE = "<article>" + "<p>The whole story is told here, at its leisure, in many words.</p>" * 30 + "</article>"


@pytest.mark.parametrize("scheme", ["header", "basic"])
def test_the_official_client_follows_reads_and_leaves_a_feed(live_server, server, api, user, scheme):
    server["/"] = '<html><head><link rel="alternate" type="application/rss+xml" href="/feed"></head></html>'
    server["/feed"], server["/b"] = rss("b", "a"), ARTICLE
    credentials = {"api_key": api.token} if scheme == "header" else {"username": "reader", "password": api.token}
    client = miniflux.Client(live_server.url, **credentials)
    assert client.me()["id"] == user.pk
    assert client.get_version()["commit"].startswith("SlashFeed")
    assert client.get_integrations_status() is False

    category = client.update_category(client.create_category("News")["id"], "Daily")["id"]
    [found] = client.discover(server.url())
    assert found == {"title": "Test feed", "url": server.url("/feed"), "type": "rss"}
    feed = client.create_feed(found["url"], category, crawler=False)
    assert client.update_feed(feed, title="Mine")["category"]["title"] == "Daily"
    assert client.get_category_feeds(category) == client.get_feeds() == [client.get_feed(feed)]

    a, b = (entry["id"] for entry in client.get_feed_entries(feed, order="title")["entries"])
    client.update_entries([a], "read")
    client.toggle_bookmark(b)
    assert set(user.states.values_list("entry", "read", "starred")) == {(a, True, False), (b, False, True)}
    assert client.get_feed_counters() == {"reads": {str(feed): 1}, "unreads": {str(feed): 1}}
    user.states.filter(entry=a).update(read=False, starred=True)
    assert client.get_entries(status=["unread"], starred=True)["total"] == 2
    assert client.get_entry(b) == client.get_feed_entry(feed, b) == client.get_category_entry(category, b)
    assert "The whole story" in client.fetch_entry_content(b)["content"]

    server["/feed"] = rss("c", "b", "a")
    client.refresh_feed(feed)
    assert client.get_category_entries(category)["total"] == 3
    server["/feed"] = rss("d", "c", "b", "a")
    client.refresh_all_feeds()
    poll_now(Feed.objects.values_list("pk", flat=True), forced=False)
    assert client.get_entries(status="unread")["total"] == 4
    client.mark_user_entries_as_read(user.pk)
    assert client.get_feed_counters()["unreads"] == {}

    Icon.objects.update(data=b"picture", media_type="image/png")
    icon = client.get_icon(client.get_feed(feed)["icon"]["icon_id"])
    assert icon == client.get_feed_icon(feed) and icon["data"] == "image/png;base64,cGljdHVyZQ=="

    exported = client.export_feeds()
    client.delete_feed(feed)
    client.delete_category(category)
    with pytest.raises(miniflux.ResourceNotFound):
        client.get_feed(feed)
    client.import_feeds(exported)
    assert [(it["title"], it["category"]["title"]) for it in client.get_feeds()] == [("Mine", "Daily")]
    with pytest.raises(miniflux.AccessUnauthorized):
        miniflux.Client(live_server.url, api_key="wrong").me()


def test_newsboat_counts_and_syncs_what_is_read_in_both_directions(live_server, tmp_path, api, user, server):
    """Its Miniflux back end knows nothing of stars."""
    subscription = make_subscription(user, server.url("/feed"))
    add_entries(subscription.feed, "C", "B", "A")
    newsboat = Newsboat.miniflux(tmp_path / "newsboat", live_server.url, "reader", api.token)
    assert newsboat.sync() == 3

    user.states.filter(entry__title="B").update(read=True)
    assert newsboat.sync() == 2
    assert newsboat.unread() == {"A": True, "B": False, "C": True}

    first = user.states.filter(entry__title="A")
    newsboat.press(OPEN + TOGGLE_READ, until=first.filter(read=True).exists)
    assert api.titles("status=unread") == ["C"]
    user.states.filter(entry__title="B").update(read=False)
    assert newsboat.sync() == 2
