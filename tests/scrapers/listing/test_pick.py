import pytest

from scrapers.errors import ScrapeError
from scrapers.listing.apply import apply_rules
from scrapers.listing.pick import matched_indexes, rules_from_title, with_field
from scrapers.listing.rules import Rule
from scrapers.markup.tree import parse_html
from tests.scrapers.listing.sites import CARD, cards, expected, found, post, site

PAGE = site(cards(CARD, range(5)))
RULES = (Rule("article"),)


def click(selector, page=PAGE, nth=1):
    root = parse_html(page.text)
    return list(root.iter()).index(root.cssselect(selector)[nth])


@pytest.mark.parametrize("selector", ["h2", "h2 a"])
def test_a_click_on_a_title_gives_its_list(selector):
    assert found(apply_rules(PAGE, rules_from_title(PAGE, click(selector)))) == expected(range(5))


def test_a_click_in_the_sidebar_gives_that_list():
    items = apply_rules(PAGE, rules_from_title(PAGE, click("aside a"))).items
    assert [item.title for item in items] == [f"An old favourite, number {n}" for n in range(6)]


def test_what_was_clicked_is_the_title_whatever_else_looks_like_one():
    listing = apply_rules(PAGE, rules_from_title(PAGE, click(".excerpt")))
    assert found(listing) == expected(range(5), title="{text}")


def test_a_click_sets_one_field_for_every_post():
    rules = with_field(PAGE, RULES, "author_selector", click(".who"))
    assert rules == (Rule("article", author_selector="span.who"),)
    assert with_field(PAGE, RULES, "image_selector", click("img")) == (Rule("article", image_selector="img"),)


def test_a_date_between_two_posts_goes_to_the_one_that_it_belongs_to():
    page = site(cards('<p>{long}</p><h2><a href="{url}">{title}</a></h2>', range(5)))
    rules = with_field(page, (Rule("h2"),), "date_selector", click("main p", page, nth=2))
    assert found(apply_rules(page, rules)) == expected(range(5))


def test_a_click_changes_only_the_rule_of_its_own_kind_of_card():
    rules = with_field(PAGE, (Rule("aside li"), *RULES), "summary_selector", click(".excerpt"))
    assert rules[0] == Rule("aside li")
    assert apply_rules(PAGE, rules).items[0].content == f"<p>{post(0)['text']}</p>"


def test_the_matched_cards_are_named_for_highlighting():
    assert matched_indexes(PAGE, RULES) == [click("article", nth=n) for n in range(5)]


@pytest.mark.parametrize(
    ("index", "advice"),
    [(-1, "Reload"), (10**6, "Reload"), (click("img"), "not a title"), (click("h1", nth=0), "Nothing else")],
)
def test_a_click_that_is_no_title_gets_advice(index, advice):
    with pytest.raises(ScrapeError, match=advice):
        rules_from_title(PAGE, index)


@pytest.mark.parametrize(
    ("field", "selector", "advice"),
    [
        ("date_selector", ".who", "not read as a date"),
        ("summary_selector", "img", "no text"),
        ("summary_selector", "footer a", "outside the posts"),
        ("post_selector", "h2", "Only these"),
    ],
)
def test_a_click_that_fits_no_field_gets_advice(field, selector, advice):
    with pytest.raises(ScrapeError, match=advice):
        with_field(PAGE, RULES, field, click(selector))
