import logging
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from feeds import outbound
from feeds.jobs.dispatch import dispatch
from feeds.jobs.foreground import poll_now
from feeds.jobs.upkeep import prune
from feeds.models import Feed, Lease, WorkerGroup
from feeds.sources import leases, pacing, tally
from feeds.sources.tally import Result
from feeds.sources.visitor import Visitor
from scrapers.browser.renderer import RendererUnavailable
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import poll
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)
ARTICLE = "<article><h1>One</h1>" + "<p>A sentence that is long enough to be part of an article, truly.</p>" * 20


@pytest.fixture
def staff(client):
    client.force_login(user := make_user(is_staff=True))
    return user


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return {" ".join([it.name.removeprefix("slashfeed_"), *it.labels.values()]): it.value for it in samples}


def test_metrics_and_status_are_for_staff_or_the_token(client, settings):
    def with_token(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert (client.get("/metrics").status_code, with_token(""), client.get("/status/").status_code) == (401, 401, 302)
    settings.METRICS_TOKEN = "sesame"
    assert [with_token(token) for token in ("sesame", "", "sésame")] == [200, 401, 401]
    client.force_login(make_user())
    assert (client.get("/metrics").status_code, client.get("/status/").status_code) == (401, 403)


def test_each_fetch_is_one_line_and_one_count_that_outlives_its_feed(client, staff, server, caplog):
    server["/good?key=hush"], server["/One"], server["/bad"] = rss("One"), ARTICLE, Reply(status=500)
    good = make_subscription(staff, server.url("/good?key=hush"), full_text=True).feed
    bad = make_subscription(staff, server.url("/bad")).feed
    with caplog.at_level(logging.INFO, "feeds"):
        poll_now([good.pk, bad.pk], forced=True)
        poll(good)
    lines = [re.sub(r"seconds=\d+\.\d+", "seconds", line) for line in caplog.messages if "lane=icons" not in line]
    assert sorted(lines) == [
        f"lane=enrich entry={good.entries.get().pk} site=127.0.0.1 result=done new=0 seconds",
        f"lane=xml feed={good.pk} site=127.0.0.1 result=done new=1 seconds",
        f"lane=xml feed={good.pk} site=127.0.0.1 result=unchanged new=0 seconds",
        f"lane=xml feed={bad.pk} site=127.0.0.1 result=failed new=0 seconds "
        "The site answered 500 Internal Server Error. The trouble is on its side.",
    ]
    assert scrape(client)["feeds failing"] == 1
    staff.subscriptions.all().delete()
    prune()
    found = scrape(client)
    assert [found[f"fetches_total xml {result}"] for result in Result] == [1, 1, 0, 1]
    assert (found["fetch_seconds_count xml"], found["fetches_total enrich done"]) == (3, 1)


def test_depth_and_lag_count_what_waits_but_not_what_is_paused_or_held(client, staff):
    for site in ("a.example", "b.example", "paused.example", "held.example"):
        make_subscription(staff, f"https://{site}/feed")
    Feed.objects.update(due_at=timezone.now() - timedelta(hours=1))
    Feed.objects.filter(site="paused.example").update(paused=True)
    pacing.hold("held.example", 600)

    def queue():
        found = scrape(client)
        depth, running, lag = (found[f"queue_{name} xml fetch"] for name in ("depth", "running", "lag_seconds"))
        return depth, running, lag >= 3600

    assert queue() == (2, 0, True)
    dispatch()
    assert queue() == (2, 0, True)
    leases.start(Lease.objects.get().pk)
    assert queue() == (0, 2, False)


def test_times_fall_into_cumulative_buckets(client, staff):
    tally.add(tally.RENDER, [(Result.DONE, 0.1), (Result.DONE, 3), (Result.FAILED, 42)])
    tally.add(tally.RENDER, [(Result.DONE, 4), (Result.DONE, 900)])
    found = scrape(client)
    assert [found[f"render_seconds_bucket {le} done"] for le in ("0.1", "2.5", "5.0", "60.0", "+Inf")] == [
        1,
        1,
        3,
        3,
        4,
    ]
    assert found["render_seconds_sum done"] == pytest.approx(907.1)
    assert found["database_bytes"] > 0


def test_a_sidecar_that_is_down_shows_on_the_status_page_and_as_a_deferred_render(client, staff, settings, server):
    settings.RENDERER, settings.BROWSERLESS_URL, settings.BROWSER_PROXY = "browserless", server.origin, "off"
    server.close()
    outbound.close()
    try:
        with Visitor() as visitor, pytest.raises(RendererUnavailable):
            visitor.render(server.url(), Feed(ignore_robots=True))
        assert "Unavailable" in client.get("/status/").text
    finally:
        outbound.close()
    assert scrape(client)["render_seconds_count deferred"] == 1


def test_the_status_page_names_the_trouble_but_no_feeds_address(client, staff):
    make_subscription(make_user("ann"), "https://down.example/hush", state="failing", problem="It <b>broke</b>.")
    pacing.hold("busy.example", 600)
    page = client.get("/status/").text
    for text in ("No worker is running", "down.example", "It &lt;b&gt;broke", "busy.example", "turned off"):
        assert text in page
    assert "hush" not in page
    WorkerGroup("attic 7", timezone.now()).save()
    page = client.get("/status/").text
    assert "attic 7" in page and "No worker is running" not in page
