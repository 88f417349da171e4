from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.article.article import Hints, NeedsRendering, NoArticle
from scrapers.article.extract import extract_article
from scrapers.markup.text import plain_text
from scrapers.markup.tree import parse_html
from scrapers.page import Page
from tests.scrapers.article.styles import H1, JUNK, TITLE, URL, p, page, prose

TEXT = p("feeding") + p("timing") + p("warmth")


def extract(body, head="", url=URL, **hints):
    return extract_article(Page.of_html(url, page(body, head)), Hints(**hints))


def within(html, **hints):
    return extract(f"<article>{H1}{p('feeding')}{html}{p('timing')}{p('warmth')}</article>", **hints).content


def test_the_page_states_its_author_date_picture_and_address():
    head = """<script type="application/ld+json">{"@graph": [{"@type": "WebSite"}, {"@type": "BlogPosting",
        "author": [{"name": "Ann"}, {"name": "Bo"}], "datePublished": "2026-05-03T10:00:00Z"}]}</script>
        <meta property="og:image" content="/card.png"><link rel="canonical" href="/starter?utm_source=x">"""
    article = extract(H1 + TEXT, head)
    assert (article.author, article.published) == ("Ann, Bo", datetime(2026, 5, 3, 10, tzinfo=UTC))
    assert article.image_url == "https://bakery.example/card.png"
    assert article.canonical_url == "https://bakery.example/starter"


def test_a_date_written_under_the_headline_is_read():
    assert extract(f"{H1}<p class='post-date'>May 3, 2026</p>{TEXT}").published.date().isoformat() == "2026-05-03"


@pytest.mark.parametrize("address", ["/", "/blog/"])
def test_a_canonical_address_that_all_articles_would_share_is_ignored(address):
    assert extract(TEXT, f'<link rel="canonical" href="{address}">').canonical_url == ""


def test_the_title_loses_the_name_of_the_site():
    assert extract(TEXT).title == TITLE


def test_a_wrapper_named_for_its_sidebar_keeps_its_article():
    body = f"<div>{H1}{p('standfirst', 1)}</div><div class='l-sidebar'><div class='entry-content'>{TEXT}</div></div>"
    assert prose("warmth") in extract(body).content


def test_an_article_that_is_streamed_in_hidden_is_found():
    assert prose("warmth") in extract(f"<div id='app'>Menu</div><div hidden id='S:0'>{H1}{TEXT}</div>").content


def test_text_without_spaces_is_found():
    text = "パン種を長く育てるには、小麦粉と水と少しの辛抱が何よりも大切で、道具はほとんど要りません。"
    content = extract(f"<ul><li><a href='/'>ホーム</a></li></ul><div>{text}<br><br>{text}</div>").content
    assert content == f"<p>{text}</p><p>{text}</p>"


def test_a_formula_becomes_its_source():
    formula = """<span class="katex"><span><math><semantics><mi>x</mi><annotation>x^2</annotation></semantics></math>
        </span><span class="katex-html">x2</span></span>"""
    assert "<p>So <code>x^2</code> grows.</p>" in within(f"<p>So {formula} grows.</p>")


def test_a_linked_heading_in_a_box_of_its_own_stays():
    assert "Best jar" in within('<div><h2><a href="https://jars.example/">1. Best jar</a></h2></div>')


def test_a_section_named_after_its_subject_stays():
    assert prose("posting") in within(f'<div id="social-media-tips"><h2>Social media tips</h2>{p("posting")}</div>')


def test_a_blurred_placeholder_goes():
    content = within('<img src="data:image/png;base64,AAAA"><img src="/jar.jpg">')
    assert parse_html(content).xpath("//img/@src") == ["https://bakery.example/jar.jpg"]


def test_layout_tables_become_paragraphs():
    content = extract(f"<table role='presentation'><tr><td><table><tr><td>{TEXT}</td></tr></table></td></tr></table>")
    assert content.content == TEXT


