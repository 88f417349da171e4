import feedparser
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from feeds.models import EntryBody, PublishedFeed
from feeds.reading import marks
from feeds.reading.folders import ensure_folder
from feeds.reading.published import publish, without_address
from feeds.reading.timeline import states_of
from scrapers.items import Enclosure
from scrapers.page import Page
from scrapers.syndication.parse import parse_feed
from tests.support.factories import add_entries, make_item, make_subscription, make_user

KINDS = pytest.mark.parametrize("kind", ["atom", "json"])


def address(user, what, kind="atom"):
    return f"/out/{publish(user, what).secret}.{kind}"


def items_at(client, url):
    reply = client.get(url)
    return parse_feed(Page("https://example.net/", reply.content, reply["Content-Type"]), []).items


@KINDS
def test_each_kind_of_list_is_published_without_a_login(client, user, subscription, ids, kind):
    add_entries(make_subscription(user).feed, "Elsewhere")
    add_entries(make_subscription(make_user("other")).feed, "Third")
    subscription.folders.add(ensure_folder(user, ("World", "Coast")))
    marks.star(states_of(user, ids[:1]))
    marks.label(states_of(user, ids[1:2]), label := marks.label_named(user, "Later"))
    for what, titles in [
        (subscription, ["Third", "Second", "First"]),
        (ensure_folder(user, ("World",)), ["Third", "Second", "First"]),
        (None, ["First"]),
        (label, ["Second"]),
        (user.saved_searches.create(name="Thirds", query="third"), ["Third"]),
    ]:
        assert [item.title for item in items_at(client, address(user, what, kind))] == titles


@KINDS
def test_an_entry_comes_with_its_full_text_and_enclosures(client, user, subscription, kind):
    sound = Enclosure("https://example.org/a.mp3", "audio/mpeg", 7)
    [entry] = add_entries(subscription.feed, make_item("A <b> & c", content="Teaser", enclosures=(sound,)))
    user.subscriptions.update(full_text=True)
    EntryBody.objects.update(full_html="<p>Whole &amp; more</p>")
    [item] = items_at(client, address(user, subscription, kind))
    assert (item.title, item.url, item.content) == ("A <b> & c", entry.url, "<p>Whole &amp; more</p>")
    assert (item.enclosures, item.author) == ((sound,), "Harbour news")


def test_the_atom_is_well_formed_even_when_empty(client, user):
    feed = feedparser.parse(client.get(address(user, None)).content)
    assert (feed.bozo, feed.version, feed.feed.title, feed.entries) == (False, "atom10", "Starred", [])


@pytest.mark.parametrize("validator, header", [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")])
def test_it_is_unmodified_until_something_in_it_changes(client, user, subscription, ids, validator, header):
    url = address(user, subscription)
    for change in (
        lambda: add_entries(subscription.feed, "Fourth"),
        lambda: EntryBody.objects.filter(entry=ids[0]).update(full_html="Whole"),
        lambda: user.subscriptions.update(title="Quay"),
        lambda: states_of(user, ids[:1]).update(hidden=True),
    ):
        condition = {header: client.get(url)[validator]}
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url, headers=condition).status_code == 304
        assert not [query for query in queries if "feed_html" in query["sql"] or "UPDATE" in query["sql"]]
        change()
        assert client.get(url, headers=condition).status_code == 200


@KINDS
@pytest.mark.parametrize("url", ["https://example.org/feed?a=1&key=hush", "https://example.org/hush/"])
def test_the_address_of_the_source_is_never_revealed(client, user, kind, url):
    subscription = make_subscription(user, url, site_url=url, title=url)
    html = f'<a href="{url.replace("&", "&amp;")}#note">Note</a>'
    add_entries(subscription.feed, make_item(url=f"{url}#1", content=html, enclosures=(Enclosure(url),)))
    text = client.get(address(user, subscription, kind)).text
    assert "Note" in text
    assert "hush" not in text


@pytest.mark.parametrize(
    "link", ["https://example.org/blog/post", "https://example.org/blog.png", "https://example.org/blogs"]
)
def test_links_that_only_begin_like_the_source_are_kept(link):
    assert without_address(link, "https://example.org/blog") == link


def test_the_address_ends_with_the_list_or_the_account(client, user, subscription):
    of_feed, of_stars = address(user, subscription), address(user, None)
    assert address(user, None) == of_stars
    subscription.delete()
    assert [client.get(url).status_code for url in (of_feed, of_stars, "/out/guess.atom")] == [404, 200, 404]
    user.is_active = False
    user.save()
    assert client.get(of_stars).status_code == 404
    assert PublishedFeed.objects.count() == 1
