"""What to do on a page before reading it. An action is data, never code."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import cssselect
from lxml import etree

from scrapers.errors import ScrapeError
from scrapers.extensions import ACTIONS
from scrapers.markup.selectors import XPATH_PREFIX

# All of a page's actions share one time limit, which more than this could not fit.
MAX_ACTIONS = 20
MAX_LIMIT = 50
DEFAULT_LIMIT = 10
MAX_SELECTOR_LENGTH = 500


class ActionKind(StrEnum):
    """The built-in ones."""

    WAIT = "wait"
    CLICK = "click"
    CLICK_ALL = "click_all"
    CLICK_REPEATEDLY = "click_repeatedly"
    SCROLL = "scroll"
    DISMISS = "dismiss"
    EXPAND_TABS = "expand_tabs"


@dataclass(frozen=True)
class Action:
    # An ActionKind, or the name of an operator's action.
    kind: str
    selector: str = ""
    # The most clicks, scrolls or tabs, for the kinds that repeat.
    limit: int = DEFAULT_LIMIT


def parse_actions(data: object) -> tuple[Action, ...]:
    """From a list like [{"kind": "click", "selector": "button.more"}]; None means no actions."""
    if data is None:
        return ()
    if not isinstance(data, list):
        raise ScrapeError('Page actions must be a list, such as [{"kind": "scroll"}].')
    if len(data) > MAX_ACTIONS:
        raise ScrapeError(f"A page can have at most {MAX_ACTIONS} actions.")
    return tuple(_parse_action(entry, f"Action {number}") for number, entry in enumerate(data, 1))


def actions_as_json(actions: Iterable[Action]) -> list[dict[str, str | int]]:
    return [{"kind": str(action.kind), "selector": action.selector, "limit": action.limit} for action in actions]


def _parse_action(entry: object, name: str) -> Action:
    if not isinstance(entry, dict) or not set(entry) <= {"kind", "selector", "limit"}:
        raise ScrapeError(f"{name} must have a kind, and may have a selector and a limit, but nothing else.")
    if entry.get("kind") not in list(ACTIONS.paths):
        raise ScrapeError(f"{name} needs one of these kinds: {', '.join(ACTIONS.paths)}.")
    kind = entry["kind"]
    limit = DEFAULT_LIMIT if entry.get("limit") is None else entry["limit"]
    if type(limit) is not int or not 1 <= limit <= MAX_LIMIT:
        raise ScrapeError(f"{name} needs a limit from 1 to {MAX_LIMIT}.")
    selector = "" if entry.get("selector") is None else entry["selector"]
    if not isinstance(selector, str) or len(selector) > MAX_SELECTOR_LENGTH:
        raise ScrapeError(f"{name} needs a selector that is text of at most {MAX_SELECTOR_LENGTH} characters.")
    if selector := selector.strip():
        _check_selector(selector, name)
    elif ACTIONS.load(kind).needs_selector:
        raise ScrapeError(f"{name} ({kind}) needs a selector.")
    return Action(kind, selector, limit)


def _check_selector(selector: str, name: str) -> None:
    """Only the syntax: a browser knows pseudo-classes that lxml does not."""
    try:
        if selector.startswith(XPATH_PREFIX):
            etree.XPath(selector.removeprefix(XPATH_PREFIX))
        else:
            cssselect.parse(selector)
    except (cssselect.SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise ScrapeError(f"{name} has a selector that is neither CSS nor xpath: ({error}).") from None
