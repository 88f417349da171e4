"""From a fetched document to its items."""

import re
from collections.abc import Collection

from scrapers.markup.fingerprints import fingerprint
from scrapers.page import Page
from scrapers.syndication.choose import choose_feed, choose_item
from scrapers.syndication.document import NotAFeed, ParsedFeed
from scrapers.syndication.json_feed import JsonFeed
from scrapers.syndication.xml_feed import XmlFeed

_JSON_OBJECT = re.compile(r"\s*\{")


def parse_feed(page: Page, known: Collection[int] = ()) -> ParsedFeed:
    """Items whose fingerprint is in `known` are not read at all. Raises NotAFeed or TooManyItems."""
    if not page.text or page.text.isspace():
        raise NotAFeed("The document is empty.")
    document = JsonFeed(page.text) if _JSON_OBJECT.match(page.text) else XmlFeed(page.text, page.url)
    feed = document.feed()
    marks = [fingerprint(source) for source in document.sources]
    unchanged = frozenset(marks).intersection(known)
    items = [
        choose_item(document.item(source), feed, page.url, mark)
        for source, mark in zip(document.sources, marks, strict=True)
        if mark not in unchanged
    ]
    return choose_feed(feed, page.url, items, unchanged)
