import json

import pytest

from scrapers.listing.apply import apply_rules
from scrapers.listing.data.infer import guesses_links, infer_data_rules
from tests.scrapers.listing.data.samples import POSTS, SITE, TITLES, URLS, flight, html, reply, script

LINKED = [{**post, "url": url} for post, url in zip(POSTS, URLS, strict=True)]
MENU = [{"title": title, "url": f"/{title.lower()}"} for title in ("Home", "About", "Contact", "Shop", "Jobs")]
TAGS = [{"name": name, "slug": name, "created_at": "2020-01-01T00:00:00Z"} for name in ("sea", "rope", "wind", "rain")]
CRUMBS = {
    "@type": "BreadcrumbList",
    "itemListElement": [{"name": title, "item": f"/c/{title[:3]}"} for title in TITLES],
}


def each(shape):
    return [shape(post) for post in LINKED]


def ld(*things):
    return html(script({"@graph": things}, 'type="application/ld+json"'))


def best_items(page):
    return apply_rules(page, (infer_data_rules(page)[0],)).items


def wordpress(post):
    return {
        "id": post["id"],
        "date_gmt": post["date"][:-1],
        "modified": "2026-09-09T00:00:00",
        "guid": {"rendered": f"{SITE}/?p={post['id']}"},
        "link": post["url"],
        "title": {"rendered": post["title"].replace("&", "&#038;")},
        "content": {"rendered": "<p>All of it.</p>"},
        "excerpt": {"rendered": "<p>In short.</p>"},
        "author": 4,
        "_links": {"author": [{"href": f"{SITE}/wp-json/wp/v2/users/4"}]},
        "_embedded": {
            "author": [{"name": "Ada"}],
            "wp:featuredmedia": [{"link": f"{SITE}/attached/", "source_url": f"{SITE}/a.jpg"}],
        },
    }


def contentful(post):
    return {
        "sys": {"id": f"x{post['id']}", "createdAt": post["date"]},
        "fields": {"title": post["title"], "slug": post["slug"]},
    }


def forum(post):
    seconds = {103: 1772701200.0, 102: 1770800400.0, 101: 1767085200.0}[post["id"]]
    data = {"title": post["title"], "permalink": f"/blog/{post['slug']}", "url": f"https://else.example/{post['id']}"}
    return {"kind": "t3", "data": {**data, "created_utc": seconds}}


def ld_post(post):
    return {"@type": "BlogPosting", "headline": post["title"], "url": post["url"], "datePublished": post["date"]}


