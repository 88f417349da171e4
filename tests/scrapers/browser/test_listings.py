import lxml.html

from scrapers.browser.renderer import DataRequest, Rendered, RenderRequest
from tests.scrapers.browser.side_by_side import render_all
from tests.support.spa import LISTINGS, POST_SELECTOR, POSTS, serve_listings

ALL_POSTS = [(f"/posts/{post['slug']}", post["title"]) for post in POSTS]


def posts_in(rendered):
    if not isinstance(rendered, Rendered):
        return rendered
    links = lxml.html.fromstring(rendered.page.text).cssselect(f"{POST_SELECTOR} h2 a")
    return [(link.get("href"), link.text_content().strip()) for link in links]


def test_with_rules_every_listing_gives_each_post_once_and_in_order(renderer, site):
    serve_listings(site)
    requests = {
        name: RenderRequest(site.url(f"/{name}"), wait_for=(POST_SELECTOR,), actions=listing.actions)
        for name, listing in LISTINGS.items()
    }
    results = render_all(renderer, requests)
    assert {name: posts_in(result) for name, result in results.items()} == dict.fromkeys(LISTINGS, ALL_POSTS)
    assert [note for result in results.values() for note in result.notes] == []
    assert results["redirect"].page.url == site.url("/react")
    assert results["vue"].data_requests == (DataRequest(site.url("/api/posts")),)


def test_without_usable_rules_the_settled_page_comes(renderer, site):
    serve_listings(site)
    requests = {
        "rules that never match": RenderRequest(site.url("/vue"), wait_for=(".gone",)),
        **{name: RenderRequest(site.url(f"/{name}")) for name in ("polling", "late", "redirect")},
        "rules for data": RenderRequest(site.url("/late"), wait_for=("json:posts[*]",)),
        "xpath into shadow trees": RenderRequest(site.url("/lit"), wait_for=("xpath://post-list//article",)),
    }
    results = render_all(renderer, requests)
    assert {name: posts_in(result) for name, result in results.items()} == dict.fromkeys(requests, ALL_POSTS)
