"""Cutting an XML feed into its items without parsing it.

An item that has not changed then costs only a hash, and one that is broken spoils no other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scrapers.items import MAX_ITEMS
from scrapers.syndication.document import NotAFeed, TooManyItems

# Room for a licence, entity declarations or a server's warnings. A web page is turned down after this much.
MAX_PROLOG = 100_000

# Sections in which a tag is only text, and what ends each.
_OPAQUE = {"![cdata[": "]]>", "!--": "-->", "script": "</script", "textarea": "</textarea"}
_ROOT = re.compile(
    r"<(?:(?P<opaque>!\[CDATA\[|!--|script|textarea)|(?P<name>(?:[\w.-]{1,40}:)?"
    r"(?:rss|feed|RDF|channel|entry(?=[^<>]*/Atom)))[\s/>])",
    re.IGNORECASE,
)
_CHANNEL = re.compile(r"<(?P<prefix>[\w.-]{1,40}:)?(?:channel|feed|entry)[\s/>]", re.IGNORECASE)
_WEB_PAGE = re.compile(r"<(?:html|body|!doctype html)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pieces:
    # The document from its root element on, less the items. With the prolog go all entity declarations.
    frame: str
    items: list[str]


def split_feed(text: str) -> Pieces:
    root = next(_tags(_ROOT, text[:MAX_PROLOG], 0), None)
    channel = root and _CHANNEL.search(text, root.start())
    if not root or (not channel and not root["name"].lower().endswith("rss")):
        raise NotAFeed
    start, name = root.start(), root["name"]
    prefix = re.escape(channel["prefix"] or "") if channel else ""
    boundary = re.compile(
        rf"<(?:(?P<opaque>!\[CDATA\[|!--)|(?P<end>/)?(?i:(?:{prefix})?item|(?:\w{{1,40}}:)?entry)(?:\s[^<>]*)?/?>"
        rf"|(?P<last>/(?:{re.escape(name)}|{prefix}channel)\s*>))"
    )
    spans, whole = _item_spans(_tags(boundary, text, start))
    if not spans and _WEB_PAGE.search(text, 0, start):
        raise NotAFeed
    if not spans and not whole and not re.match(r"<[^<>]*/>", text[start:]):
        raise NotAFeed("The feed breaks off before its first item ends.")
    edges = [start, *(edge for span in spans for edge in span), whole or (spans[-1][1] if spans else len(text))]
    frame = "".join(text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True))
    return Pieces(frame, [text[left:right] for left, right in spans])


def _tags(pattern: re.Pattern[str], text: str, position: int) -> Iterator[re.Match[str]]:
    unclosed = set()
    while found := pattern.search(text, position):
        position = found.end()
        if not found["opaque"]:
            yield found
        elif (closer := _OPAQUE[found["opaque"].lower()]) not in unclosed:
            # Looking for one character is many times faster than looking for three.
            near = text.find(closer[0], position)
            end = text.find(closer, near) if near >= 0 else -1
            if end < 0:
                unclosed.add(closer)
            position = max(position, end)


def _item_spans(tags: Iterator[re.Match[str]]) -> tuple[list[tuple[int, int]], int]:
    """Where the outermost items lie, and where the document's last end tag ends, or 0 if it was cut short."""
    spans: list[tuple[int, int]] = []
    opened: list[int] = []
    closings: list[re.Match[str]] = []
    for tag in tags:
        if tag["last"]:
            closings.append(tag)
        elif not tag["end"]:
            if not tag[0].endswith("/>"):
                opened.append(tag.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, tag.end()))
        if len(spans) + len(opened) > MAX_ITEMS:
            raise TooManyItems
    if opened:
        # An item whose end tag was forgotten ends where the next thing begins. If nothing does, it is half an item.
        starts = sorted([*opened, *(start for start, _ in spans), *(tag.start() for tag in closings)])
        following = dict(pairwise(starts))
        spans = sorted(spans + [(start, following[start]) for start in opened if start in following])
    last = closings[-1].end() if closings else 0
    return spans, last if not spans or last > spans[-1][1] else 0
