from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.browser.actions import MAX_ACTIONS, Action, ActionKind, actions_as_json, parse_actions
from scrapers.errors import ScrapeError


def test_actions_survive_being_stored():
    actions = (Action(ActionKind.SCROLL, limit=3), Action(ActionKind.CLICK, "xpath://button[text()='More']"))
    assert parse_actions(actions_as_json(actions)) == actions
    assert parse_actions(None) == ()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"kind": "scroll"}, "must be a list"),
        ([{"kind": "scroll"}] * (MAX_ACTIONS + 1), "at most 20"),
        ([{"kind": "scroll"}, {"kind": "evaluate"}], "Action 2 needs one of these kinds"),
        ([{"kind": "click", "selector": "a", "script": "alert(1)"}], "nothing else"),
        ([{"kind": "click"}], "needs a selector"),
        ([{"kind": "click", "selector": "a["}], "neither CSS nor xpath"),
        ([{"kind": "wait", "selector": "xpath://["}], "neither CSS nor xpath"),
        ([{"kind": "scroll", "limit": 0}], "from 1 to 50"),
        ([{"kind": "scroll", "limit": True}], "from 1 to 50"),
    ],
)
def test_a_bad_action_is_explained(data, message):
    with pytest.raises(ScrapeError, match=message):
        parse_actions(data)


@given(
    st.sampled_from([*ActionKind, None, [], 3]),
    st.none() | st.integers() | st.text("ab:()[]\"'\\ >@\0") | st.text().map("xpath:".__add__),
    st.none() | st.integers(-1, 60) | st.floats(),
)
def test_any_action_is_refused_or_kept_unchanged(kind, selector, limit):
    with suppress(ScrapeError):
        actions = parse_actions([{"kind": kind, "selector": selector, "limit": limit}])
        assert parse_actions(actions_as_json(actions)) == actions
