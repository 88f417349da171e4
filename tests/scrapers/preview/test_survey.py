import json

import pytest

from scrapers.browser.renderer import RendererUnavailable
from scrapers.errors import ScrapeError
from scrapers.net.addresses import spellings
from scrapers.net.client import Request
from scrapers.preview.survey import Means, NothingToFollow, survey
from tests.sample_site import build
from tests.support.polling import cards
from tests.support.web import Reply


@pytest.fixture
def site(server):
    return build(server)


@pytest.fixture
def look(http):
    def no_browser(url):
        raise RendererUnavailable("There is no browser.")

    means = Means(lambda url: http.fetch(Request(url)).page, lambda url: None, no_browser, no_browser)
    return lambda address: survey(spellings(address), means)


def ways(found):
    return [source.way for source in found.sources]


@pytest.mark.parametrize("prefix", ["http://", "", "feed://", "feed:http://", " <http://"])
def test_a_feed_is_found_however_its_address_is_written(site, look, prefix):
    [source] = look(site.feed_url.replace("http://", prefix)).sources
    assert (source.way, source.url, len(source.document.items)) == ("feed", site.feed_url, 6)


@pytest.mark.parametrize(
    "address", ["", "two words", "ftp://example.org/", "javascript:alert(1)", "http://", "http://a:b/"]
)
def test_what_is_no_web_address_is_refused(address):
    with pytest.raises(ScrapeError, match="address"):
        spellings(address)


def test_a_sections_own_feed_is_offered_first(site, look):
    found = look(site.server.url("/notes/"))
    assert (ways(found)[:2], found.sources[0].url) == (["page_feed", "markup"], site.atom_url)


def test_the_sites_feed_does_not_replace_the_section_that_was_pasted(site, look):
    found = look(site.news_url)
    assert (ways(found)[0], ways(found)[-1]) == ("markup", "site_feed")
    assert [item.title for item in found.sources[0].document.items] == [post.title for post in site.posts["news"]]


def test_the_posts_feed_goes_before_the_comments_feed(site, look):
    link = '<link rel="alternate" type="application/rss+xml" title="{}" href="{}">'
    site.server["/"] = link.format("Comments", "/atom.xml") + link.format("Posts", "/feed.xml")
    assert [source.url for source in look(site.server.url()).sources] == [site.feed_url, site.atom_url]


def test_a_feed_at_a_usual_place_is_found(site, look):
    site.server["/"] = cards("ash", "bay", "cove")
    assert look(site.server.url()).sources[0].url == site.feed_url


def test_a_shell_with_no_browser_says_so_and_offers_the_sites_feed_as_that(site, look):
    found = look(site.app_url)
    assert ways(found) == ["site_feed"] and "needs a browser" in found.note


def test_posts_in_json_need_no_browser(server, look):
    posts = [{"title": f"The story of number {n}", "url": f"/posts/{n}", "date": f"2026-01-0{n}"} for n in range(1, 6)]
    server["/api"] = Reply(json.dumps(posts), type="application/json")
    data = json.dumps({"props": {"pageProps": {"posts": posts}}})
    server["/next"] = f'<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{data}</script>'
    for path in ("/api", "/next"):
        source = look(server.url(path)).sources[0]
        assert (source.way, source.document.items[0].url) == ("data", server.url("/posts/1"))


def test_an_article_and_a_login_page_are_not_listings(site, look):
    del site.server.routes["/feed.xml"], site.server.routes["/atom.xml"]
    site.server["/login"] = "<title>Sign in</title><form><input name=user><input type=password><button>Sign in</button>"
    with pytest.raises(NothingToFollow, match="single article"):
        look(site.server.url(site.posts["news"][0].path))
    with pytest.raises(NothingToFollow, match=r"(?i)log ?in|sign"):
        look(site.server.url("/login"))
