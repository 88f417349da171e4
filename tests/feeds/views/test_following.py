"""Adding a feed, its settings and its rules, over HTTP. tests/browser/test_following.py has the journeys."""

import json

import pytest
from django.urls import reverse

from feeds.jobs.dispatch import run_task
from feeds.models import Feed, FullTextRequest, Lease, Preview, Snapshot
from scrapers.listing.rules import Rule
from tests.sample_site import build
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import cards, poll
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)
RULES = (Rule("article.card"),)


@pytest.fixture
def user(client):
    client.force_login(user := make_user())
    return user


@pytest.fixture
def listing(user, server):
    server["/list"] = cards("cove", "bay", "ash")
    subscription = make_subscription(user, server.url("/list"), RULES)
    poll(subscription.feed)
    return subscription


def paste(client, url, **fields):
    address = client.post(reverse("add_feed"), {"url": url, "rendering": "auto", **fields}).url
    assert "Fetching the page" in client.get(address).text
    run_task(Lease.objects.get(lane="preview").pk)
    return address, client.get(address)


def save_settings(client, subscription, **changes):
    fields = {"url": Feed.objects.get(subscriptions=subscription).url, "rendering": "auto", **changes}
    return client.post(reverse("subscription_settings", args=[subscription.pk]), fields)


def rule_fields(**rule):
    counts = {"listing_rules-TOTAL_FORMS": 1, "listing_rules-INITIAL_FORMS": 1}
    return counts | {f"listing_rules-0-{name}": value for name, value in rule.items()}


@pytest.mark.parametrize(("path", "full_text"), [("/feed.xml", True), ("/atom.xml", False), ("/news/", True)])
def test_full_text_is_proposed_for_listings_and_teasers_only(client, user, server, path, full_text):
    build(server)
    assert paste(client, server.url(path))[1].context["subscribe_form"]["full_text"].value() is full_text


def test_subscribing_asks_the_site_for_nothing(client, user, server):
    address, _ = paste(client, build(server).news_url)
    asked = len(server.hits)
    client.post(address, {"title": "Harbour news", "new_folder": "Coast"})
    subscription = user.subscriptions.get()
    assert (subscription.states.count(), len(server.hits)) == (6, asked)
    assert (subscription.title, subscription.folders.get().name, subscription.feed.owner) == ("", "Coast", None)


def test_a_password_opens_a_feed_and_is_never_shown_again(client, user, server):
    server["/feed"] = lambda hit: rss("a") if hit.headers["Authorization"] else Reply(status=401)
    assert "401" in paste(client, server.url("/feed"))[1].text
    address, page = paste(client, server.url("/feed").replace("//", "//me:s3cret@"))
    client.post(address, {"title": "Mine"})
    subscription = user.subscriptions.get()
    settings_page = client.get(reverse("subscription_settings", args=[subscription.pk]))
    assert "s3cret" not in page.text + settings_page.text + str(list(Preview.objects.values()))
    assert (subscription.feed.owner, poll(subscription.feed).state) == (user, "ok")


def test_personal_settings_keep_a_feed_shared_and_fetch_settings_split_it(client, listing, server):
    other = make_subscription(make_user("other"), listing.feed.url, RULES)
    save_settings(client, listing, title="Mine", interval=3600, paused="on")
    assert Feed.objects.count() == 1
    save_settings(client, listing, cookies="Cookie: a=1", headers="X-Key: k")
    mine = poll(Feed.objects.get(owner=listing.user))
    assert (server.hits[-1].headers["Cookie"], server.hits[-1].headers["X-Key"], mine.entries.count()) == (
        "a=1",
        "k",
        3,
    )
    poll(other.feed)
    assert server.hits[-1].headers["Cookie"] is None


def test_stored_secrets_stay_unless_forgotten_or_the_site_changes(client, listing, make_server):
    def cookies():
        return Feed.objects.get().profile.cookies

    save_settings(client, listing, cookies="a=1")
    save_settings(client, listing, user_agent="Other/1.0")
    assert cookies() == "a=1"
    save_settings(client, listing, url=make_server().url())
    assert cookies() == ""
    save_settings(client, listing, cookies="a=2")
    save_settings(client, listing, forget_secrets="on")
    assert cookies() == ""


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"headers": "no colon"}, "Line 1"),
        ({"headers": "Host: elsewhere"}, "sets the Host header itself"),
        ({"user_agent": "a\r\nX-Evil: 1"}, "one line"),
        ({"url": "file:///nothing"}, "Only http"),
        ({"actions-kind": "click", "actions-selector": ""}, "needs a selector"),
        ({"actions-kind": "script", "actions-selector": "alert(1)"}, "one of these kinds"),
    ],
)
def test_bad_settings_are_explained_and_not_saved(client, listing, fields, message):
    assert message in save_settings(client, listing, title="New", **fields).text
    assert (listing.user.subscriptions.get().title, Feed.objects.get().owner) == ("", None)


