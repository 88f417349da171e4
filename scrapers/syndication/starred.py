"""Starred entries as JSON: Google Reader's form, which FreshRSS and Inoreader keep, Feedbin's, and Miniflux's."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from typing import Any

import jmespath

from scrapers.errors import ScrapeError
from scrapers.items import MAX_ITEMS, Item
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.links import absolute_url
from scrapers.markup.text import one_line, unescape_entities
from scrapers.page import Page
from scrapers.syndication.choose import choose_item
from scrapers.syndication.draft import Draft, Link, Text

# Ten thousand articles of the usual length.
MAX_STARRED_BYTES = 100_000_000

_STATE = "user/-/state/com.google/"
_CATEGORY = re.compile(r"user/[^/]*/(?:state/com\.google/(?P<state>.+)|label/(?P<label>.+))")
# Where the readers keep each value, the likeliest first.
_PATHS = {
    name: [jmespath.compile(path) for path in paths.split()]
    for name, paths in {
        "url": "canonical[0].href alternate[0].href url",
        "guid": "guid originId",
        "title": "title",
        "content": "content.content summary.content content summary",
        "author": "author",
        "published": "published published_at updated crawlTimeMsec created_at",
        "feed_url": "origin.feedUrl origin.streamId feed.feed_url",
        "feed_title": "origin.title feed.title",
        "site_url": "origin.htmlUrl feed.site_url",
    }.items()
}


class StarredFileError(ScrapeError):
    """The file as a whole cannot be read."""


@dataclass(frozen=True)
class SavedEntry:
    item: Item
    feed_url: str = ""
    feed_title: str = ""
    site_url: str = ""
    labels: tuple[str, ...] = ()
    starred: bool = True
    read: bool = True


@dataclass(frozen=True)
class StarredFile:
    entries: tuple[SavedEntry, ...]
    # How many of its items had no link, title or text.
    empty: int
    # How many had neither a star nor a label, in a file that marks its stars.
    unmarked: int


def read_starred(body: bytes) -> StarredFile:
    items = _items(body)
    objects = [fields for fields in items if isinstance(fields, dict)]
    marks_stars = any("starred" in _categories(fields, "state") for fields in objects)
    entries = [_entry(fields, marks_stars) for fields in objects]
    entries = [entry for entry in entries if entry.item.url or entry.item.title or entry.item.content]
    if items and not entries:
        raise StarredFileError("No item of this file has a link, a title or text. Export your starred entries as JSON.")
    marked = tuple(entry for entry in entries if entry.starred or entry.labels)
    return StarredFile(marked, empty=len(items) - len(entries), unmarked=len(entries) - len(marked))


def write_starred(entries: Iterable[SavedEntry]) -> Iterator[str]:
    """In pieces, so that a large export need not be held whole."""
    yield f'{{"id": "{_STATE}starred", "title": "Starred entries", "items": ['
    for position, entry in enumerate(entries):
        yield ("," if position else "") + "\n" + json.dumps(_as_json(entry), ensure_ascii=False)
    yield "\n]}\n"


def _items(body: bytes) -> list[Any]:
    if len(body) > MAX_STARRED_BYTES:
        raise StarredFileError(f"The file is larger than {MAX_STARRED_BYTES // 10**6} MB. Export it in parts.")
    try:
        document = json.loads(Page("", body, "application/json").text, strict=False)
    except (ValueError, RecursionError) as error:
        place = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise StarredFileError(
            f"This is not valid JSON{place}. Export your starred entries as JSON, and unpack it if it is zipped."
        ) from None
    items = document.get("items", document.get("entries")) if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise StarredFileError("This JSON holds no list of entries. Choose the file named starred.json or the like.")
    if len(items) > MAX_ITEMS:
        raise StarredFileError(f"The file has more than {MAX_ITEMS:,} entries. Export it in parts.")
    return items


def _entry(fields: dict[str, Any], marks_stars: bool) -> SavedEntry:
    values = {name: _first(path.search(fields) for path in paths) for name, paths in _PATHS.items()}
    feed_url = absolute_url("", values["feed_url"].removeprefix("feed/"))
    attached = fields.get("enclosure", fields.get("enclosures"))
    draft = Draft(
        guid=values["guid"],
        titles=[Text(values["title"])],
        links=[Link(values["url"]), *map(_enclosure, attached if isinstance(attached, list) else ())],
        contents=[Text(values["content"])],
        authors=[values["author"]],
        published=[_as_timestamp(values["published"])],
    )
    states = _categories(fields, "state")
    return SavedEntry(
        item=choose_item(draft, Draft(), feed_url, fingerprint=0),
        feed_url=feed_url,
        feed_title=one_line(unescape_entities(values["feed_title"])),
        site_url=absolute_url("", values["site_url"]),
        labels=tuple(dict.fromkeys(_categories(fields, "label"))),
        starred="starred" in states or (not marks_stars and fields.get("starred") is not False),
        read=not {"unread", "kept-unread"}.intersection(states) and fields.get("status") != "unread",
    )


def _first(candidates: Iterable[object]) -> str:
    return next((str(value) for value in candidates if value and type(value) in (str, int, float)), "")


def _as_timestamp(value: str) -> str:
    """Here a number of any length is a Unix time, also one from before 2001."""
    if re.fullmatch(r"-?\d{1,10}", value):
        return datetime.fromtimestamp(int(value), UTC).isoformat()
    return value


def _enclosure(fields: object) -> Link:
    paths = ("href || url", "type || mime_type", "length || size")
    href, mime_type, size = (_first([jmespath.search(path, fields)]) for path in paths)
    return Link(href, "enclosure", mime_type, size)


def _categories(fields: dict[str, Any], kind: str) -> list[str]:
    """The others are the publisher's own tags."""
    categories = fields.get("categories")
    found = (_CATEGORY.fullmatch(one_line(str(it))) for it in (categories if isinstance(categories, list) else ()))
    return [name.strip() for category in found if category and (name := category[kind])]


def _as_json(entry: SavedEntry) -> dict[str, Any]:
    """Titles and names are HTML in this format."""
    item = entry.item
    states = ["read" if entry.read else "unread", *["starred"] * entry.starred]
    fields = {
        "id": f"tag:google.com,2005:reader/item/{fingerprint(repr(item)):016x}",
        "guid": item.guid,
        "title": escape(item.title, quote=False),
        "author": escape(item.author, quote=False),
        "published": item.published and int(item.published.timestamp()),
        "canonical": item.url and [{"href": item.url}],
        "alternate": item.url and [{"href": item.url, "type": "text/html"}],
        "content": {"content": item.content},
        "enclosure": [{"href": it.url, "type": it.mime_type, "length": it.size} for it in item.enclosures],
        "categories": [*(_STATE + state for state in states), *(f"user/-/label/{name}" for name in entry.labels)],
        "origin": {
            "streamId": f"feed/{entry.feed_url}",
            "feedUrl": entry.feed_url,
            "title": escape(entry.feed_title, quote=False),
            "htmlUrl": entry.site_url,
        },
    }
    return {name: value for name, value in fields.items() if value}
