import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapers.listing.apply import apply_rules
from scrapers.listing.infer import infer_rules
from scrapers.listing.infer.candidates import MAX_PREVIEW_ITEMS
from scrapers.listing.rules import Rule, parse_rules, rules_as_json
from scrapers.page import Page
from tests.scrapers.listing.infer.layouts import CHANGELOGS, LAYOUTS
from tests.scrapers.listing.sites import CARD, ROW, URL, cards, expected, found, post, site

PROSE = f"<p>{post(0)['text'] * 3}</p>" * 8


def best(page):
    candidate = infer_rules(page)[0]
    assert not candidate.doubtful
    return candidate


@pytest.mark.parametrize("count", [3, 10])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_rules_find_the_posts_and_then_a_new_one(layout, count):
    card, around = LAYOUTS[layout]
    today, tomorrow = range(1, count + 1), range(count + 1)
    candidate = best(site(around.format(cards(card, today))))
    assert found(candidate.listing) == expected(today)
    rules = parse_rules(rules_as_json(candidate.rules))
    assert found(apply_rules(site(around.format(cards(card, tomorrow))), rules)) == expected(tomorrow)


@pytest.mark.parametrize("layout", CHANGELOGS)
def test_the_items_of_a_changelog_are_its_anchors(layout):
    card, title = CHANGELOGS[layout]
    assert found(best(site(cards(card, range(6)))).listing) == expected(range(6), URL + "#r{n}", title)


def test_releases_under_headings_of_two_ranks_are_one_changelog():
    release = '<h{0} id="r{{n}}">{{version}} ({{day}})</h{0}><h3 id="f{{n}}">Bug fixes</h3><p>{{text}}</p>'
    page = site("".join(cards(release.format(3 if n % 3 else 2), [n]) for n in range(9)))
    assert found(best(page).listing) == expected(range(9), URL + "#r{n}", "{version} ({day})")


def test_rules_are_those_that_a_person_would_write():
    candidate = best(site(cards(CARD, range(5))))
    assert candidate.rules == (Rule("article.card", "h2", "h2 a", "span.when", "p.excerpt"),)
    assert candidate.listing.items[0].image_url == "https://example.org/0.jpg"


def test_rules_outlive_a_rebuild_that_changes_generated_names():
    card = (
        '<div class="Card_root__{0} css-{0}"><p class="Card_title__{0}"><a href="{{url}}">{{title}}</a></p>'
        '<p class="sc-{0} bXyZab">{{long}}</p></div>'
    )
    rules = best(site(cards(card.format("a1B2c"), range(5)))).rules
    assert found(apply_rules(site(cards(card.format("Zz9y8"), range(5))), rules)) == expected(range(5))


def test_a_hero_and_the_rows_below_it_are_one_list():
    hero = '<section class="hero"><h2>{title}</h2><time>{long}</time><p>{text}</p><a href="{url}">Read</a></section>'
    page = site(f"{cards(hero, [0])}<div>{cards(CARD, range(1, 4))}</div><ul>{cards(ROW, range(4, 10))}</ul>")
    assert found(best(page).listing) == expected(range(10))


def test_a_box_of_bare_links_is_offered_apart_from_the_posts():
    box = cards('<li><a href="{url}">{title}</a></li>', range(5, 12))
    main, other, *_ = infer_rules(site(f"<div>{cards(CARD, range(5))}</div><ul class='more'>{box}</ul>"))
    assert found(main.listing) == expected(range(5))
    assert [item.title for item in other.listing.items] == [post(n)["title"] for n in range(5, 12)]


def test_links_to_other_sites_are_posts():
    card = '<li><a href="https://site{n}.example/story">{title}</a> <a href="/user/u{n}">u{n}</a> {long}</li>'
    listing = best(site(f"<ol>{cards(card, range(8))}</ol>")).listing
    assert found(listing) == expected(range(8), "https://site{n}.example/story")


def test_short_titles_in_a_language_without_spaces_are_headlines():
    titles = ["年末年始の営業について", "新製品を発表しました", "本社移転のお知らせ", "採用情報を更新"]
    rows = "".join(f'<li><a href="/n/{n}">{title}</a> 2026年1月{9 - n}日</li>' for n, title in enumerate(titles))
    items = best(site(f"<ul>{rows}</ul>")).listing.items
    assert [(item.title, item.published.day) for item in items] == list(zip(titles, (9, 8, 7, 6), strict=True))


