"""Every operation of the OpenAPI document, called by one user with the ids of another."""

import re

import pytest
from django.apps import apps

from feeds.models import ApiToken, EntryState, Subscription
from tests.feeds.api.miniflux.readers import Api, furnish, operations
from tests.support.factories import PASSWORD, add_entries, make_subscription, make_user, rss


def everything_stored():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_app_config("feeds").get_models()}


def bodies(ids, server):
    """Valid, so that it is the owner that decides."""
    rules = {"rules": {"post_selector": "h2"}}
    return {
        "POST /feeds": {"feed_url": server.url("/feed"), "category_id": ids["category_id"]},
        "PUT /feeds/{feed_id}": {"title": "Taken", "password": "taken"},
        "POST /discover": {"url": server.url("/feed")},
        "POST /preview": {"url": server.url("/feed")},
        "POST /import": f'<opml><body><outline xmlUrl="{server.url("/feed")}"/></body></opml>',
        "POST /categories": {"title": "Taken"},
        "PUT /categories/{category_id}": {"title": "Taken"},
        "PUT /entries": {"entry_ids": [ids["entry_id"]], "status": "read", "starred": True},
        "PUT /entries/{entry_id}": {"title": "Taken"},
        "POST /feeds/{feed_id}/entries/import": {"url": server.url("/taken")},
        "PUT /enclosures/{enclosure_id}": {"media_progression": 9},
        "PUT /feeds/{feed_id}/rules": rules,
        "POST /feeds/{feed_id}/rules/try": rules,
        "POST /users": {"username": "third", "password": PASSWORD},
        "PUT /users/{user_id}": {"timezone": "Asia/Tokyo"},
        "POST /api-keys": {"description": "Taken"},
    }


def with_threads(method, path):
    """These fetch in threads, which must see the test's rows."""
    fetches = path in ("/feeds/{feed_id}/refresh", "/entries/{entry_id}/fetch-content")
    return pytest.param(method, path, marks=[pytest.mark.django_db(transaction=True)] if fetches else [])


@pytest.mark.parametrize(("method", "path"), [with_threads(*operation) for operation in operations()])
def test_one_user_can_neither_read_nor_change_what_is_anothers(api, server, method, path):
    server["/feed"] = rss("a")
    owner = make_user("victoria", is_superuser=True)
    ids, owners_api = furnish(owner, server), Api(owner)
    address, body = path.format(**ids), bodies(ids, server).get(f"{method} {path}")
    before = everything_stored()

    response = api.send(method, address, body)

    assert b"victoria" not in response.content
    assert not server.hits_on("/victoria")
    after = everything_stored()
    # All that was there is the owner's, but for the caller's own token, whose use is noted.
    before[ApiToken] = [row for row in before[ApiToken] if row["user_id"] == owner.pk]
    assert not [row for model, rows in before.items() for row in rows if row not in after[model]]
    if "{" in path:
        assert response.status_code in (400, 403, 404)
        assert {model for model in after if len(after[model]) != len(before[model])} == {ApiToken}
        assert owners_api.send(method, address, body).content != response.content


@pytest.mark.parametrize(("method", "path"), operations())
def test_nothing_is_answered_without_a_token_even_to_a_browser_that_is_signed_in(client, user, method, path):
    client.force_login(user)
    response = client.generic(method, "/v1" + re.sub("{.*?}", "1", path))
    assert (response.status_code, response.json()) == (401, {"error_message": "access unauthorized"})


def test_filters_do_not_reach_into_anothers_feeds_or_categories(api, server):
    ids = furnish(make_user("victoria"), server)
    for path in ("/entries", "/entries/ids"):
        assert api.refusal("GET", f"{path}?feed_id={ids['feed_id']}") == "invalid feed ID"
        assert api.refusal("GET", f"{path}?category_id={ids['category_id']}") == "invalid category ID"
        assert api.get(f"{path}?search=victoria")["total"] == api.get(path)["total"] == 0
    assert api.get("/feeds/counters") == {"reads": {}, "unreads": {}}


def test_a_feed_cannot_be_put_into_anothers_category(api, user, server):
    theirs = furnish(make_user("victoria"), server)["category_id"]
    assert "does not belong" in api.refusal("PUT", f"/feeds/{make_subscription(user).pk}", {"category_id": theirs})


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "/feeds/{feed}", {"password": "secret", "user_agent": "Mine"}),
        ("PUT", "/feeds/{feed}", {"feed_url": "http://127.0.0.1:9/elsewhere"}),
        ("PUT", "/feeds/{feed}", {"scraper_rules": "main"}),
        ("PUT", "/feeds/{feed}", {"title": "Mine", "site_url": "https://example.org/mine"}),
        ("PUT", "/entries/{entry}", {"title": "Mine", "content": "Mine"}),
        ("POST", "/feeds/{feed}/entries/import", {"url": "https://example.org/mine"}),
    ],
)
def test_a_change_to_a_shared_feed_leaves_its_other_subscriber_as_they_were(api, user, method, path, body):
    theirs = make_subscription(other := make_user("victoria"))
    mine = make_subscription(user, theirs.feed.url)
    [entry] = add_entries(theirs.feed, "Shared")
    others_api = Api(other)
    before = others_api.get("/entries")
    api(method, path.format(feed=mine.pk, entry=entry.pk), body, 201)
    assert others_api.get("/entries") == before
    assert not Subscription.objects.get(pk=theirs.pk).feed.is_customised
    assert EntryState.objects.filter(user=user).exists()
