import json
from dataclasses import replace
from datetime import datetime

import pytest

from scrapers.browser.renderer import DataRequest
from scrapers.errors import Deferred, ScrapeError
from scrapers.items import Item
from scrapers.listing.data.endpoint import MAX_ASKED, Endpoint, learn_endpoint, read_endpoint
from scrapers.listing.data.replay import worth_asking
from scrapers.page import Page
from tests.scrapers.listing.data.samples import POSTS, SITE, reply

PAGE = f"{SITE}/blog/"
API = "https://api.example/v1/posts"
NEW = {"id": 104, "slug": "fog", "title": "Fog", "date": "2027-01-01T09:00:00Z"}


def shown(link="/blog/{slug}", posts=POSTS):
    return [
        Item(
            SITE + link.format(**post, day=post["date"][:10].replace("-", "/")),
            post["title"],
            published=datetime.fromisoformat(post["date"][:10] + "T00:00Z"),
        )
        for post in posts
    ]


def learn(items, data):
    return learn_endpoint(items, [DataRequest(API)], PAGE, lambda request: reply(data, request.url))


@pytest.mark.parametrize(
    "link", ["/blog/{slug}", "/p/{id}", "/{day}/{slug}/", "/read?post={id}", "/blog/#/{id}/{slug}"]
)
def test_a_learned_endpoint_gives_a_new_post_the_link_that_the_page_would(link):
    learned = learn(shown(link), {"data": POSTS})
    stored = Endpoint.from_json(json.loads(json.dumps(learned.as_json())))
    items = read_endpoint(stored, reply({"data": [NEW, *POSTS]}, API), PAGE).items
    assert [item.url for item in items] == [item.url for item in shown(link, [NEW, *POSTS])]


def test_fields_are_found_by_their_values_whatever_their_names():
    rows = [
        {"a": post["title"], "b": f"/blog/{post['slug']}", "published": "2020-01-01", "c": post["date"]}
        for post in POSTS
    ]
    (rule,) = learn(shown(), {"x": rows}).rules
    assert (rule.title_selector, rule.url_selector, rule.date_selector) == ("json:a", "json:b", "json:c")


def test_slugs_in_other_scripts_and_with_a_category_make_a_template():
    posts = [{**post, "slug": f"海-{post['id']}", "category": {"slug": "news"}} for post in POSTS]
    (rule,) = learn(shown("/news/%E6%B5%B7-{id}", posts), posts).rules
    assert rule.url_template == "/{category.slug}/{slug}"


def test_a_hero_and_a_list_make_two_rules():
    rules = learn(shown(), {"hero": POSTS[0], "rest": POSTS[1:]}).rules
    assert sorted(rule.post_selector for rule in rules) == ["json:hero", "json:rest[]"]


@pytest.mark.parametrize(
    "data",
    [
        POSTS[:2],
        [*POSTS, NEW],
        [{**post, "date": None} for post in POSTS],
        [{**POSTS[0], "title": "Another title"}, *POSTS[1:]],
        [{"title": post["title"], "date": post["date"]} for post in POSTS],
    ],
    ids=["fewer", "more", "no dates", "other title", "no links"],
)
def test_an_endpoint_that_gives_other_entries_is_not_kept(data):
    assert learn(shown(), data) is None


def test_only_the_likeliest_few_are_asked_and_a_failure_is_passed_over():
    asked = []

    def fetch(request):
        asked.append(request.url)
        raise ScrapeError("The site answered 500.")

    requests = [DataRequest(f"{SITE}/api/widget/{name}") for name in "abcdefgh"] + [DataRequest(API)]
    assert learn_endpoint(shown(), requests, PAGE, fetch) is None
    assert (asked[0], len(asked)) == (API, MAX_ASKED)


def test_a_busy_site_defers_the_learning():
    def fetch(request):
        raise Deferred("The site is busy.", 5)

    with pytest.raises(Deferred):
        learn_endpoint(shown(), [DataRequest(API)], PAGE, fetch)


