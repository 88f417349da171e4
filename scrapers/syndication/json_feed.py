"""JSON Feed 1 and 1.1."""

import json
from typing import Any

from scrapers.items import MAX_ITEMS
from scrapers.syndication.document import NotAFeed, TooManyItems
from scrapers.syndication.draft import Draft, Kind, Link, Text

Fields = dict[str, Any]


class JsonFeed:
    def __init__(self, text: str) -> None:
        try:
            self._document: Fields = json.loads(text, strict=False)
            items = _objects(self._document, "items")
            if len(items) > MAX_ITEMS:
                raise TooManyItems
            self.sources = [json.dumps(item) for item in items]
        except (ValueError, RecursionError) as error:
            raise NotAFeed("The JSON is broken, cut short or nested too deeply.") from error
        # Many an API has "items" too, and is a listing.
        if "jsonfeed.org" not in _string(self._document, "version") and not _has_feed_fields(self._document, items):
            raise NotAFeed
        self._items = dict(zip(self.sources, items, strict=True))

    def feed(self) -> Draft:
        fields = self._document
        return Draft(
            titles=[Text(_string(fields, "title"))],
            links=[Link(_string(fields, "home_page_url"))],
            authors=_authors(fields),
            icon=_string(fields, "favicon"),
            images=[_string(fields, "icon")],
            language=_string(fields, "language"),
        )

    def item(self, source: str) -> Draft:
        fields = self._items[source]
        html = _string(fields, "content_html")
        return Draft(
            guid=_string(fields, "id"),
            titles=[Text(_string(fields, "title"))],
            links=[
                Link(_string(fields, "url")),
                Link(_string(fields, "external_url")),
                *map(_attachment, _objects(fields, "attachments")),
            ],
            contents=[Text(html, Kind.HTML) if html else Text(_string(fields, "content_text"), Kind.TEXT)],
            captions=[Text(_string(fields, "summary"))],
            authors=_authors(fields),
            published=[_string(fields, "date_published")],
            updated=[_string(fields, "date_modified")],
            images=[_string(fields, "image"), _string(fields, "banner_image")],
        )


def _has_feed_fields(document: Fields, items: list[Fields]) -> bool:
    return "items" in document and (
        "home_page_url" in document or any("content_html" in item or "content_text" in item for item in items)
    )


def _string(fields: Fields, name: str) -> str:
    value = fields.get(name)
    return str(value) if type(value) in (str, int, float) else ""


def _objects(fields: Fields, name: str) -> list[Fields]:
    value = fields.get(name)
    return [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []


def _authors(fields: Fields) -> list[str]:
    author = fields.get("author")
    people = _objects(fields, "authors") or [author if isinstance(author, dict) else {"name": author}]
    return [_string(person, "name") for person in people]


def _attachment(fields: Fields) -> Link:
    url, mime_type = _string(fields, "url"), _string(fields, "mime_type").lower()
    return Link(url, "enclosure", mime_type, _string(fields, "size_in_bytes"), _string(fields, "duration_in_seconds"))
