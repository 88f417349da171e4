import pytest

from scrapers.page import Page
from scrapers.syndication.discovery import MAX_FEEDS, FeedLink, advertised_feeds, platform_feeds, usual_places


def advertised(html):
    return advertised_feeds(Page.of_html("https://example.org/blog/", html))


def test_posts_come_before_comments():
    assert advertised(
        '<link rel="alternate" type="application/rss+xml" title="Comments Feed" href="/c.xml">'
        '<link rel="Alternate" type="application/atom+xml; charset=utf-8" title=" Posts " href="posts.xml">'
    ) == [
        FeedLink("https://example.org/blog/posts.xml", "Posts"),
        FeedLink("https://example.org/c.xml", "Comments Feed"),
    ]


def test_link_tags_come_before_anchors_and_each_feed_once():
    found = advertised(
        '<base href="/site/"><a href="rss.xml">Follow</a><a href="/syndicate">RSS</a><a href="feed.json">JSON</a>'
        '<a href="feed://example.org/all.atom">All</a><link rel="alternate" type="application/json" href="feed.json">'
    )
    paths = [link.url.removeprefix("https://example.org") for link in found]
    assert paths == ["/site/feed.json", "/site/rss.xml", "/syndicate", "/all.atom"]


@pytest.mark.parametrize(
    "html",
    [
        '<link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/7">',
        '<link rel="alternate" type="text/xml+oembed" href="/oembed?url=/feed">',
        '<link rel="alternate" hreflang="de" href="/de/why-rss/">',
        '<link rel="alternate" type="application/rss+xml" href="javascript:feed()">',
        '<link rel="alternate" type="application/rss+xml" href="">',
        '<a href="/feedback">Feedback</a><a href="/sitemap.xml">Map</a><a href="/why-rss">Why RSS matters</a>',
        '<a href="https://reader.example/add?url=https://example.org/feed">RSS</a><a href="#">RSS</a>',
    ],
)
def test_other_links_are_not_taken_for_feeds(html):
    assert advertised(html) == []


def test_a_directory_of_feeds_gives_only_the_first_few():
    assert len(advertised("".join(f'<a href="/{number}/feed/">x</a>' for number in range(100)))) == MAX_FEEDS


def test_the_sections_own_places_come_before_the_sites():
    site = usual_places("https://example.org")
    section = [url.replace(".org", ".org/news") for url in site]
    assert "https://example.org/feed.xml" in site
    assert usual_places("https://example.org/news/index.html?page=2") == section + site


@pytest.mark.parametrize(
    ("url", "feeds"),
    [
        ("https://m.youtube.com/channel/UC-a_1/videos", ["https://www.youtube.com/feeds/videos.xml?channel_id=UC-a_1"]),
        (
            "https://www.youtube.com/watch?v=x&list=PL1&t=3",
            ["https://www.youtube.com/feeds/videos.xml?playlist_id=PL1"],
        ),
        ("https://old.reddit.com/r/python/", ["https://www.reddit.com/r/python/.rss"]),
        ("https://Reddit.com/r/python/top/?t=week", ["https://www.reddit.com/r/python/top/.rss?t=week"]),
        ("https://github.com/a/b.git", [f"https://github.com/a/b/{it}.atom" for it in ("releases", "commits", "tags")]),
        ("https://github.com/a/b.js/releases#top", ["https://github.com/a/b.js/releases.atom"]),
        ("https://github.com/a/b/commits/main", ["https://github.com/a/b/commits/main.atom"]),
        ("https://github.com/a/b/commits/main.atom", []),
        ("https://github.com/topics/rss", []),
        ("https://www.reddit.com/r/python/.rss", []),
        ("https://example.org/github.com/a/b", []),
    ],
)
def test_platform_pages_lead_to_their_real_feeds(url, feeds):
    assert [link.url for link in platform_feeds(url)] == feeds
