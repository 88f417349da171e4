"""How much a group of cards looks like the posts that the page exists to list."""

import math
import re
from dataclasses import dataclass
from itertools import chain, islice
from statistics import fmean
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.listing.addresses import is_index_page
from scrapers.listing.document import HEADINGS, INLINE
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.leads import Lead
from scrapers.listing.infer.names import words_of
from scrapers.listing.infer.outline import Outline, parent_of
from scrapers.markup.date_shapes import date_in_url, find_date
from scrapers.markup.substance import reading_length

# What a card earns for each sign of being a post. Each sign runs from 0 to 1.
WEIGHTS = {
    "title": 2.0,  # A title as long as a headline, where a menu has a word or two.
    "heading": 1.0,
    "linked": 1.0,  # The title is the link, which tells a post's own link from its "comments" link.
    "date": 2.0,
    "text": 1.2,  # A summary, or the post itself.
    "image": 0.3,
    "named": 0.5,  # The site itself calls the card an article or a post.
    "address": 0.8,  # A slug, an id or a date.
    "below": 0.5,  # The address continues the page's own.
}
# What is left of a card's worth where one of these is true of it.
INDEX_PAGE = 0.15
IN_PROSE = 0.15
PLAIN_SECTION = 0.05  # With no version or date, a heading is part of an article.
SECTION = 0.8  # Where a post has a page of its own, that is the better link.
SECTION_WITHOUT_ANCHOR = 0.3
# What is left of a group's score where only position sets it apart, and where one card dwarfs all the rest.
BY_POSITION = 0.85
LOPSIDED, LOPSIDED_SIZE = 0.4, 1000
# Beyond this, more cards no longer make a list likelier: it may be a blogroll or a site map.
AMPLE_CARDS = 40
HEADLINE_LENGTH = 35
SUMMARY_LENGTH = 120

TITLE_WORDS = frozenset({"title", "headline", "heading", "titel", "titre", "titulo", "ttl", "tit", "subject"})
_POST_WORDS = frozenset({"post", "article", "entry", "hentry", "story", "teaser", "news", "blog", "release", "thread"})
_SLUG = re.compile(r"[^\W_]+[-_][^\W_]+[-_][^\W_]+|\d{3}|%[0-9A-F]{2}%")
_VERSION = re.compile(r"(?:^|[\s\[(v])\d+\.\d+(?:\.\d|\.x|\W*$|\s+[-–—(])|\b(?:version|release|build|v) ?\d", re.I)


@dataclass(frozen=True)
class Verdict:
    group: Group
    # The mean of each sign over the cards.
    signs: dict[str, float]
    # Of one card, on average, wherever on the page it stands.
    worth: float
    standing: float
    score: float


def judge(outline: Outline, group: Group) -> Verdict:
    labels = [outline.text(group.cards[card].element) for card in group.sample]
    # "Read more", or a picture.
    is_mute = not any(labels) or len(set(labels)) * 2 <= len(labels)
    titles = {card: _likely_title(outline, card, group.cards[card], is_mute) for card in group.sample}
    rows = [_signs(outline, group, card, title) for card, title in titles.items()]
    worth = fmean(
        sum(WEIGHTS[name] * value for name, value in row.items()) * _discount(outline, group.cards[card], row)
        for card, row in zip(titles, rows, strict=True)
    )
    worth *= len({outline.text(title) for title in titles.values()}) / len(titles)
    standing = fmean(outline.standing(parent_of(card) if _is_header(card) else card) for card in titles)
    sizes = sorted(outline.sizes[card] for card in titles)
    is_lopsided = sizes[-1] > LOPSIDED_SIZE and sizes[-1] > 8 * sum(sizes[:-1]) and len(sizes) > 1
    trust = (BY_POSITION if group.by_position else 1.0) * (LOPSIDED if is_lopsided else 1.0)
    count = len(group.keys)
    breadth = math.log2(min(count, AMPLE_CARDS) + 0.25) + math.log2(count) / 4
    signs = {name: fmean(row[name] for row in rows) for name in WEIGHTS}
    return Verdict(group, signs, worth, standing, worth**1.5 * standing * breadth * trust)


