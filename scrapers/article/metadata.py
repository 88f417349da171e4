"""What a page states about its article: title, author, date, picture and address."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.article.measure import letters, text_of
from scrapers.listing.data.limits import decode_json
from scrapers.markup.dates import read_date
from scrapers.markup.declarations import linked_things
from scrapers.markup.links import absolute_url, without_tracking
from scrapers.markup.text import one_line, shorten
from scrapers.markup.timestamps import parse_timestamp

MAX_TITLE = 500
# Longer than a few names is a biography.
MAX_AUTHOR = 120
_DATE_NAMES = (
    "article:published_time", "datepublished", "og:published_time", "parsely-pub-date", "citation_publication_date",
    "dc.date.issued", "dcterms.created", "dc.date", "pubdate", "publishdate", "publish-date", "date",
)  # fmt: skip
_AUTHOR_NAMES = ("author", "article:author", "parsely-author", "dc.creator", "citation_author")
_DATE_UNDER_HEADLINE = (
    "(.//h1)[1]/following::*[position() < 40][self::time or contains(@class, 'date') or contains(@class, 'publish')]"
)
_LINKS_HOME = "boolean((.//a | ancestor::a)[@href = '/' or @rel = 'home'])"
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Recipe|Review|HowTo")
_TITLE_SEPARATOR = re.compile(r"\s+(?:[|·•»–—-]|::)\s+|\s*[|｜]\s*")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    # Every form in which the page or the feed gives the title, any of which the text may repeat.
    titles: tuple[str, ...]
    description: str
    author: str
    published: datetime | None
    image_url: str
    canonical_url: str


def read_metadata(root: HtmlElement, base: str, known_title: str) -> Metadata:
    meta: dict[str, str] = {}
    for tag in root.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        if value := one_line(tag.get("content", "")):
            meta.setdefault(name.lower(), value)
    linked = _linked_data(root)
    stated = [_string(linked.get("headline")), meta.get("og:title", ""), one_line(root.findtext(".//title") or "")]
    titles = _titles(
        root, [title[:MAX_TITLE] for title in (known_title, *stated) if title], meta.get("og:site_name", "")
    )
    image = meta.get("og:image") or meta.get("twitter:image") or _string(linked.get("image"), "url")
    return Metadata(
        title=shorten(titles[0], MAX_TITLE) if titles else "",
        titles=titles,
        description=meta.get("og:description") or meta.get("description", ""),
        author=_author(root, meta, linked),
        published=_published(root, meta, linked),
        image_url=absolute_url(base, image),
        canonical_url=_canonical(root, base, meta),
    )


def _linked_data(root: HtmlElement) -> dict[str, Any]:
    """The first article that the page describes in JSON-LD."""
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError):
            for thing in linked_things(decode_json(script.text or "")):
                if _ARTICLE_TYPE.search(str(thing.get("@type"))):
                    return thing
    return {}


def _strings(value: object, key: str) -> list[str]:
    """JSON-LD gives any value as a string, an object, or a list of either."""
    found = (
        item.get(key) if isinstance(item, dict) else item for item in (value if isinstance(value, list) else [value])
    )
    return [one_line(unescape(item)) for item in found if isinstance(item, str)]


def _string(value: object, key: str = "@value") -> str:
    return next(iter(_strings(value, key)), "")


def _titles(root: HtmlElement, stated: list[str], site: str) -> tuple[str, ...]:
    """Best first: the heading that the stated titles agree with, since it lacks the site's name."""
    shown = [heading for heading in root.iter("h1") if not heading.xpath(_LINKS_HOME)]
    headings = [text for heading in shown if (text := text_of(heading).rstrip("¶\u200b\uf0c1 ")) and text != site]
    parts = [_without_site(title, site) for title in stated]
    longest = [max(_TITLE_SEPARATOR.split(title), key=len) for title in stated]
    firsts = [_TITLE_SEPARATOR.split(title)[0] for title in stated]
    keys, first_keys = [letters(title) for title in stated], {letters(title) for title in firsts}
    agreed = [
        heading
        for heading in headings
        if (key := letters(heading)) in first_keys or any(key in title and len(key) * 2 > len(title) for title in keys)
    ]
    alone = headings if len(headings) == 1 else []
    return tuple(title for title in (*agreed, *parts, *stated, *longest, *firsts, *alone) if title)


def _without_site(title: str, site: str) -> str:
    """A dash is also at home inside a title, so what follows one goes only if it is the site's name."""
    for separator in _TITLE_SEPARATOR.finditer(title):
        before, after = title[: separator.start()], title[separator.end() :]
        if before == site:
            return after
        if after == site or (separator[0].strip() not in "–—-" and len(before) >= len(after)):
            return before
    return title


def _author(root: HtmlElement, meta: dict[str, str], linked: dict[str, Any]) -> str:
    def candidates() -> Iterable[str]:
        yield ", ".join(dict.fromkeys(_strings(linked.get("author"), "name")))
        yield from (meta.get(name, "") for name in _AUTHOR_NAMES)
        for path in ("*[@itemprop='author']//*[@itemprop='name']", "a[@rel='author']", "*[@itemprop='author']"):
            yield from map(text_of, root.xpath(f"(.//{path})[1]"))
        yield from map(text_of, root.xpath("(.//*[contains(@class, 'author-name') or @class='author'])[1]"))

    names = (re.sub(r"^by\s+", "", name, flags=re.IGNORECASE) for name in candidates())
    return next((name for name in names if 0 < len(name) <= MAX_AUTHOR and "://" not in name), "")


def _published(root: HtmlElement, meta: dict[str, str], linked: dict[str, Any]) -> datetime | None:
    def candidates() -> Iterable[str]:
        yield _string(linked.get("datePublished"))
        yield from (meta.get(name, "") for name in _DATE_NAMES)
        yield from root.xpath(".//*[@itemprop='datePublished']/@datetime")
        yield from root.xpath("((.//h1)[1]/ancestor::article[1]//time | (.//h1)[1]/following::time[1])/@datetime")
        yield _string(linked.get("dateModified"))
        yield meta.get("article:modified_time", "")

    stated = next((moment for text in candidates() if text and (moment := parse_timestamp(text))), None)
    if stated:
        return stated
    shown = (text for element in root.xpath(_DATE_UNDER_HEADLINE) if _YEAR.search(text := text_of(element)))
    return next((moment for text in shown if (moment := read_date(text, root.get("lang", "")))), None)


def _canonical(root: HtmlElement, base: str, meta: dict[str, str]) -> str:
    stated = root.xpath("string(.//link[@rel='canonical']/@href)") or meta.get("og:url")
    url = without_tracking(absolute_url(base, stated))
    # A template that names the front page or the section on every page would make all articles one.
    own, named = urlsplit(base), urlsplit(url)
    is_above = not named.query and own.path.rstrip("/").startswith(named.path.rstrip("/") + "/")
    is_variant = bool(named.path.strip("/")) and re.search(r"/(?:amp|\d{1,2}|index\.html?)/?$", own.path)
    return "" if is_above and not is_variant else url