def test_page_actions_are_saved_in_order(client, listing):
    rows = {"actions-kind": ["dismiss", "", "click_repeatedly"], "actions-selector": ["", "", ".more"]}
    save_settings(client, listing, **rows, **{"actions-limit": ["", "", "3"]})
    assert [(one["kind"], one["limit"]) for one in Feed.objects.get().actions] == [
        ("dismiss", 10),
        ("click_repeatedly", 3),
    ]


def test_rules_are_checked_saved_and_can_be_taken_back(client, listing):
    editor = reverse("rule_editor", args=[listing.pk])
    assert "not saved" in client.post(editor, rule_fields(post_selector="a[")).text
    client.post(editor, rule_fields(post_selector="main h2"))
    feed = Feed.objects.get()
    assert (feed.rules, feed.rules_typed, feed.owner) == ((Rule("main h2"),), True, listing.user)
    client.post(reverse("restore_rules", args=[listing.pk, feed.events.get(kind="rules").pk]))
    assert (poll(feed).rules, feed.entries.count()) == (RULES, 3)


def test_trying_rules_fetches_nothing_and_warns(client, listing, server):
    asked = len(server.hits)

    def tried(**rule):
        return client.post(reverse("try_rules", args=[Snapshot.objects.get().pk]), {"rules": json.dumps([rule])}).json()

    assert "3 posts" in tried(post_selector="article")["html"]
    assert "match no posts" in tried(post_selector=".none")["html"]
    assert "same link" in tried(post_selector="article", url_selector="xpath://nav/a")["html"]
    assert "post_selector" in tried(post_selector="a[")["error"]
    assert len(server.hits) == asked


def test_a_body_selector_has_a_preview_and_can_redo_old_entries(client, listing, server):
    entry = listing.feed.entries.first()
    words = "<p>Here is the one part of the page that this reader wants, and it is long enough to count as text.</p>"
    server[entry.url.removeprefix(server.origin)] = (
        f"<div id=own>{words * 3}</div><div>{'<p>Other words.</p>' * 80}</div>"
    )
    for _ in range(2):
        shown = client.post(reverse("article_preview", args=[listing.pk]), {"entry": entry.pk, "body_selector": "#own"})
    assert "one part" in shown.text and "Other words" not in shown.text
    assert len(server.hits_on(entry.url.removeprefix(server.origin))) == 1

    entry.body.full_html = "<p>Old</p>"
    entry.body.save()
    client.post(reverse("article_selectors", args=[listing.pk]), {"body_selector": "#own"})
    assert not FullTextRequest.objects.filter(entry=entry).exists()
    client.post(reverse("article_selectors", args=[listing.pk]), {"body_selector": "#own", "redo": "on"})
    assert "one part" in poll(listing.feed).entries.get(pk=entry.pk).body.full_html


def test_nothing_of_another_users_can_be_seen_or_changed(client, listing, server):
    paste(client, listing.feed.url)
    preview = Preview.objects.get()
    client.force_login(make_user("other"))
    own = [
        "subscription_settings",
        "unsubscribe",
        "rule_editor",
        "rule_editor_page",
        "article_selectors",
        "article_preview",
    ]
    posts = [reverse(name, args=[listing.pk]) for name in own] + [
        reverse("choice_rules", args=[preview.choices.first().pk]),
        *(reverse("try_rules", args=[snapshot.pk]) for snapshot in Snapshot.objects.all()),
    ]
    gets = [
        reverse("page_progress", args=[preview.pk]),
        *(reverse("snapshot", args=[s.pk]) for s in Snapshot.objects.all()),
    ]
    assert {client.post(url).status_code for url in posts} | {client.get(url).status_code for url in gets} == {404}
    assert client.get(reverse("preview", args=[preview.pk])).url == reverse("add_feed")