def _likely_title(outline: Outline, card: HtmlElement, lead: Lead, is_mute: bool) -> HtmlElement:
    """A first guess, good enough to score by."""
    link = lead.element
    if lead.is_section or (outline.sizes[link] and _is_in_heading(link)):
        return link
    for place in (link, card):
        if (heading := outline.heading(place)) is not None:
            return heading
    if outline.sizes[link] and is_called_title(link):
        return link
    parts = [part for part in islice(card.iter(), 40) if 0 < outline.sizes[part] < 200]
    named = (part for part in parts if TITLE_WORDS & words_of(part))
    lines = (part for part in parts if len(part.text or "") > 12 and part is not link and not outline.has_date(part))
    return next(chain(named, lines if is_mute else ()), link)


def is_called_title(element: HtmlElement) -> bool:
    return bool(TITLE_WORDS & (words_of(element) | words_of(parent_of(element))))


def _is_header(card: HtmlElement) -> bool:
    return card.tag == "header" or "header" in words_of(card)


def _is_in_heading(link: HtmlElement) -> bool:
    return next(link.iterancestors(*HEADINGS), None) is not None


def _signs(outline: Outline, group: Group, card: HtmlElement, title: HtmlElement) -> dict[str, float]:
    lead = group.cards[card]
    parts = [card, *group.after(card)] if group.is_spread else [card]
    text = outline.text(title) or lead.element.get("title") or lead.element.get("aria-label") or ""
    date = find_date(text) if len(text) < 40 else None
    is_only_date = bool(date and date.length > len(text) * 0.7 and title.tag not in HEADINGS)
    is_version = bool(_VERSION.search(text[:80]))
    is_linked = title is lead.element or lead.element in (*title.iterancestors("a"), *title.iterdescendants("a"))
    is_heading = title.tag in HEADINGS or _is_in_heading(title)
    path = urlsplit(lead.url).path
    own_path = urlsplit(outline.document.page.url).path.rpartition(".")[0] or urlsplit(outline.document.page.url).path
    own_path = own_path.removesuffix("/index").rstrip("/")
    is_dated = any(map(outline.has_date, [*parts, *group.before(card)[:1]] if group.is_spread else parts))
    if is_dated and date and not date.is_complete and outline.sizes[card] <= len(text) + 8:
        is_dated = False  # "March 2024 (3)" is a link to an archive.
    return {
        "title": 0.0 if is_only_date else max(min(reading_length(text) / HEADLINE_LENGTH, 1.0), 0.7 * is_version),
        "heading": 1.0 if is_heading else 0.7 * is_called_title(title),
        "linked": float(is_linked and bool(text) and not is_only_date),
        "date": 1.0 if is_dated else 0.7 * bool(date_in_url(lead.url) or (lead.is_section and is_version)),
        "text": min(max(sum(outline.sizes[part] for part in parts) - len(text), 0) / SUMMARY_LENGTH, 1.0),
        "image": float(next(card.iter("img"), None) is not None),
        "named": float(card.tag == "article" or bool(_POST_WORDS & (words_of(card) | words_of(parent_of(card))))),
        "address": float(not lead.is_section and bool(_SLUG.search(lead.url.split("/", 3)[-1]))),
        "below": float(bool(own_path) and path.startswith(own_path + "/") and not lead.is_section),
    }


def _discount(outline: Outline, lead: Lead, signs: dict[str, float]) -> float:
    if lead.is_section:
        text = outline.text(lead.element)
        kind = SECTION if lead.url else SECTION_WITHOUT_ANCHOR
        is_release = bool(_VERSION.search(text[:80]) or find_date(text))
        return kind * (1.0 if is_release else 0.7 if signs["date"] == 1 else PLAIN_SECTION)
    if is_index_page(lead.url):
        return INDEX_PAGE
    return IN_PROSE if is_in_prose(outline, lead.element) else 1.0


def is_in_prose(outline: Outline, link: HtmlElement) -> bool:
    """Whether a sentence leads up to the link."""
    while parent_of(link).tag in INLINE and outline.sizes[parent_of(link)] == outline.sizes[link]:
        link = parent_of(link)
    previous = link.getprevious()
    before = ((parent_of(link).text if previous is None else previous.tail) or "").strip()
    if parent_of(link).tag in HEADINGS or not before or (len(before) < 40 and find_date(before)):
        return False
    return reading_length(before) > 25 or (before[-1].isalpha() and parent_of(link).tag == "p")
