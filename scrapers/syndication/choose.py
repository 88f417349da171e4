"""Choosing the link, title, content and date from a draft, in the same way for every format and reader."""

import re
from collections.abc import Iterable
from mimetypes import guess_type

from scrapers.items import Enclosure, Item
from scrapers.markup.links import absolute_url
from scrapers.markup.sanitize import sanitize
from scrapers.markup.text import one_line, plain_text, shows_media, text_to_html, unescape_entities
from scrapers.markup.timestamps import parse_timestamp
from scrapers.syndication.document import ParsedFeed
from scrapers.syndication.draft import Draft, Kind, Link, Text

# Some feeds put only a caption in the content. A summary with this many times its words is the article.
SUMMARY_WINS_AT = 2
# More than any episode has formats, or any post has photographs.
MAX_ENCLOSURES = 50
PERIOD_SECONDS = {"hourly": 3600, "daily": 86_400, "weekly": 604_800, "monthly": 2_592_000, "yearly": 31_536_000}
_PAGE_TYPES = ("", "text/html", "application/xhtml+xml")
_MEDIA_TYPES = ("audio/", "video/", "image/")

# Only the tags that titles are dressed in, so that "Vec<T>" and "The <dialog> element" keep their words.
_TITLE_TAG = re.compile(
    r"</?(?:a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|mark|nobr|q|s|small|span|strike|strong|su[bp]|tt|u|var|wbr"
    r"|(br|div|h[1-6]|p))(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
_CERTAINLY_MARKUP = re.compile(r"</[a-z]|<br\s*/|<img\s", re.IGNORECASE)
_TAG_START = re.compile(r"<[a-zA-Z/!]")
# RSS asks for "address (Name)", and mail programs write "Name <address>".
_NAME_BESIDE_ADDRESS = re.compile(r"[^\s@]+@\S+ \((.+)\)|([^<]+) <[^\s@]+@\S+>")
# Nine digits of seconds, and eighteen of bytes, fit the database's integers.
_DURATION = re.compile(r"(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d{1,9})(?:\.\d*)?")
_NUMBER = re.compile(r"(\d{1,18})(?:\.\d*)?")


def choose_feed(feed: Draft, feed_url: str, items: Iterable[Item], unchanged: Iterable[int]) -> ParsedFeed:
    base = feed.base or feed_url
    period = PERIOD_SECONDS.get(feed.update_period.lower(), 0) // max(1, _number(feed.update_frequency))
    return ParsedFeed(
        title=_title(feed),
        site_url=_page_url(feed.links, feed_url),
        icon_url=_first_url(base, [feed.icon, *feed.images]),
        language=one_line(feed.language).replace("_", "-"),
        ttl_seconds=min(_number(feed.ttl_minutes) * 60 or period, PERIOD_SECONDS["yearly"]),
        items=tuple(items),
        unchanged=frozenset(unchanged),
    )


def choose_item(item: Draft, feed: Draft, feed_url: str, fingerprint: int) -> Item:
    guid = one_line(item.guid)
    # Without a base, only an id that is a whole web address counts as a link.
    url = _page_url(item.links, feed_url) or (absolute_url("", guid) if item.guid_is_link else "")
    enclosures = _enclosures(item, feed_url)
    pictures = [link.href for link in item.links if link.rel == "media" and link.type in ("", "image")]
    pictures += [enclosure.url for enclosure in enclosures if enclosure.mime_type.startswith("image/")]
    return Item(
        url=url,
        title=_title(item),
        guid=guid,
        # Content is nearly always copied from the item's page, so that is what its relative links were written for.
        content=_content(item, url or feed_url),
        author=_names(item.authors) or _names(feed.authors),
        image_url=_first_url(item.base or feed_url, item.images + pictures),
        published=next(filter(None, map(parse_timestamp, item.published + item.updated)), None),
        enclosures=enclosures,
        fingerprint=fingerprint,
    )


def _first_url(base: str, links: list[str]) -> str:
    return next((url for link in links if (url := absolute_url(base, link))), "")


def _page_url(links: list[Link], feed_url: str) -> str:
    alternates = sorted((link for link in links if link.rel == "alternate"), key=lambda it: it.type not in _PAGE_TYPES)
    return next((url for link in alternates if (url := absolute_url(link.base or feed_url, link.href))), "")


def _title(draft: Draft) -> str:
    return next(filter(None, map(_line, draft.titles)), "")


def _line(text: Text) -> str:
    value = text.value
    if text.kind is Kind.TEXT:
        return one_line(value)
    if "<" in value and (text.kind is Kind.HTML or _CERTAINLY_MARKUP.search(value)):
        value = _TITLE_TAG.sub(lambda tag: " " if tag[1] else "", value)
    return one_line(unescape_entities(value))


def _names(authors: list[str]) -> str:
    names = []
    for author in authors:
        name = _line(Text(author))
        found = _NAME_BESIDE_ADDRESS.fullmatch(name)
        names.append(found[1] or found[2] if found else name)
    return ", ".join(dict.fromkeys(filter(None, names)))


def _content(item: Draft, base: str) -> str:
    content, summary = _longest(item.contents), _longest(item.summaries)
    html = _html(content, base)
    if html and len(summary.value) <= len(content.value):
        return html
    other = _html(summary, base)
    if not html:
        return other or _html(_longest(item.captions), base)
    if len(plain_text(other)) <= SUMMARY_WINS_AT * len(plain_text(html)):
        return html
    return html + other if shows_media(html) and not shows_media(other) else other


def _longest(texts: list[Text]) -> Text:
    return max(texts, key=lambda text: len(text.value), default=Text(""))


def _html(text: Text, base: str) -> str:
    if text.kind is Kind.TEXT:
        return text_to_html(text.value)
    if _TAG_START.search(text.value):
        return sanitize(text.value, text.base or base)
    return text_to_html(unescape_entities(text.value))


def _enclosures(item: Draft, feed_url: str) -> tuple[Enclosure, ...]:
    found: dict[str, Enclosure] = {}
    attached = [link for link in item.links if link.rel == "enclosure"]
    # Media RSS mostly repeats the enclosure in other sizes, and names players and thumbnails as well as files.
    for link in attached or [link for link in item.links if link.rel == "media" and link.type.startswith(_MEDIA_TYPES)]:
        if len(found) < MAX_ENCLOSURES and (url := absolute_url(link.base or feed_url, link.href)):
            mime_type = one_line(link.type) or guess_type("file." + url.partition("?")[0].rpartition(".")[2])[0] or ""
            seconds = 0 if mime_type.startswith("image/") else _seconds(link.duration or item.duration)
            found.setdefault(url, Enclosure(url, mime_type, _number(link.size), seconds))
    return tuple(found.values())


def _number(text: str) -> int:
    found = _NUMBER.fullmatch(text.strip())
    return int(found[1]) if found else 0


def _seconds(text: str) -> int:
    found = _DURATION.fullmatch(text.strip())
    return int(found[1] or 0) * 3600 + int(found[2] or 0) * 60 + int(found[3]) if found else 0
