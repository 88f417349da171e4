"""`subscribe`, `refresh` and `preview`."""

import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from feeds.models import Entry, EntryBody, Feed, RobotsFile, Site
from feeds.sources import pacing
from scrapers.errors import ScrapeError
from tests.sample_site import NEWS_RULES, build
from tests.support.factories import make_user
from tests.support.instance import Instance
from tests.support.polling import cards
from tests.support.web import Reply

database = pytest.mark.django_db(transaction=True)


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


@pytest.fixture
def site(server):
    return build(server)


@database
def test_subscribing_stores_the_entries_and_refresh_brings_the_full_text(site):
    make_user()
    assert "Subscribed to Harbour news" in run("subscribe", site.news_url, "--user", "reader", "--full-text")
    honest = site.server.routes["/news/"]
    site.server["/news/"] = lambda hit: honest(hit).replace('"card"', '"story"')
    assert "Already subscribed" in run("subscribe", site.news_url, "--user", "reader")
    assert Entry.objects.count() == 6
    site.server["/news/"] = honest
    site.publish("news")
    assert run("refresh") == "1 feed, 1 new entry, 0 put off, 0 failed.\n"
    assert EntryBody.objects.exclude(full_html="").count() == 7
    assert run("refresh").startswith("0 feeds")


@database
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_given_rules_are_typed_and_so_the_users_own(site, tmp_path, encoding):
    user, rules = make_user(), tmp_path / "rules.json"
    rules.write_text(json.dumps(NEWS_RULES), encoding)
    run("subscribe", site.news_url, "--user", "reader", "--rules", rules, "--js")
    feed = Feed.objects.get()
    assert (feed.owner, feed.rules_typed, feed.js_rendered, feed.rules[0].date_selector) == (
        user,
        True,
        True,
        "time@datetime",
    )


@database
def test_refresh_counts_and_names_the_feeds_that_failed(site):
    make_user()
    run("subscribe", site.feed_url, "--user", "reader")
    site.server["/feed.xml"] = Reply(status=500)
    report = run("refresh", "--all")
    assert "(Low Water): The site answered 500" in report and report.endswith("1 failed.\n")
    with pytest.raises(CommandError, match="no feed 99999"):
        run("refresh", 99999)


@database
def test_a_preview_stores_nothing(site):
    site.server["/busy"] = Reply(status=429, headers={"Retry-After": "600"})
    with CaptureQueriesContext(connection) as queries:
        assert "Listing: Harbour news" in run("preview", site.news_url)
        with pytest.raises(ScrapeError, match="429"):
            run("preview", site.server.url("/busy"))
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not RobotsFile.objects.exists() and not Site.objects.exists()


@database
def test_a_preview_heeds_a_sites_retry_after(site):
    pacing.hold(site.server.host, 600)
    with pytest.raises(ScrapeError, match="asked SlashFeed to wait"):
        run("preview", site.news_url)
    assert site.server.hits == []


@database
def test_a_mistyped_user_is_met_with_the_likely_one():
    make_user()
    with pytest.raises(CommandError, match="Did you mean 'reader'"):
        run("export_opml", "--user", "Reader")


def test_with_no_command_ours_are_listed_with_what_they_do(tmp_path):
    listed = Instance(tmp_path).run().stdout
    assert re.search(r"^  subscribe +Follows a feed or a page", listed, re.MULTILINE)
    assert "sqlflush" not in listed


def test_output_is_utf_8_whatever_the_locale(tmp_path):
    (tmp_path / "feed").write_text('<rss version="2.0"><channel><item><title>Café 港</title></item></channel></rss>')
    assert "Café 港" in Instance(tmp_path, PYTHONIOENCODING="ascii").run("preview", "feed").stdout


def test_errors_are_one_line_that_names_the_remedy(tmp_path, server):
    instance = Instance(tmp_path, SLASHFEED_ALLOW_NETWORKS="")
    (tmp_path / "empty.html").touch()
    (tmp_path / "bad.json").write_text('{"post_selector": "a["}')
    for arguments, remedy in [
        (["preview", server.url()], "SLASHFEED_ALLOW_NETWORKS"),
        (["preview", "./missing.html"], "Check the path"),
        (["preview", "empty.html"], "empty.html is empty"),
        (["preview", "bad.json", "--rules", "bad.json"], "post_selector"),
        (["subscribe", server.url()], "--user"),
        (["preview", "bad.json", "--url", "http://["], "address"),
        (["refresh"], "slashfeed migrate"),
    ]:
        done = instance.run(*arguments, check=False)
        assert (done.returncode > 0, done.stderr.count("\n"), remedy in done.stderr) == (True, 1, True), done.stderr
    instance.env["SLASHFEED_SITE_INTERVAL"] = "soon"
    assert (
        instance.run("refresh", check=False).stderr == "Error: SLASHFEED_SITE_INTERVAL must be a number of seconds.\n"
    )
    assert server.hits == []


def test_batch_preview_answers_each_line_in_order_with_no_database(tmp_path, site):
    (tmp_path / "list").write_text(cards("ash", "bay", "cove"))
    (tmp_path / "feed").write_text('<rss version="2.0"><channel><item><title>a</title></item></channel></rss>')
    (tmp_path / "shell").write_text(site.server.routes["/app/"])
    (tmp_path / "article").write_text(site.server.routes[site.posts["news"][0].path])
    requests = [
        {"file": name, "url": "https://example.org/"} for name in ("list", "feed", "shell", "article", "missing")
    ]
    requests.append({"file": "list", "as": "listing", "rules": {"post_selector": ".none"}})
    lines = Instance(tmp_path).run("preview", "--batch", input="\n".join([*map(json.dumps, requests), "{"])).stdout
    answers = [json.loads(line) for line in lines.splitlines()]
    assert [answer["kind"] for answer in answers] == ["listing", "feed", "shell", "article", *["nothing"] * 3]
    assert [bool(answer["error"]) for answer in answers] == [False] * 4 + [True, False, True]
    assert answers[0]["items"][0]["url"] == "https://example.org/posts/ash"
    assert not (tmp_path / "data" / "slashfeed.sqlite3").exists()
