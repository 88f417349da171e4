"""The SPA worker with the real Browserless."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from feeds import outbound
from feeds.models import Feed
from scrapers.listing.rules import parse_rules
from tests.sample_site import APP_RULES, build
from tests.support.browserless import browserless  # noqa: F401
from tests.support.chromium import chromium_path
from tests.support.factories import make_subscription, make_user
from tests.support.parts import free_port
from tests.support.polling import minutes_until_due, poll, titles
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def site(server, settings, browserless):  # noqa: F811
    settings.RENDERER, settings.BROWSERLESS_URL, settings.BROWSERLESS_TOKEN = "auto", browserless.url, browserless.token
    outbound.close()
    yield build(server)
    outbound.close()


@pytest.fixture
def feed(site):
    return make_subscription(make_user(), site.app_url, parse_rules(APP_RULES)).feed


def renders(site):
    return len(site.server.hits_on("/app.js"))


def test_a_shell_is_rendered_once_and_then_read_from_its_endpoint(site, feed):
    feed = poll(feed)
    assert (feed.state, feed.js_rendered, feed.endpoint["url"]) == ("ok", True, site.server.url("/api/posts"))
    site.publish("app")
    assert (titles(poll(feed)), renders(site)) == ([post.title for post in site.posts["app"]], 1)

    Feed.objects.update(rendered_at=timezone.now() - timedelta(hours=25))
    assert (poll(feed).entries.count(), renders(site)) == (7, 2)


def test_an_endpoint_that_changes_shape_is_checked_by_a_render_at_once(site, feed):
    poll(feed)
    honest = site.server.routes["/api/posts"]
    changed = Reply(json.dumps({"error": "moved"}), type="application/json")
    site.server["/api/posts"] = lambda hit: honest(hit) if hit.headers["Referer"] else changed
    site.publish("app")
    feed = poll(feed)
    assert (feed.state, feed.endpoint, feed.entries.count(), renders(site)) == ("ok", None, 7, 2)


def test_a_feed_is_not_rendered_twice_in_five_minutes(site, feed):
    Feed.objects.update(js_rendered=True, rendered_at=timezone.now() - timedelta(minutes=1))
    assert (round(minutes_until_due(poll(feed, forced=False))), renders(site)) == (4, 0)


def test_a_failed_render_is_tried_three_times_and_then_at_the_next_poll(site, feed):
    Feed.objects.update(js_rendered=True, fixed_interval=7200, adaptive=False)
    site.server["/app/"] = Reply("Not here", 404)
    assert [round(minutes_until_due(poll(feed))) for _ in range(3)] == [5, 10, 120]
    assert "404" in Feed.objects.get().problem


def test_with_the_sidecar_down_the_feed_waits_and_says_why(site, feed, settings):
    settings.BROWSERLESS_URL = f"http://127.0.0.1:{free_port()}"
    feed = poll(feed)
    assert (feed.state, feed.failures, feed.rendered_at) == ("waiting", 0, None)
    assert "Browserless" in feed.problem


def test_an_article_that_is_a_shell_is_rendered(site, server):
    text = "<p>The tide went out, and with it went a long sentence that makes this into a real paragraph.</p>" * 8
    script = f"document.getElementById('root').innerHTML = {json.dumps(f'<article>{text}</article>')}"
    server["/shell"] = f'<title>Tide</title><body><div id="root"></div><script>{script}</script>'
    server["/list"] = '<div class="card"><a href="/shell">Tide</a></div>'
    rules = parse_rules({"post_selector": ".card"})
    feed = poll(make_subscription(make_user(), server.url("/list"), rules, full_text=True).feed)
    assert feed.entries.get().body.full_html.count("The tide went out") == 8


def test_a_rendered_pages_retry_after_holds_its_site(server, settings):
    # Browserless does not pass on a site's headers.
    settings.RENDERER = "local"
    chromium_path(), outbound.close()
    server["/app/"] = Reply("Slow down", 429, headers={"Retry-After": "3600"})
    feed = make_subscription(make_user(), server.url("/app/"), parse_rules(APP_RULES), js_rendered=True).feed
    poll(feed)
    assert "asked SlashFeed to wait" in poll(feed).problem and len(server.hits_on("/app/")) == 1
    outbound.close()
