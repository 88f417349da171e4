"""Turning a page into items, by its rules."""

import re
from dataclasses import dataclass, replace

from scrapers.items import MAX_ITEMS, Item
from scrapers.listing.addresses import is_index_page
from scrapers.listing.card import Card
from scrapers.listing.data.read import next_link, read_cards
from scrapers.listing.document import Document
from scrapers.listing.fields import link_of, read_markup_cards
from scrapers.listing.rules import Rule, Rules
from scrapers.markup.date_shapes import date_in_url
from scrapers.markup.dates import Reading, read_dates
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.links import absolute_url, url_key, without_tracking
from scrapers.markup.sanitize import sanitize
from scrapers.markup.selectors import select, select_values
from scrapers.markup.text import one_line, shorten
from scrapers.page import Page

# Room for any headline. More than this is a whole card that a loose selector caught.
MAX_TITLE_LENGTH = 500

NO_ITEMS = "The rules match no posts on this page. Check the post selector."
NO_LINKS = "No post has a link. Set the link selector."
NO_TITLES = "No post has a title. Check the title selector."
NO_DATES = "The date selector finds nothing that reads as a date."
SAME_LINK = "Every post has the same link. Point the link selector at each post's own link."
INDEX_LINKS = "Most links lead to tag, category or author pages. Point the link selector at each post's own link."
AMBIGUOUS_DATES = "These dates could be day/month or month/day. Check them against the site."
TOO_MANY = "The page has more than {0:,} posts. These are the first {0:,}."

# With no markup in it, this is already what the sanitiser would return.
_PLAIN_PARAGRAPH = re.compile(r"<p>[^<>&\x00-\x1f\xa0\ud800-\udfff\ufffe\uffff]*</p>")


@dataclass(frozen=True)
class Listing:
    title: str = ""
    items: tuple[Item, ...] = ()
    warnings: tuple[str, ...] = ()
    next_url: str = ""


def apply_rules(page: Page, rules: Rules) -> Listing:
    """The page's items in document order, one for each address. Rules that match nothing give a warning."""
    return read_listing(Document(page), rules)


def read_listing(document: Document, rules: Rules, limit: int = MAX_ITEMS) -> Listing:
    placed: list[tuple[int, Item]] = []
    warnings: list[str] = []
    for rule in rules:
        positions, cards = _find_cards(document, rule, limit + 1, is_alone=len(rules) == 1)
        items, remarks = _as_items(document, rule, cards)
        warnings += remarks
        # Among cards with links, one without is a header row or an advertisement.
        linked = sum(bool(item.url) for item in items)
        needs_link = linked > 0 if rule.url_selector else linked * 2 >= len(items)
        placed += [
            (position, item)
            for position, item in zip(positions, items, strict=True)
            if item.url or (item.title and not needs_link)
        ]
    items = [item for _, item in sorted(placed, key=lambda pair: pair[0])]
    share_link = len({item.title for item in items}) > 1 and len({item.url for item in items}) == 1
    items = _one_each(items, by_title=share_link)
    checks = {
        NO_ITEMS: not items,
        SAME_LINK: share_link and bool(items[0].url),
        NO_LINKS: bool(items) and not any(item.url for item in items),
        NO_TITLES: bool(items) and not any(item.title for item in items),
        INDEX_LINKS: sum(is_index_page(item.url) for item in items[:100]) * 2 > len(items[:100]),
        TOO_MANY.format(limit): len(placed) > limit,
    }
    warnings = [warning for warning, applies in checks.items() if applies] + warnings
    next_url = next(filter(None, (_next_url(document, rule) for rule in rules)), "")
    return Listing(document.title, tuple(items[:limit]), tuple(dict.fromkeys(warnings)), next_url)


def _find_cards(document: Document, rule: Rule, limit: int, is_alone: bool) -> tuple[list[int], list[Card]]:
    """The cards, and where in the page each stands. Those from data come after any from markup."""
    if rule.reads_data:
        cards = read_cards(document.page, rule)[:limit]
        return [len(document.page.body)] * len(cards), cards
    elements = select(document.root, rule.post_selector)[:limit]
    positions = [0 if is_alone else document.positions[element] for element in elements]
    return positions, read_markup_cards(document, rule, elements)


def _as_items(document: Document, rule: Rule, cards: list[Card]) -> tuple[list[Item], list[str]]:
    readings = read_dates([card.date or _date_from_url(card.url) for card in cards], document.language)
    warnings = [AMBIGUOUS_DATES] if readings.is_ambiguous else []
    if cards and rule.date_selector and not any(readings.dates):
        warnings.append(NO_DATES)
    return [_as_item(document, card, reading) for card, reading in zip(cards, readings.dates, strict=True)], warnings


def _date_from_url(url: str) -> str:
    date = date_in_url(url)
    return f"{date.year}-{date.month:02}-{date.day:02}" if date else ""


def _as_item(document: Document, card: Card, reading: Reading | None) -> Item:
    url = without_tracking(absolute_url(document.page.url if card.url.startswith("#") else document.base, card.url))
    if reading and reading.is_relative and (stated := _date_from_url(url)):
        reading = read_dates([stated]).dates[0] or reading
    is_relative = bool(reading and reading.is_relative)
    stable_date = reading.moment.isoformat() if reading and not is_relative else ""
    # A summary may take in the byline, and with it the "3 days ago" that ages.
    stable_summary = card.summary.replace(card.date, "") if is_relative else card.summary
    return Item(
        url=url,
        title=shorten(one_line(card.title), MAX_TITLE_LENGTH),
        content=card.summary if _PLAIN_PARAGRAPH.fullmatch(card.summary) else sanitize(card.summary, document.base),
        author=shorten(one_line(card.author), MAX_TITLE_LENGTH),
        image_url=absolute_url(document.base, card.image),
        published=reading.moment if reading else None,
        date_is_relative=is_relative,
        fingerprint=fingerprint("\n".join((url, card.title, stable_date, stable_summary, card.image, card.author))),
    )


def _one_each(items: list[Item], by_title: bool) -> list[Item]:
    """A post that is shown twice keeps its first place, and takes from the second card what the first lacks."""
    kept: dict[str, Item] = {}
    for item in items:
        key = url_key(item.url) if item.url and not by_title else f"{item.title} {item.fingerprint}"
        first = kept.setdefault(key, item)
        if first is not item:
            dated = first if first.published else item
            kept[key] = replace(
                first,
                title=first.title or item.title,
                content=first.content or item.content,
                published=dated.published,
                date_is_relative=dated.date_is_relative,
            )
    return list(kept.values())


def _next_url(document: Document, rule: Rule) -> str:
    if not rule.next_page_selector:
        return ""
    if rule.reads_data:
        links = [next_link(document.page, rule)]
    else:
        links = [link_of(value) for value in select_values(document.root, rule.next_page_selector)]
    urls = (absolute_url(document.base, link) for link in links if not link.startswith("#"))
    return next((url for url in urls if url and url_key(url) != url_key(document.page.url)), "")
