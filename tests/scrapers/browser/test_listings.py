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


def test_every_listing_gives_each_post_once_and_in_order_with_rules_or_without(renderer, site):
    serve_listings(site)
    # One batch, slowest first, so that the long waits overlap.
    requests = {
        "rules that never match": RenderRequest(site.url("/vue"), wait_for=(".gone",)),
        **{f"{name}, no rules": RenderRequest(site.url(f"/{name}")) for name in ("polling", "late", "redirect")},
        "late, rules for data": RenderRequest(site.url("/late"), wait_for=("json:posts[*]",)),
        **{
            name: RenderRequest(site.url(f"/{name}"), wait_for=(POST_SELECTOR,), actions=listing.actions)
            for name, listing in reversed(LISTINGS.items())
        },
        "lit, by xpath": RenderRequest(site.url("/lit"), wait_for=("xpath://post-list//article",)),
    }
    results = render_all(renderer, requests)
    assert {name: wrong for name, result in results.items() if (wrong := posts_in(result)) != ALL_POSTS} == {}
    assert [note for result in results.values() for note in result.notes] == []
    assert results["redirect"].page.url == site.url("/react")
    assert results["vue"].data_requests == (DataRequest(site.url("/api/posts")),)