PAGES = {
    "wordpress": reply(each(wordpress), f"{SITE}/wp-json/wp/v2/posts"),
    "ghost": reply({"posts": each(lambda post: {**post, "tags": TAGS, "authors": [{"name": "Ada", "url": "/ada"}]})}),
    "graphql": reply({"data": {"menu": MENU, "allMdx": {"edges": each(lambda post: {"node": {"frontmatter": post}})}}}),
    "strapi": reply({"data": [{"id": post["id"], "attributes": post} for post in POSTS]}),
    "contentful": reply({"items": each(contentful)}),
    "algolia": reply(
        {"results": [{"hits": each(lambda post: {**post, "_highlightResult": {"title": {"value": "x"}}})}]}
    ),
    "forum": reply({"data": {"children": each(forum)}}),
    "keyed by id": reply({"entities": {"posts": {str(post["id"]): post for post in LINKED}}}),
    "keyed by slug": reply({post["slug"]: post for post in LINKED}),
    "by year": reply({"years": [{"year": 2026, "posts": LINKED[:2]}, {"year": 2025, "posts": LINKED[2:]}]}),
    "mixed queries": reply({"queries": [{"state": {"data": TAGS}}, {"state": {"data": LINKED}}]}),
    "normalised cache": reply(
        {f"Post:{post['id']}": {"__typename": "Post", **post} for post in LINKED}
        | {f"Tag:{tag['slug']}": {"__typename": "Tag", **tag} for tag in TAGS}
    ),
    "blog": ld(CRUMBS, {"@type": "Blog", "blogPost": each(ld_post)}),
    "item list": ld(CRUMBS, {"@type": "ItemList", "itemListElement": each(lambda post: {"item": ld_post(post)})}),
    "postings": ld({"@type": "WebSite", "name": "Harbour notes", "url": SITE}, *each(ld_post)),
    "a component each": html(flight(f"0:{json.dumps([['$', '$L1', None, {'post': post}] for post in POSTS])}\n")),
    "hashed key": html(f"<script>window.__NUXT__={json.dumps({'data': {'$fK2x9aB41c': POSTS}})}</script>"),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_posts_are_found_with_their_titles_links_and_dates(name):
    found = [(item.title, item.url, item.published.isoformat()[:10]) for item in best_items(PAGES[name])]
    assert found == [(post["title"], post["url"], post["date"][:10]) for post in LINKED]
    assert len(infer_data_rules(PAGES[name])) == 1


def test_summary_image_and_author_are_found():
    item = best_items(PAGES["wordpress"])[0]
    assert (item.content, item.image_url, item.author) == ("<p>In short.</p>", f"{SITE}/a.jpg", "Ada")


@pytest.mark.parametrize("name", ["hashed key", "keyed by id", "normalised cache"])
def test_no_id_or_hash_gets_into_a_path(name):
    assert not any(character.isdigit() for character in infer_data_rules(PAGES[name])[0].post_selector)


@pytest.mark.parametrize(
    ("link", "template"),
    [
        ("/writing/{slug}/", "/writing/{slug}/"),
        ("/read.php?id={id}", "/read.php?id={id}"),
        ("/p/{id}-{slug}.html", "/p/{id}-{slug}.html"),
        ("/{year}/{month}/{slug}", "/{date:%Y/%m}/{slug}"),
    ],
)
def test_a_template_is_learned_from_the_links_in_the_page(link, template):
    posts = [{**post, "link": f"https://cms.example/?p={post['id']}"} for post in POSTS]
    links = (link.format(**post, year=post["date"][:4], month=post["date"][5:7]) for post in POSTS[:2])
    page = html("".join(f'<a href="{href}">More</a>' for href in links) + script({"posts": posts}))
    rule = infer_data_rules(page)[0]
    assert rule.url_template == template
    assert not guesses_links(page, rule)


def test_a_template_with_no_link_to_bear_it_out_is_known_as_a_guess():
    page = PAGES["strapi"]
    assert guesses_links(page, infer_data_rules(page)[0])


def test_no_link_is_guessed_on_a_page_that_shows_other_posts():
    links = "".join(f'<h2><a href="/news/{number}">Other news</a></h2>' for number in range(5))
    assert infer_data_rules(html(links + script({"posts": POSTS}))) == []


def test_the_next_page_of_a_reply_is_found():
    page = reply({"results": LINKED, "next": f"{SITE}/api/blog?page=2"})
    assert apply_rules(page, tuple(infer_data_rules(page))).next_url == f"{SITE}/api/blog?page=2"


def test_the_longer_list_comes_before_the_featured_one():
    rules = infer_data_rules(
        reply({"featured": [{**post, "url": f"/f/{post['id']}"} for post in POSTS[:2]], "rest": LINKED})
    )
    assert [rule.post_selector for rule in rules] == ["json:rest[]", "json:featured[]"]


@pytest.mark.parametrize(
    "page",
    [
        reply({"main": MENU, "tags": TAGS, "footerLinks": LINKED, "translations": LINKED}),
        reply(TAGS, f"{SITE}/api/categories"),
        reply({"rows": [{"name": f"Person with long name {n}", "url": f"/p{n}", "bio": "Sails."} for n in range(4)]}),
        reply({"post": {**LINKED[0], "relatedPosts": LINKED[1:]}}),
        ld(CRUMBS, ld_post(LINKED[0])),
        html(f'<meta property="og:type" content="article"><p>{"Prose. " * 300}</p>' + script({"more": LINKED})),
        html("<p>No data.</p>"),
    ],
)
def test_menus_tags_people_and_articles_are_no_lists_of_posts(page):
    assert infer_data_rules(page) == []
