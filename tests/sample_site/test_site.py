import json
from urllib.request import urlopen

import pytest

from scrapers.listing.apply import apply_rules
from scrapers.listing.rules import parse_rules
from scrapers.page import Page
from scrapers.syndication.discovery import advertised_feeds
from scrapers.syndication.parse import parse_feed
from tests.sample_site import NEWS_RULES, build


@pytest.fixture
def site(server):
    return build(server, items=8)


def get(url):
    with urlopen(url) as reply:
        return Page(url, reply.read(), reply.headers["Content-Type"])


def test_the_advertised_feed_has_teasers_and_its_pages_the_rest(site):
    (link,) = advertised_feeds(get(site.server.url()))
    post = site.publish()
    items = parse_feed(get(link.url)).items
    assert len({item.url for item in items}) == 9
    assert (items[0].title, items[0].published) == (post.title, post.published)
    assert post.paragraphs[0] not in items[0].content
    assert post.paragraphs[0] in get(items[0].url).text


def test_the_atom_feed_has_the_full_text(site):
    assert site.posts["notes"][0].paragraphs[1] in parse_feed(get(site.atom_url)).items[0].content


def test_the_listings_have_no_feed_and_only_the_static_one_holds_its_posts(site):
    news, app = get(site.news_url), get(site.app_url)
    assert advertised_feeds(news) == advertised_feeds(app) == []
    items = apply_rules(news, parse_rules(NEWS_RULES)).items
    assert [(item.title, item.published) for item in items] == [(it.title, it.published) for it in site.posts["news"]]
    title = json.loads(get(site.server.url("/api/posts")).text)["posts"][0]["title"]
    assert title == site.posts["app"][0].title
    assert title not in app.text
