import pytest

from feeds.jobs.foreground import enrich_now
from feeds.models import Feed, FullTextRequest
from feeds.sources.full_text import BACKFILL_ENTRIES, MAX_REFETCHES, request_one
from scrapers.listing.rules import Rule
from tests.sample_site import build
from tests.support.factories import make_subscription, make_user, rss
from tests.support.polling import poll
from tests.support.web import Reply

pytestmark = pytest.mark.django_db(transaction=True)


def prose(subject):
    return "".join(
        f"<p>Part {n} on {subject} goes on, at some length, about {subject} and the tides.</p>" for n in range(8)
    )


@pytest.fixture
def feed(server):
    server["/feed"] = rss({"title": "Tide", "link": "/tide", "description": "Part 0 on eels goes on"})
    server["/tide"] = f"<article>{prose('eels')}</article><div id=aside>{prose('gulls')[:400]}</div>"
    return make_subscription(make_user(), server.url("/feed"), full_text=True).feed


def test_the_article_is_stored_beside_the_feeds_text(feed):
    body = poll(feed).entries.get().body
    assert "Part 7 on eels" in body.full_html and "Part 0" in body.feed_html and "Part 7" not in body.feed_html
    assert not FullTextRequest.objects.exists()


def test_the_feeds_own_body_selector_is_used(feed):
    Feed.objects.update(body_selector="#aside")
    html = poll(feed).entries.get().body.full_html
    assert "gulls" in html and "eels" not in html


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<title>Before you continue</title><p>We use cookies. <button>Accept all</button>", "consent"),
        (Reply("gone", 404), "404"),
        (Reply(b"\0\1\2", type="application/x-unknown"), "cannot"),
    ],
)
def test_without_an_article_the_feeds_text_stays_and_the_cause_is_kept(feed, server, page, cause):
    server["/tide"] = page
    feed = poll(feed)
    body = feed.entries.get().body
    assert (feed.state, body.full_html, FullTextRequest.objects.count()) == ("ok", "", 0)
    assert cause in body.full_text_note


def test_a_passing_failure_is_tried_three_times(feed, server):
    server["/tide"] = Reply(status=500)
    poll(feed)
    for _ in range(4):
        FullTextRequest.objects.update(due_at=feed.due_at)
        enrich_now(None)
    assert len(server.hits_on("/tide")) == 3


def test_robots_txt_keeps_article_pages_from_being_fetched(feed, server):
    server["/robots.txt"] = Reply("User-agent: *\nDisallow: /", type="text/plain")
    assert "robots.txt" in poll(feed).entries.get().body.full_text_note
    assert server.hits_on("/tide") == []


def test_a_first_backfill_is_capped_but_later_entries_and_opened_ones_are_not(feed, server):
    def pages_asked():
        return sum(hit.path.startswith("/p") for hit in server.hits)

    server["/feed"] = rss(*(f"p{n}" for n in range(50)))
    poll(feed)
    assert pages_asked() == BACKFILL_ENTRIES
    server["/feed"] = rss(*(f"p{n}" for n in range(50, 100)))
    poll(feed)
    request_one(feed.entries.get(title="p49"))
    enrich_now(None)
    assert pages_asked() == BACKFILL_ENTRIES + 50 + 1


def test_a_thin_listing_entry_takes_its_date_and_image_from_its_page(server):
    site = build(server, items=2)
    rules = (Rule("article.card h2 a"),)
    entry = poll(make_subscription(make_user(), site.news_url, rules, full_text=True).feed).entries.latest("date")
    assert entry.published == entry.states.get().date == site.posts["news"][0].published
    assert entry.image_url and entry.summary


def test_anchors_in_a_changelog_are_not_fetched_as_articles(server):
    server["/log"] = '<h2><a href="#v2">Version 2</a></h2><h2><a href="#v1">Version 1</a></h2>'
    feed = poll(make_subscription(make_user(), server.url("/log"), (Rule("h2"),), full_text=True).feed)
    assert (feed.entries.count(), len(server.hits_on("/log"))) == (2, 1)


def test_a_notice_that_every_article_carries_is_learned_and_left_out(feed, server):
    notice = "<p>The harbour paper is kept afloat by the people along this coast who read it.</p>"
    subjects = ["crabs", "seals", "terns", "kelp"]
    for count, subject in enumerate(subjects, 1):
        server[f"/{subject}"] = f"<article>{prose(subject)}{notice}</article>"
        server["/feed"] = rss(*subjects[:count])
        poll(feed)
    assert ["afloat" in feed.entries.get(title=name).body.full_html for name in ("crabs", "kelp")] == [True, False]


def test_an_edit_has_the_page_fetched_again_but_only_so_often(feed, server):
    poll(feed)
    for number in range(MAX_REFETCHES + 2):
        server["/tide"] = f"<article>{prose('eels')}<p>This is the text of version number {number} of it.</p></article>"
        server["/feed"] = rss({"title": "Tide", "link": "/tide", "description": f"Part {number + 1} on eels goes on"})
        poll(feed)
    assert f"version number {MAX_REFETCHES - 1} " in feed.entries.get().body.full_html
