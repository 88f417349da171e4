from dataclasses import replace

import pytest

from scrapers.listing.apply import Listing, apply_rules
from scrapers.listing.repair import has_drifted, repair_rules
from scrapers.listing.rules import Rule
from scrapers.page import Page
from tests.scrapers.listing.sites import CARD, ROW, URL, cards, expected, found, site

RULES = (Rule("article.card"),)
KNOWN = apply_rules(site(cards(CARD, range(3, 9))), RULES).items
REDESIGNED = '<div class="tile"><div><a href="{url}"><b>{title}</b></a></div><i>{long}</i><div>{text}</div></div>'


@pytest.mark.parametrize("numbers", [range(3, 9), range(1, 7), range(9, 15), range(3, 6)])
def test_posts_coming_and_going_are_not_drift(numbers):
    assert not has_drifted(apply_rules(site(cards(CARD, numbers)), RULES), KNOWN)


def test_posts_that_move_to_new_addresses_are_not_drift():
    assert not has_drifted(Listing(items=tuple(replace(i, url=i.url.replace("blog", "x/y")) for i in KNOWN)), KNOWN)


@pytest.mark.parametrize(
    "rule",
    [
        Rule(".gone"),
        Rule("nav li"),
        Rule("article", title_selector=".gone"),
        Rule("article", title_selector=".who"),
        Rule("article", url_selector=".gone"),
        Rule("article", title_selector=".topic", url_selector=".topic"),
        Rule("article:first-of-type"),
    ],
)
def test_finding_nothing_or_something_else_is_drift(rule):
    assert has_drifted(apply_rules(site(cards(CARD, range(3, 9))), (rule,)), KNOWN)


@pytest.mark.parametrize("numbers", [range(3, 9), range(6), range(12)])
def test_a_redesigned_list_is_found_again(numbers):
    repair = repair_rules(site(f"<div>{cards(REDESIGNED, numbers)}</div>"), KNOWN)
    assert repair.agrees
    assert found(repair.listing) == expected(numbers)


def test_the_list_that_was_followed_is_repaired_though_it_is_not_the_best():
    known = apply_rules(site(cards(ROW, range(4))), (Rule("main li"),)).items
    page = site(cards(CARD, range(4, 12)), sidebar=f"<ol>{cards(ROW, range(4))}</ol>")
    repair = repair_rules(page, known)
    assert repair.agrees
    assert found(repair.listing) == expected(range(4))


def test_another_list_is_only_suggested():
    repair = repair_rules(site(cards(REDESIGNED, [9, 10, 11, 0, 1])), KNOWN)
    assert (repair.agrees, len(repair.listing.items)) == (False, 5)


def test_a_wider_list_with_some_known_posts_in_it_is_not_adopted():
    assert not repair_rules(site(cards(REDESIGNED, [0, 3, 1, 2, 4, 9, 10, 5, 11])), KNOWN).agrees


def test_a_box_of_recent_posts_is_not_adopted_when_the_list_is_gone():
    page = site(f"<p>Loading</p><ul>{cards(ROW, range(3, 9))}</ul>")
    assert not repair_rules(page, KNOWN).agrees


def test_a_page_with_no_list_has_no_repair():
    assert repair_rules(Page.of_html(URL, "<h1>Back soon</h1>"), KNOWN) is None