@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        (Page(API, b"<h1>Log in</h1>"), "no longer answers with JSON"),
        (reply({"items": POSTS}), "no posts"),
        (reply({"data": [{**post, "slug": None} for post in POSTS]}), "titles or links"),
        (reply({"data": [{**post, "date": None} for post in POSTS]}), "dates"),
    ],
)
def test_a_change_of_shape_is_an_error(changed, complaint):
    with pytest.raises(ScrapeError, match=complaint):
        read_endpoint(learn(shown(), {"data": POSTS}), changed, PAGE)


def test_a_relative_date_in_the_render_matches_the_exact_one():
    items = [replace(item, published=item.published.replace(day=20), date_is_relative=True) for item in shown()]
    assert learn(items, POSTS).rules[0].date_selector == "json:date"


@pytest.mark.parametrize(
    ("url", "body"),
    [
        (f"{API}?access_token=abc", None),
        (f"{API}?X-Amz-Signature=00ff&X-Amz-Expires=60", None),
        (f"{API}?k=eyJhbGciOiJIUzI1NiJ9.eyJleHAiOjF9.c2ln", None),
        (f"{API}?key=YWJjZHZhbGlkVW50aWw9MTc2NzIyNTYwMA==", None),
        (f'{API}?variables={{"authToken":"x"}}', None),
        (f'{API}?query=*[date<"2026-03-06"]', None),
        ("https://api.example/s/9fK2x7Qm41LpZr8TuV0a/posts", None),
        ("https://api.example/posts.3fa9c1d2.json", None),
        ("https://api.example/2026-03-06/posts", None),
        ("https://me:secret@api.example/posts", None),
        ("https://stats.example/g/collect?page=blog", None),
        ("https://api.example/posts/7/like", None),
        (API, '{"title": "A new post"}'),
        (API, '{"page": 1, "csrf": "x"}'),
        (API, "not JSON"),
        (f"{SITE}/graphql", '{"query": "mutation { view(id: 1) }"}'),
        (f"{SITE}/graphql", '{"operationName": "MarkSeen"}'),
        (f"{SITE}/graphql", json.dumps({"query": '{ posts(after: "YTox") { title } }'})),
        (f"{SITE}/search", '{"query": "", "context": [{"session": "x"}]}'),
    ],
)
def test_credentials_frozen_values_trackers_and_writes_are_never_replayed(url, body):
    assert worth_asking([DataRequest(url, body)], PAGE) == []


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("?limit=10&_=1767225600000", "?limit=10"),
        ("?t=1767225600&r=0.5823401", ""),
        ("?1767225600000", ""),
        ("?before=2026-03-06T10:00:00Z&tag=a%20b", "?tag=a%20b"),
        ("?pageToken=CAUQAA&include=1,2,3", ""),
        (
            "?key=22444f78447824223cefc48062&include=tags,authors",
            "?key=22444f78447824223cefc48062&include=tags,authors",
        ),
    ],
)
def test_cache_busters_and_cursors_are_left_out(sent, kept):
    assert worth_asking([DataRequest(API + sent)], PAGE) == [DataRequest(API + kept)]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (
            "/graphql",
            {"query": "query Posts($after: String) { posts(after: $after) { title } }", "variables": {"after": None}},
        ),
        ("/graphql", {"operationName": "GetPosts", "extensions": {"persistedQuery": {"sha256Hash": "ab12" * 16}}}),
        ("/1/indexes/*/queries", {"requests": [{"indexName": "blog", "params": "hitsPerPage=20&page=0"}]}),
        ("/api/posts", {"page": 1, "pageSize": 20}),
    ],
)
def test_a_post_that_only_asks_is_replayed(path, body):
    request = DataRequest(SITE + path, json.dumps(body))
    assert worth_asking([request], PAGE) == [request]


def test_a_frozen_time_is_taken_out_of_a_body():
    request = DataRequest(f"{SITE}/search", '{"filter": {"upTo": 1767225600, "tag": "sea"}}')
    assert worth_asking([request], PAGE)[0].body == '{"filter": {"tag": "sea"}}'
