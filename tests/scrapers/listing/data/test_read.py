import json
from html import escape
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.errors import ScrapeError
from scrapers.listing.card import Card
from scrapers.listing.data.infer import infer_data_rules
from scrapers.listing.data.limits import MAX_DATA_CHARACTERS, Allowance
from scrapers.listing.data.literals import read_literal
from scrapers.listing.data.read import check_rule, next_link, read_cards
from scrapers.listing.data.sources import page_data
from scrapers.listing.data.templates import fill_template
from scrapers.listing.rules import Rule
from scrapers.markup.links import absolute_url
from scrapers.page import Page
from tests.scrapers.listing.data.samples import POSTS, SITE, TITLES, flight, html, reply, script

STATE = json.dumps({"posts": POSTS})
ASTRO = {"posts": [1, [[0, {key: [0, value] for key, value in post.items()}] for post in POSTS]]}
DEVALUE = [
    ["ShallowReactive", 1],
    {"posts": 2, "self": 1},
    [3, 4, 5],
    {"title": 6},
    {"title": 7},
    {"title": 8},
    *TITLES,
]
JS_POSTS = ",".join(f"{{title:'{title}',draft:!1,tag:a,note:void 0,at:new Date(5),}}" for title in TITLES)
WORDS = [
    "$",
    "$1",
    "$L0:props",
    "Date",
    "Map",
    "null",
    "Set",
    "title",
    "slug",
    "url",
    "/a",
    "@type",
    "@graph",
    "2026-01-02",
]
TEXT = st.sampled_from(WORDS) | st.text(max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=4),
)