def test_the_teaser_picks_the_article_from_two_alike():
    body = f"<div><article>{p('rye') * 4}</article></div><div><article>{H1}{p('spelt') * 3}</article></div>"
    text = extract(body, teaser=f"<p>{prose('spelt', 1)}</p>").content
    assert "spelt" in text
    assert "rye" not in text


def test_the_teaser_brings_in_an_opening_that_stands_outside_the_text():
    body = f"<article><header>{H1}{p('opening', 1)}</header><div class='post-body'>{TEXT}</div></article>"
    assert extract(body, teaser=p("opening", 1)).content.startswith(p("opening", 1))


def test_a_link_to_one_release_of_a_changelog_gives_only_that_release():
    body = "<h1>Changes</h1>" + "".join(f"<h2 id='v{n}'>Version {n}</h2>{p(f'release{n}')}" for n in (3, 2, 1))
    article = extract(body, url=URL + "#v2", title="Version 2")
    assert (article.title, article.content) == ("Version 2", p("release2"))


def test_selectors_choose_the_body_and_what_goes():
    body = f"{TEXT}<div class='a'><p>One</p><p class='x'>Ad</p><div class='a'><p>Two</p></div></div>"
    assert plain_text(extract(body, body_selector=".a", remove_selectors=(".x",)).content) == "One Two"


@pytest.mark.parametrize(("selector", "cause"), [(".gone", "finds no text"), ("p[", "not a valid")])
def test_a_body_selector_that_fails_says_why(selector, cause):
    with pytest.raises(NoArticle, match=cause):
        extract(TEXT, body_selector=selector)


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>", "bot check"),
        ("<h1>Sign in</h1><form><input type='password'></form>", "login"),
        (f"{H1}{p('opening', 1)}<p>Subscribe to continue reading.</p>", "paywall"),
        ("<title>404 Not Found</title><h1>Page not found</h1>", "error page"),
        ("<div>" * 400 + TEXT, "deeply nested"),
    ],
)
def test_a_page_that_is_no_article_is_refused_with_the_cause(html, cause):
    with pytest.raises(NoArticle, match=cause) as refusal:
        extract_article(Page.of_html(URL, html))
    assert not isinstance(refusal.value, NeedsRendering)


@pytest.mark.parametrize("body", ["<div id='root'></div><script src='/app.js'></script>", "<a href='/'>Home</a>", ""])
def test_a_page_without_text_asks_for_a_browser(body):
    with pytest.raises(NeedsRendering):
        extract(body)


@pytest.mark.parametrize(
    ("teaser", "url", "cause"),
    [
        (TEXT + JUNK, URL, "less text"),
        (TEXT + '<img src="https://bakery.example/a.jpg">', URL, "pictures"),
        ("<p>" + "Quite other words, none being shared. " * 12 + "</p>", URL, "little in common"),
        ("<p>Quite other words.</p>", "https://bakery.example/", "little in common"),
    ],
)
def test_a_result_poorer_than_the_feeds_text_is_refused(teaser, url, cause):
    with pytest.raises(NoArticle, match=cause):
        extract(TEXT, url=url, teaser=teaser)


TAGS = "div p article main section table tr td pre ul li h2 br figure noscript button math form aside picture span"
PIECES = [
    *(f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")), "More",
    "<div class='related'>", "<div class='post-body'>", "<div class='faq'>", "<div class='footnotes' id='n'>",
    "<a href='#n'>", "<a href='http://['>", "<input type='email'>", "<img src='/a.jpg' width='900'>", "<div hidden>",
    "<p class='caption'>", "<script>x()</script>", "<img src=x onerror='x()'>", H1, p("feeding"), prose("timing"),
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["", "div", "body", "xpath://p"]))
def test_any_markup_gives_a_safe_article_or_a_reason(pieces, selector):
    try:
        article = extract("".join(pieces), body_selector=selector, teaser=p("feeding", 1))
    except NoArticle as refusal:
        assert str(refusal).endswith(".")
    else:
        assert plain_text(article.content)
        assert not parse_html(article.content).xpath("//script | //@onerror")
