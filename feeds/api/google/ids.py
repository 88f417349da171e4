"""How the API names entries, feeds, folders, labels and marks."""

import re
from enum import StrEnum

from feeds.api.entries import MAX_ID
from feeds.api.parameters import BadParameter, whole_number

ITEM_PREFIX = "tag:google.com,2005:reader/item/"
FEED_PREFIX = "feed/"
LABEL_PREFIX = "user/-/label/"
STATE_PREFIX = "user/-/state/com.google/"

_HEX_ITEM = re.compile(rf"{re.escape(ITEM_PREFIX)}([0-9a-fA-F]{{1,16}})|([0-9a-fA-F]{{16}})")
# A client may put the user's id in place of the dash.
_LABEL = re.compile(r"user/[^/]+/label/(.+)", re.DOTALL)
_STATE = re.compile(r"user/[^/]+/state/[^/]+/(.+)")


class State(StrEnum):
    READING_LIST = "reading-list"
    READ = "read"
    STARRED = "starred"
    KEPT_UNREAD = "kept-unread"
    # Other servers' names for what is unread.
    UNREAD = "unread"
    FRESH = "fresh"


def long_item_id(entry_id: int) -> str:
    return f"{ITEM_PREFIX}{entry_id:016x}"


def entry_id(item: str) -> int:
    """From the long form, padded or not, from sixteen hex digits, or from decimal."""
    if found := _HEX_ITEM.fullmatch(item):
        return min(int(found[1] or found[2], 16), MAX_ID)
    return whole_number("i", item)


def label_in(tag: str) -> str:
    """The name of the folder or label, or nothing if the tag is of another kind."""
    return found[1] if (found := _LABEL.fullmatch(tag)) else ""


def state_in(tag: str) -> str:
    return found[1] if (found := _STATE.fullmatch(tag)) else ""


def required_label(parameter: str, tag: str) -> str:
    if name := label_in(tag):
        return name
    raise BadParameter(parameter, tag)
