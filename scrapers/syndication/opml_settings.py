"""A feed's settings as OPML attributes: our own, and those of FreshRSS and Miniflux."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from scrapers.browser.actions import actions_as_json, parse_actions
from scrapers.errors import ScrapeError
from scrapers.listing.rules import DATA_PREFIX, RuleError, Rules, parse_rules, rules_as_json
from scrapers.markup.selectors import XPATH_PREFIX, check_selector
from scrapers.markup.text import one_line
from scrapers.syndication.outline import Outline

OWN_PREFIX = "slashfeed"
_LISTING = "spa_listing"


def _flag(text: str) -> bool:
    return text.lower() in ("true", "1", "yes")


def _selector(text: str) -> str:
    check_selector(text)
    return text


def _selectors(text: str) -> str:
    """One on each line."""
    for line in filter(None, map(str.strip, text.splitlines())):
        check_selector(line)
    return text


def _seconds(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,9}", text):
        raise ScrapeError("It must be a number of seconds.")
    return abs(int(text))


def _rendering(text: str) -> str:
    if text.lower() not in ("always", "never"):
        raise ScrapeError("It must be “always” or “never”.")
    return text.lower()


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        raise ScrapeError("It is not valid JSON.") from None


@dataclass(frozen=True)
class _Setting:
    field: str
    attribute: str
    read: Callable[[str], Any]
    write: Callable[[Any], str] = str
    # What other readers call it.
    aliases: tuple[str, ...] = ()


_SETTINGS = (
    _Setting("is_listing", "feedType", lambda text: text == _LISTING, lambda _: _LISTING),
    _Setting("rules", "rules", lambda text: parse_rules(_json(text)), lambda it: json.dumps(rules_as_json(it))),
    _Setting("rules_inferred", "rulesInferred", _flag, json.dumps),
    _Setting("js_rendered", "jsRendered", _flag, json.dumps),
    _Setting("rendering", "rendering", _rendering),
    _Setting("ignore_robots", "ignoreRobots", _flag, json.dumps),
    _Setting("actions", "actions", lambda text: parse_actions(_json(text)), lambda it: json.dumps(actions_as_json(it))),
    _Setting("full_text", "fullText", _flag, json.dumps, ("miniflux:crawler",)),
    _Setting("body_selector", "bodySelector", _selector, str, ("miniflux:scraperrules", "frss:cssfullcontent")),
    _Setting(
        "remove_selector", "removeSelector", _selectors, str, ("frss:csscontentfilter", "frss:cssfullcontentfilter")
    ),
    _Setting("interval_seconds", "intervalSeconds", _seconds, str, ("frss:ttl",)),
    _Setting("paused", "paused", _flag, json.dumps, ("miniflux:disabled",)),
    _Setting("user_agent", "userAgent", one_line, str, ("miniflux:useragent", "frss:curlopt_useragent")),
)
# FreshRSS's attributes are "frss:xPath" or "frss:json" and then one of these.
_FRESHRSS_FIELDS = {
    "item": "post_selector",
    "itemtitle": "title_selector",
    "itemuri": "url_selector",
    "itemtimestamp": "date_selector",
    "itemcontent": "summary_selector",
    "itemthumbnail": "image_selector",
    "itemauthor": "author_selector",
}
_READERS = {"frss": "FreshRSS", "miniflux": "Miniflux", OWN_PREFIX: "SlashFeed"}
# FreshRSS writes its default priority on every feed.
_DEFAULTS = ("false", "main")


def settings_as_attributes(outline: Outline) -> dict[str, str]:
    values = ((setting, getattr(outline, setting.field)) for setting in _SETTINGS)
    return {f"{OWN_PREFIX}:{setting.attribute}": setting.write(value) for setting, value in values if value}


def with_settings(outline: Outline, attributes: dict[str, str]) -> Outline:
    """Notes name a setting but never repeat one that we do not know, since it may be a password."""
    left = {name: value for name, value in attributes.items() if ":" in name and value}
    values: dict[str, Any] = {}
    notes: list[str] = []
    for setting in _SETTINGS if left else ():
        for name in (f"{OWN_PREFIX}:{setting.attribute.lower()}", *setting.aliases):
            try:
                if name in left:
                    values.setdefault(setting.field, setting.read(left.pop(name)))
            except ScrapeError as error:
                notes.append(f"{_label(name)} was not taken. {error}")
    # FreshRSS has no switches for these: a selector turns full text on, and a negative interval mutes the feed.
    if attributes.get("frss:cssfullcontent"):
        values["full_text"] = True
    if attributes.get("frss:ttl", "").startswith("-"):
        values["paused"] = True
    kind = attributes.get("type", "")
    if "+" in kind and kind.lower().endswith(("xpath", "dotnotation", "dotpath")):
        values["rules"], values["is_listing"] = _freshrss_rules(kind, left, notes), True
    elif values.get("rules"):
        values["is_listing"] = True
    for name, value in left.items():
        if name.partition(":")[0] in _READERS and value not in _DEFAULTS:
            notes.append(f"{_label(name)} has no counterpart here, and was not taken.")
    return replace(outline, **values, notes=tuple(notes))


def _label(name: str) -> str:
    prefix, _, setting = name.partition(":")
    return f"The {_READERS[prefix]} setting “{setting}”"


def _freshrss_rules(kind: str, left: dict[str, str], notes: list[str]) -> Rules:
    """Takes what it reads out of `left`. A selector that we cannot use costs only its own field."""
    is_html = kind.lower() == "html+xpath"
    if not is_html and not kind.lower().startswith("json+"):
        notes.append(f"FreshRSS rules of the kind “{kind}” cannot be taken. Set the listing's rules anew.")
        return ()
    stem = "frss:xpath" if is_html else "frss:json"
    rule = {
        field: XPATH_PREFIX + path if is_html else _data_path(path)
        for name, field in _FRESHRSS_FIELDS.items()
        if (path := left.pop(stem + name, ""))
    }
    while True:
        try:
            return parse_rules(rule)
        except RuleError as error:
            notes.append(f"A FreshRSS rule was not taken. {error}")
            if error.field == "post_selector" or not rule.pop(error.field, ""):
                return ()


def _data_path(dotted: str) -> str:
    """FreshRSS writes any key bare, an index after a dot too, and the whole document as "$"."""
    path = re.sub(r"\.(\d+)(?=[.\[]|$)", r"[\1]", dotted.removeprefix("$").removeprefix("."))
    return DATA_PREFIX + (re.sub(r"(?<![^.])[^.\[\s]*[-:@][^.\[\s]*", lambda key: json.dumps(key[0]), path) or "@")
