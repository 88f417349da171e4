import pytest

from feeds.api.miniflux.catalogue import DEFAULT_CATEGORY
from feeds.models import Feed
from feeds.reading.folders import ensure_folder
from tests.support.factories import add_entries, make_item, make_subscription, make_user, rss
from tests.support.polling import cards
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)

FRUIT = ("apples", "pears", "plums", "figs")


def create(api, url, **settings):
    return api("POST", "/feeds", {"feed_url": url, **settings}, 201)["feed_id"]


def test_a_page_with_no_feed_is_discovered_previewed_and_followed_by_inferred_rules(api, server):
    server["/"] = cards(*FRUIT)
    found = api("POST", "/discover", {"url": server.url()})
    assert found == [{"title": "Stories", "url": server.url(), "type": "listing"}]
    [source] = api("POST", "/preview", {"url": server.url()})
    assert (source["way"], source["total"], api.get("/feeds")) == ("markup", 4, [])
    feed = create(api, server.url())
    assert sorted(api.titles()) == sorted(item["title"] for item in source["items"])
    rules = api.get(f"/feeds/{feed}/rules")
    assert (rules["rules"], rules["inferred"]) == (source["rules"], True)


def test_rules_are_given_tried_and_replaced_for_their_author_alone(api, server):
    server["/"] = cards(*FRUIT)
    feed = create(api, server.url(), listing_rules={"post_selector": "article:first-child"})
    assert api.titles() == ["The story of apples, told in full"]
    wider, hits = {"rules": [{"post_selector": "article"}]}, len(server.hits)
    assert api("POST", f"/feeds/{feed}/rules/try", wider)["total"] == 4
    assert len(server.hits) == hits
    assert "post_selector" in api.refusal("PUT", f"/feeds/{feed}/rules", {"rules": {"post_selector": "a["}})
    assert api("PUT", f"/feeds/{feed}/rules", wider)["rules"] == wider["rules"]
    api("PUT", f"/feeds/{feed}/refresh", status=204)
    assert len(api.titles()) == 4
    assert Feed.objects.get().owner is not None


def test_what_cannot_be_followed_is_refused_with_the_reason_and_nothing_is_stored(api, server):
    server["/feed"] = rss("a")
    assert "404" in api.refusal("POST", "/feeds", {"feed_url": server.url("/missing")})
    assert "http" in api.refusal("POST", "/feeds", {"feed_url": "ftp://127.0.0.1/feed"})
    for wrong in ({"category_id": 99999}, {"blocklist_rules": "ads"}, {"scraper_rules": "a["}, {"cookie": "a\nb"}):
        api.refusal("POST", "/feeds", {"feed_url": server.url("/feed"), **wrong})
    assert not Feed.objects.exists()
    create(api, server.url("/feed"))
    assert api.refusal("POST", "/feeds", {"feed_url": server.url("/feed")}) == "This feed already exists."


def test_secrets_are_sent_never_returned_and_kept_when_an_app_sends_the_feed_back(api, server):
    server["/feed"] = lambda hit: rss("a") if hit.headers["Authorization"] and hit.headers["Cookie"] else Reply("", 401)
    feed = create(api, server.url("/feed").replace("//", "//hushed:hushed@"), cookie="hushed=1")
    for path in ("/feeds", "/entries", "/export", f"/feeds/{feed}"):
        assert b"hushed" not in api.send("GET", path).content
    api("PUT", f"/feeds/{feed}", api.get(f"/feeds/{feed}"), 201)
    api("PUT", f"/feeds/{feed}/refresh", status=204)
    api("PUT", f"/feeds/{feed}", {"forget_secrets": True}, 201)
    assert "401" in api.refusal("PUT", f"/feeds/{feed}/refresh")
    assert api.get(f"/feeds/{feed}")["parsing_error_count"] == 1


def test_sending_a_feed_back_unchanged_keeps_it_shared_and_in_all_its_folders(api, user):
    subscription = make_subscription(user, make_subscription(make_user("other")).feed.url)
    subscription.folders.add(ensure_folder(user, ("A",)), ensure_folder(user, ("B",)))
    shown = api.get(f"/feeds/{subscription.pk}")
    assert api("PUT", f"/feeds/{subscription.pk}", {**shown, "category_id": shown["category"]["id"]}, 201) == shown
    assert (Feed.objects.count(), subscription.folders.count()) == (1, 2)
    moved = api("PUT", f"/feeds/{subscription.pk}", {"category_id": DEFAULT_CATEGORY, "disabled": True}, 201)
    assert (moved["category"]["title"], moved["disabled"], subscription.folders.count()) == ("Uncategorized", True, 0)


def test_nested_folders_are_categories_named_by_their_paths(api, user):
    inner, subscription = ensure_folder(user, ("Tech", "Python")), make_subscription(user)
    subscription.folders.add(inner)
    add_entries(subscription.feed, "One")
    counted = [(it["title"], it["feed_count"], it["total_unread"]) for it in api.get("/categories?counts=true")]
    assert counted == [("Uncategorized", 0, 0), ("Tech", 0, 0), ("Tech / Python", 1, 1)]
    assert api.refusal("POST", "/categories", {"title": "Tech / Python"}) == "This category already exists."
    api("PUT", f"/categories/{inner.pk}", {"title": "Tech / Go"}, 201)
    inner.refresh_from_db()
    assert (inner.parent.name, inner.name) == ("Tech", "Go")
    assert api("PUT", f"/categories/{inner.pk}", {"title": "Go"}, 201)["title"] == "Go"
    api("DELETE", f"/categories/{inner.pk}", status=204)
    assert api.titles(path=f"/categories/{DEFAULT_CATEGORY}/entries") == ["One"]
    assert "cannot be" in api.refusal("DELETE", f"/categories/{DEFAULT_CATEGORY}")


def test_an_import_stores_feeds_as_due_and_fetches_nothing(api, server):
    padding = " " * 3_000_000
    api("POST", "/import", f'<opml><body><outline xmlUrl="{server.url("/feed")}"/>{padding}</body></opml>', 201)
    assert Feed.objects.get().due_at and not server.hits
    assert "not an OPML file" in api.refusal("POST", "/import", "words")


def test_content_that_cannot_be_fetched_says_why(api, user, server):
    entries = add_entries(make_subscription(user).feed, make_item(url=server.url("/missing")), make_item(url=""))
    missing, pageless = (api.refusal("GET", f"/entries/{entry.pk}/fetch-content") for entry in entries)
    assert "404" in missing and "no page" in pageless