def test_an_archive_takes_its_years_from_its_headings():
    row = '<li><span>{day:%b %d}</span> <a href="{url}">{title}</a></li>'
    page = site(f"<h2>2025</h2><ul>{cards(row, range(4))}</ul><h2>2024</h2><ul>{cards(row, range(4, 9))}</ul>")
    assert found(best(page).listing) == expected(range(9))


def test_a_date_above_several_posts_is_the_date_of_each():
    row = '<li><a href="{url}">{title}</a></li>'
    days = "".join(f"<h3>{day} May 2024</h3><ul>{cards(row, range(day, day + 3))}</ul>" for day in (7, 4, 1))
    assert [item.published.day for item in best(site(days)).listing.items] == [7, 7, 7, 4, 4, 4, 1, 1, 1]


@pytest.mark.parametrize(
    "pager",
    [
        '<a rel="next" href="/blog/page/{next}/">On</a>',
        '<div class="nav-previous"><a href="/blog/page/{next}/">Older posts</a></div>',
        '<p><a href="/blog/page/1/">First</a> <a href="/blog/page/{next}/">下一页</a></p>',
        '<p><a href="/blog/">Start</a><b class="current">{now}</b><a href="/blog/page/{next}/">{next}</a></p>',
    ],
)
def test_the_next_page_is_found_from_later_pages_too(pager):
    candidate = best(site(cards(CARD, range(4)) + pager.format(now=1, next=2)))
    assert candidate.listing.next_url == URL + "page/2/"
    second = site(cards(CARD, range(4, 8)) + pager.format(now=2, next=3), url=URL + "page/2/")
    assert apply_rules(second, candidate.rules).next_url == URL + "page/3/"


@pytest.mark.parametrize(
    "page",
    [
        site(PROSE + f"<h2>Read next</h2>{cards(CARD, range(2))}", head='<meta property="og:type" content="article">'),
        site("".join(f'<h2 id="s{n}">{post(n)["title"]}</h2>{PROSE}' for n in range(6))),
        site('<form><input type="password"><a href="/forgot">Forgot it?</a><a href="/join">Join us</a></form>'),
        Page.of_html(URL, '<div id="root"></div><script src="/app.js"></script>'),
        Page(URL, b""),
    ],
    ids=["article", "manual", "login", "shell", "empty"],
)
def test_a_page_that_is_no_listing_has_no_candidates(page):
    assert infer_rules(page) == []


def test_cards_below_a_long_text_are_offered_with_doubt():
    assert infer_rules(site(f"<div>{PROSE}</div><div>{cards(CARD, range(3))}</div>"))[0].doubtful


@pytest.mark.parametrize("around", ["{}", '<div id="app"></div><script type="application/json" id="data">{}</script>'])
def test_posts_in_data_are_found_where_the_markup_has_none(around):
    posts = [{"title": post(n)["title"], "url": post(n)["url"], "date": str(post(n)["day"])} for n in range(5)]
    candidate = best(Page.of_html(URL, around.format(json.dumps({"posts": posts}))))
    assert candidate.rules[0].reads_data
    assert found(candidate.listing) == expected(range(5))


def test_a_huge_list_is_previewed_in_part_and_polled_whole():
    count = MAX_PREVIEW_ITEMS + 50
    page = site(f"<ul>{cards(ROW, range(count))}</ul>")
    candidate = best(page)
    assert len(candidate.listing.items) == MAX_PREVIEW_ITEMS
    assert "These are the first" in candidate.listing.warnings[0]
    assert len(apply_rules(page, candidate.rules).items) == count


_TAGS = st.sampled_from(["div", "li", "ul", "h2", "p", "span", "td", "x:y", "main", "summary", "dt", "time"])
_ATTRIBUTES = st.sampled_from(["", 'class="a:b 1x post"', 'id="9 \\"', 'class="A_b__c1D2e"', 'data-test="x"', 'id="k"'])
_LEAVES = st.sampled_from(["3 May 2024", "v1.2.3", '<a href="/a/post-@">A title, number @</a>', '<a href="//[">@</a>'])
_MARKUP = st.recursive(
    _LEAVES,
    lambda inner: st.builds(
        lambda tag, more, parts: f"<{tag} {more}>{''.join(parts)}</{tag}>",
        _TAGS,
        _ATTRIBUTES,
        st.lists(inner, max_size=4),
    ),
    max_leaves=10,
)


@settings(max_examples=80)
@given(_MARKUP)
def test_any_rules_that_are_offered_are_valid_and_yield_what_was_shown(card):
    page = Page.of_html(URL, "".join(card.replace("@", str(n)) for n in range(100, 106)))
    for candidate in infer_rules(page):
        assert apply_rules(page, parse_rules(rules_as_json(candidate.rules))) == candidate.listing
