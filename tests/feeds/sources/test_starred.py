import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from feeds.jobs.foreground import poll_now
from feeds.models import Entry, Feed, FeedEvent
from feeds.sources.opml import export_opml
from feeds.sources.starred import StarredCounts, export_starred, import_starred
from scrapers.syndication.starred import SavedEntry, read_starred
from tests.support.factories import add_entries, make_item, make_subscription, make_user

FEED = "https://a.example/feed"
WHEN = datetime(2024, 3, 5, 12, tzinfo=UTC)
POST = make_item("A post", url="https://a.example/post", content="<p>The original</p>", published=WHEN)
SAVED = SavedEntry(replace(POST, url=POST.url + "?utm_source=x", content="<p>A copy</p>"), FEED, labels=("Keep",))


@pytest.fixture
def user(db):
    return make_user()


def marks(user):
    return list(user.states.values_list("entry__body__feed_html", "starred", "read", "labels__name"))


def test_an_entry_of_no_followed_feed_is_readable_and_nothing_is_polled(user, server):
    saved = replace(SAVED, feed_url=server.url("/feed"))
    assert import_starred(user, [saved]) == StarredCounts(found=0, shelved=1)
    assert marks(user) == [("<p>A copy</p>", True, True, "Keep")]
    poll_now(list(Feed.objects.values_list("pk", flat=True)), forced=True)
    assert not server.hits
    assert not FeedEvent.objects.exists()
    assert "<outline" not in export_opml(user)


def test_an_entry_that_a_feed_holds_is_starred_there_and_not_changed(user):
    add_entries(make_subscription(user, FEED).feed, POST)
    assert import_starred(user, [SAVED]) == StarredCounts(found=1, shelved=0)
    assert marks(user) == [("<p>The original</p>", True, False, "Keep")]
    assert Feed.objects.count() == 1


def test_an_entry_from_before_the_user_joined_is_found_too(user):
    add_entries(make_subscription(user, FEED).feed, POST)
    user.states.all().delete()
    import_starred(user, [SAVED])
    assert marks(user) == [("<p>The original</p>", True, True, "Keep")]


def test_imported_text_never_reaches_a_shared_feed(user):
    other = make_user("other")
    shared = make_subscription(other, FEED).feed
    make_subscription(user, FEED)
    import_starred(user, [SAVED])
    assert Entry.objects.get().feed.owner == user
    add_entries(shared, POST)
    assert marks(other) == [("<p>The original</p>", False, False, None)]


def test_a_feed_that_only_another_user_follows_is_not_looked_into(user):
    add_entries(make_subscription(make_user("other"), FEED).feed, POST)
    import_starred(user, [SAVED])
    assert marks(user) == [("<p>A copy</p>", True, True, "Keep")]


@pytest.mark.parametrize("others_follow", [False, True])
def test_the_original_replaces_the_copy_when_it_arrives(user, others_follow):
    import_starred(user, [SAVED])
    add_entries(make_subscription(make_user("other") if others_follow else user, FEED).feed, POST)
    make_subscription(user, FEED)
    assert marks(user) == [("<p>The original</p>", True, True, "Keep")]
    assert [it.feed.url for it in user.subscriptions.all()] == [FEED]


def test_an_aggregator_s_link_to_the_post_is_not_the_post(user):
    link = replace(POST, content="<p>Comments</p>", published=WHEN + timedelta(hours=3))
    add_entries(make_subscription(user, "https://links.example/feed").feed, link)
    assert import_starred(user, [SAVED]).shelved == 1


def test_posts_that_share_a_link_and_a_title_are_told_apart_by_date(user):
    posts = [replace(POST, guid=str(day), published=WHEN + timedelta(days=day)) for day in range(3)]
    entries = add_entries(make_subscription(user, FEED).feed, *posts[:2])
    assert import_starred(user, [SavedEntry(post, FEED) for post in posts[1:]]) == StarredCounts(found=1, shelved=1)
    assert [entry.states.get().starred for entry in entries] == [False, True]


def test_a_later_post_under_the_same_link_and_title_does_not_replace_a_copy(user):
    feed = make_subscription(user, FEED).feed
    add_entries(feed, replace(POST, guid="1", title="Down", published=WHEN + timedelta(days=1)))
    import_starred(user, [SAVED])
    add_entries(feed, replace(POST, guid="2", published=WHEN + timedelta(days=2)))
    assert user.states.get(starred=True).entry.body.feed_html == "<p>A copy</p>"


def test_a_second_import_adds_nothing(user):
    sparse = [make_item(url=""), replace(make_item(), title=""), replace(POST, url="", title="")]
    entries = [SAVED, SAVED, *map(SavedEntry, sparse)]
    assert import_starred(user, entries) == StarredCounts(found=0, shelved=4)
    assert import_starred(user, entries) == StarredCounts(found=4, shelved=0)


def test_an_export_holds_the_user_s_stars_alone_and_comes_back_unchanged(user):
    other = make_user("other")
    make_subscription(other, "https://b.example/feed")
    starred, _ = add_entries(make_subscription(user, "https://b.example/feed", title="B").feed, "Starred", "Plain")
    user.states.filter(entry=starred).update(starred=True)
    import_starred(user, [SAVED])
    text = "".join(export_starred(user))
    origins = [(item["title"], item["origin"]["streamId"]) for item in json.loads(text)["items"]]
    assert origins == [("Starred", "feed/https://b.example/feed"), ("A post", f"feed/{FEED}")]
    assert json.loads("".join(export_starred(other)))["items"] == []
    third = make_user("third")
    import_starred(third, read_starred(text.encode()).entries)
    assert "".join(export_starred(third)) == text
    assert import_starred(user, read_starred(text.encode()).entries).shelved == 0


def test_queries_do_not_grow_with_the_file(db):
    def queries(count):
        user = make_user(f"user{count}")
        items = [make_item() for _ in range(2 * count)]
        add_entries(make_subscription(user).feed, *items[:count])
        with CaptureQueriesContext(connection) as captured:
            import_starred(user, [SavedEntry(item, labels=(item.title,)) for item in items])
            list(export_starred(user))
        return len(captured)

    assert queries(2) == queries(40)
