import pytest

from scrapers.listing.rules import MAX_RULES, Rule, RuleError, parse_rules, rules_as_json


def test_an_object_or_a_list_is_read_and_written_back():
    written = {"post_selector": "article", "date_selector": "time@datetime"}
    rules = parse_rules({**written, "title_selector": None, "url_selector": " "})
    assert rules == parse_rules([written]) == (Rule("article", date_selector="time@datetime"),)
    assert rules_as_json(rules) == [written]


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ("article", ""),
        ([], ""),
        ([{"post_selector": "a"}] * (MAX_RULES + 1), ""),
        ({"title_selector": "h2"}, "post_selector"),
        ({"post_selector": 3}, "post_selector"),
        ({"post_selector": "a", "titel": "h2"}, "titel"),
        ({"post_selector": "a", "date_selector": "time["}, "date_selector"),
        ({"post_selector": "a", "url_template": "/{slug}"}, "url_template"),
        ({"post_selector": "a", "url_selector": "json:url"}, "url_selector"),
        ({"post_selector": "json:posts", "title_selector": "json:a[["}, "title_selector"),
    ],
)
def test_bad_rules_are_refused_by_field(data, field):
    with pytest.raises(RuleError) as raised:
        parse_rules(data)
    assert raised.value.field == field