@pytest.mark.parametrize(
    ("body", "path"),
    [
        (script({"@graph": POSTS}, 'type="application/ld+json"'), "ld"),
        (script({"props": {"posts": POSTS}}, 'id="__NEXT_DATA__" type="application/json"'), "next.props.posts"),
        (
            flight(f'1:I[5,[],""]\n2:T3,é.3:{json.dumps(POSTS)}\n0:["$","$L1",null,{{"posts":"$3"}}]\n'),
            "flight[].posts[]",
        ),
        (script(DEVALUE, 'id="__NUXT_DATA__" type="application/json"'), "nuxt.posts"),
        (
            f"<script>window.__NUXT__=(function(a,b){{b.x=1;return {{data:[{JS_POSTS}]}}}}('sea',{{}}));</script>",
            "nuxt.data",
        ),
        (f"<script>var x = f(); window.__STATE__ = {STATE}; start()</script>", "__STATE__.posts"),
        (f"<script>window['state'] = JSON.parse({json.dumps(STATE)})</script>", "state.posts"),
        (
            f"<script>__sveltekit_1 = {{}}; kit.start(app, el, {{ data: [null,{{data:{STATE}}}] }})</script>",
            "svelte[].data.posts[]",
        ),
        (f'<div id="app" data-page="{escape(STATE)}"></div>', "inertia.posts"),
        (f'<astro-island props="{escape(json.dumps(ASTRO))}"></astro-island>', "props[].posts[]"),
        (script(POSTS, 'id="blog-data" type="application/json"'), '"blog-data"'),
        ('<script type="application/json">{broken</script>' + script({"posts": POSTS}), "scripts[].posts[]"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_embedded_data_is_read_under_its_short_name(body, path):
    assert [card.title for card in read_cards(html(body), Rule(f"json:{path}", "json:title"))] == TITLES


def test_every_field_is_read_and_text_stays_text():
    post = {
        "t": "<em>Why</em> &#8220;x&#8221;",
        "u": "/a",
        "d": 1767225600.0,
        "s": "1 < 2 <b>",
        "i": ["/i"],
        "a": ["A", "B"],
    }
    rule = Rule("json:@", "json:t", "json:u", "json:d", "json:s", "json:i", "json:a")
    first, second = read_cards(reply([post, {"t": "The <div> tag", "u": {"not": "text"}}]), rule)
    assert first == Card("/a", "Why “x”", "1767225600", "<p>1 &lt; 2 &lt;b&gt;</p>", "/i", "A, B")
    assert second == Card(title="The <div> tag")


def test_a_rule_with_only_a_post_selector_reads_the_usual_fields():
    page = reply({"posts": {"7": {"title": "Seven", "link": "/7", "published": "2026-01-02"}}})
    assert read_cards(page, Rule("json:$.posts")) == [Card("/7", "Seven", "2026-01-02")]


def test_the_next_link_is_read_from_the_whole_reply():
    rule = Rule("json:posts", next_page_selector="json:links.next")
    assert next_link(reply({"links": {"next": "?page=2"}}), rule) == f"{SITE}/api/blog?page=2"
    assert next_link(reply({"links": {"next": None}}), rule) == ""


@pytest.mark.parametrize(
    ("template", "slug", "link"),
    [
        ("/p/{slug}", "a b?c#d", "/p/a%20b%3Fc%23d"),
        ("/p/{slug}", "%e6%b5%b7/100%", "/p/%e6%b5%b7/100%25"),
        ("/p?id={slug}", "a/b&c", "/p?id=a%2Fb%26c"),
        ("/p/{slug}", "%2e%2e/admin", ""),
        ("/p/{slug}", None, ""),
        ("/{date:%Y/%-m/%d}/{slug}", 7, "/2026/3/05/7"),
    ],
)
def test_a_template_quotes_its_values(template, slug, link):
    assert fill_template(template, {"slug": slug, "date": "2026-03-05T23:30:00-08:00"}) == link


@given(st.text() | st.text("/\\@:.%2eax"))
def test_no_value_takes_a_template_to_another_host(slug):
    assert urlsplit(absolute_url(SITE, fill_template("/{slug}", {"slug": slug})) or SITE).netloc == "site.example"


@pytest.mark.parametrize(
    ("field", "text", "complaint"),
    [
        ("title_selector", "json:a..b", "not a JMESPath"),
        ("date_selector", "json:lenght(a)", "no function named lenght"),
        ("url_selector", "json:" + "[@,@][] | " * 30 + "@", "too many copies"),
        ("image_selector", "json:" + "a." * 400 + "a", "longer than"),
        ("url_template", "/posts/{slug", "field in braces"),
        ("url_template", "/{date:%B}", "may use %Y"),
    ],
)
def test_a_bad_rule_names_its_field_and_its_fault(field, text, complaint):
    with pytest.raises(ScrapeError, match=complaint) as raised:
        check_rule(Rule("json:posts", **{field: text}))
    assert raised.value.field == field


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (b'{"posts": [', "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[1" + b" " * MAX_DATA_CHARACTERS, "longer"),
    ],
    ids=["cut off", "deep", "large"],
)
def test_a_reply_that_cannot_be_read_says_why(body, complaint):
    with pytest.raises(ScrapeError, match=complaint):
        read_cards(Page(SITE, body, "application/json"), Rule("json:posts"))


def test_references_that_multiply_are_left_out_and_cost_other_data_nothing():
    table = [[position + 1] * 2 for position in range(60)] + ["x" * 100_000]
    page = html(script(table, 'id="__NUXT_DATA__" type="application/json"') + f"<script>state = {STATE}</script>")
    assert list(page_data(page)) == ["state"]


@given(VALUES, st.booleans())
def test_any_json_reads_the_same_as_a_javascript_literal(value, ascii_only):
    text = json.dumps({"v": value}, ensure_ascii=ascii_only).replace('"v"', "v", 1)
    assert read_literal(text, 0, Allowance()) == ({"v": value}, len(text))


@given(VALUES)
def test_data_of_any_shape_gives_only_rules_that_can_be_applied(value):
    body = script(value, 'id="__NUXT_DATA__" type="application/json"') + script(value, 'type="application/ld+json"')
    body += flight(f'1:{json.dumps(value)}\n0:["$","$L2",null,{{"p":"$1"}}]\n')
    body += f'<astro-island props="{escape(json.dumps({"p": value}))}"></astro-island>'
    for page in (html(body), reply([value, value])):
        for rule in infer_data_rules(page):
            assert read_cards(page, rule)
