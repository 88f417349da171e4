import pytest
from django.urls import NoReverseMatch, reverse

from feeds.models import Feed, Lease, Site
from feeds.sources import pacing
from scrapers.listing.rules import Rule
from tests.support.factories import make_subscription, make_user
from tests.support.polling import cards, poll
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)
LIST, ADD = reverse("admin:feeds_feed_changelist"), reverse("admin:feeds_feed_add")


def form(url, selector="article", **fields):
    rules = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-post_selector": selector}
    return {"url": url, "feed_type": "spa_listing", **{f"listing_rules-{k}": v for k, v in rules.items()}, **fields}


def test_a_new_listing_is_followed_by_its_creator_and_starts_at_once(admin_client, admin_user, server):
    admin_client.post(ADD, form(server.url(), js_rendered="on", scraper_enabled="on"))
    subscription = admin_user.subscriptions.get()
    feed = subscription.feed
    assert (feed.rules, feed.rules_typed, feed.rendering, subscription.full_text) == (
        (Rule("article"),),
        True,
        "always",
        True,
    )
    assert Lease.objects.get().lane == "spa-render"
    assert "already has this address" in admin_client.post(ADD, form(server.url())).text


def test_a_bad_selector_is_rejected_beside_its_field(admin_client, server):
    errors = admin_client.post(ADD, form(server.url(), "div[")).context["inline_admin_formsets"][0].formset.errors
    assert list(errors[0]) == ["post_selector"] and not Feed.objects.exists()


def test_rules_can_be_tested_before_anything_is_saved(admin_client, server):
    server["/"] = cards("ash", "bay")
    page = admin_client.post(reverse("admin:feeds_feed_page", args=[0]), form(server.url())).json()
    assert "2 posts" in admin_client.post(page["try_rules"], {"rules": '{"post_selector": "article"}'}).json()["html"]
    assert not Feed.objects.exists()


def test_secrets_are_refused_on_a_feed_that_several_follow(admin_client, server):
    feed = make_subscription(make_user("one"), server.url()).feed
    make_subscription(make_user("two"), server.url())
    answer = admin_client.post(reverse("admin:feeds_feed_change", args=[feed.pk]), form(feed.url, cookies="a=1"))
    assert "Several users" in answer.text and Feed.objects.get().sealed_secrets == ""


def test_the_list_shows_the_last_result_and_refreshes(admin_client, server):
    server["/"] = Reply(status=500)
    feed = poll(make_subscription(make_user(), server.url()).feed)
    assert "Failing. The site answered 500" in admin_client.get(LIST).text
    admin_client.post(LIST, {"action": "refresh", "_selected_action": feed.pk})
    assert Feed.objects.get().lease.lane == "xml"


def test_staff_can_end_a_sites_hold(admin_client):
    pacing.hold("example.org", 3600)
    admin_client.post(reverse("admin:feeds_site_changelist"), {"action": "release", "_selected_action": "example.org"})
    assert Site.objects.exists() and not pacing.held_sites()


def test_the_admin_cannot_schedule_functions_and_is_closed_to_ordinary_users(client):
    with pytest.raises(NoReverseMatch):
        reverse("admin:django_q_schedule_add")
    client.force_login(make_user())
    assert client.get(LIST).status_code == client.post(reverse("admin:feeds_feed_page", args=[0])).status_code == 302
