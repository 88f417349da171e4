import pytest

from scrapers.listing import apply
from scrapers.listing.apply import apply_rules
from scrapers.listing.rules import Rule
from scrapers.page import Page
from tests.scrapers.listing.sites import CARD, URL, cards, expected, found, post, site


def read(html, *rules):
    return apply_rules(Page.of_html(URL, html), rules)


def test_the_post_selector_alone_is_enough():
    listing = apply_rules(site(cards(CARD, range(3))), (Rule("article"),))
    assert found(listing) == expected(range(3))
    assert listing.items[0].content == f"<p>{post(0)['text']}</p>"
    assert listing.items[0].image_url == "https://example.org/0.jpg"
    assert (listing.title, listing.warnings) == ("Example", ())


def test_items_of_several_rules_come_in_document_order_and_once_each():
    html = (
        '<p><a href="/1">One</a></p><h2><a href="/2">Two</a></h2><p><a href="/2?utm_source=x">2</a> <i>2024-05-06</i>'
    )
    items = read(html, Rule("h2", date_selector="time"), Rule("p")).items
    assert [item.title for item in items] == ["One", "Two"]
    assert items[1].published.day == 6


def test_a_missing_field_is_not_borrowed_from_the_next_card():
    html = '<h2><a href="/1">One</a></h2><h2><a href="/2">Two</a></h2><p>Text</p><p class="by">Ann</p>'
    assert [item.author for item in read(html, Rule("h2", author_selector="~ p.by")).items] == ["", "Ann"]


def test_a_heading_is_read_with_its_section_and_its_anchor():
    html = '<base href="/x/"><h2 id="b">C# <a href="#b">#</a></h2><h3>Fixed</h3><p>New</p><h2 id="a">1.0</h2><p>Old</p>'
    first, second = read(html, Rule("h2")).items
    assert (first.url, first.title, first.content) == (URL + "#b", "C#", "<h3>Fixed</h3><p>New</p>")
    assert second.content == "<p>Old</p>"


def test_what_a_site_writes_stays_text():
    html = (
        '<li><a href="javascript:x()">&lt;b&gt;</a><div>a &lt;script&gt;</div>'
        '<div><img src="/i.png" onerror="x()"><script>x()</script></div></li>'
    )
    (item,) = read(html, Rule("li", summary_selector="div")).items
    assert (item.url, item.title) == ("", "<b>")
    assert item.content == '<p>a &lt;script&gt;</p><div><img src="https://example.org/i.png"></div>'


def test_a_fingerprint_follows_edits_but_not_the_ageing_of_a_date():
    def item(title, age):
        html = f'<li><a href="/1">{title}</a><p>Words <i>{age} days ago</i></p></li>'
        return read(html, Rule("li", date_selector="i", summary_selector="p")).items[0]

    assert item("One", 2).date_is_relative
    assert item("One", 2).fingerprint == item("One", 3).fingerprint != item("One, edited", 3).fingerprint


def test_a_date_in_the_address_stands_in_for_a_missing_one():
    assert read('<li><a href="/2024/03/05/x">One</a></li>', Rule("li")).items[0].published.day == 5


def test_cards_that_share_a_link_are_all_kept():
    listing = read(cards('<li><a href="/news">{title}</a></li>', range(4)), Rule("li"))
    assert (len(listing.items), listing.warnings) == (4, (apply.SAME_LINK,))


@pytest.mark.parametrize(
    ("rule", "warning"),
    [
        (Rule(".renamed"), apply.NO_ITEMS),
        (Rule("article", url_selector="a.topic"), apply.INDEX_LINKS),
        (Rule("article", url_selector="a.gone"), apply.NO_LINKS),
        (Rule("article", title_selector="h5"), apply.NO_TITLES),
        (Rule("article", date_selector=".who"), apply.NO_DATES),
    ],
)
def test_rules_that_miss_are_warned_of(rule, warning):
    assert apply_rules(site(cards(CARD, range(3))), (rule,)).warnings == (warning,)


def test_ambiguous_dates_are_warned_of():
    html = "".join(f'<li><a href="/{day}">Post</a> 0{day}/12/2020</li>' for day in range(7, 1, -1))
    assert read(html, Rule("li")).warnings == (apply.AMBIGUOUS_DATES,)


def test_a_next_link_to_the_page_itself_is_no_next_page():
    html = f'<li><a href="/1">One</a></li><a class="next" href="{URL}">Next</a>'
    assert read(html, Rule("li", next_page_selector="a.next")).next_url == ""
