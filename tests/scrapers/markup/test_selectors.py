from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapers.markup import selectors
from scrapers.markup.selectors import SelectorError, check_selector, select, select_values
from scrapers.markup.tree import parse_html

ROOT = parse_html(
    '<div id="card" class="c"><h2 id="h"><a id="a" href="/x@y">One</a> tail</h2><p id="p1">[</p><p id="p2">Two</p>'
    '</div><hr id="next"><p id="later">Three</p>'
)
CARD = ROOT.get_element_by_id("card")


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("p, h2 a", ["a", "p1", "p2"]),
        (".c", ["card"]),
        (":scope", ["card"]),
        ("> p", ["p1", "p2"]),
        ("+ hr + p", ["later"]),
        ("+ p", []),
        ("~ p", ["later"]),
        ('a[href="/x@y"]', ["a"]),
        ("h2:has(a)", ["h"]),
        ("a@href", ["a"]),
        ("xpath:.//p[2]", ["p2"]),
        ("xpath:.//p[count(../p)]", ["p2"]),
        ("xpath://p[contains(., '[')]", ["p1"]),
        ("xpath:.//a/ancestor::*[last() - 2]", ["card"]),
        ("xpath:h2/text()", ["h"]),
    ],
)
def test_selectors_find_their_elements(selector, ids):
    assert [element.get("id") for element in select(CARD, selector)] == ids


@pytest.mark.parametrize(
    ("selector", "values"),
    [("a@href", ["/x@y"]), ("@id", ["card"]), ("p@title", []), ("xpath:string(h2)", ["One tail"]), ("xpath:1", [])],
)
def test_attributes_and_text_are_read_as_strings(selector, values):
    assert select_values(CARD, selector) == values


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        (" ", "empty"),
        ("div[", "not a valid CSS"),
        ("//div", "put “xpath:” before it"),
        ("a::text", "end with @name"),
        ("xpath://div]", "not valid XPath"),
        ("xpath:nothing()", "not valid XPath"),
        ("a " * 600, "at most"),
    ],
)
def test_a_bad_selector_is_explained(selector, message):
    with pytest.raises(SelectorError, match=message):
        check_selector(selector)


@pytest.mark.parametrize("selector", ["xpath://*[//*[//*[//*[//nothing]]]]", "xpath://*/following::*/following::*"])
def test_a_selector_whose_work_explodes_is_stopped(selector, monkeypatch):
    monkeypatch.setattr(selectors, "MAX_SECONDS", 0.05)
    with pytest.raises(SelectorError, match="too long"):
        select(parse_html("<p><b>x</b></p>" * 3000), selector)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"ap*.#[]()'\"@/:>+~,|= \\\x00é1", "xpath:", ":not(", ":has(", "::"]), max_size=8))
def test_any_text_either_selects_or_is_refused(parts):
    with suppress(SelectorError):
        assert set(select(CARD, "".join(parts))) <= set(ROOT.iter())
