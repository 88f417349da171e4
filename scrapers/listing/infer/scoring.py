"""How much a group of cards looks like the posts that the page exists to list."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from statistics import fmean
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.listing.document import INLINE
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.leads import Lead
from scrapers.listing.infer.names import words_of
from scrapers.listing.infer.outline import Outline
from scrapers.markup.date_shapes import date_in_url, find_date
from scrapers.markup.sections import HEADINGS
from scrapers.markup.substance import reading_length
from scrapers.markup.tree import parent_of, text_before

# What a card earns for each sign of being a post. Each sign runs from 0 to 1.
WEIGHTS = {
    "title": 2.0,  # A title as long as a headline, where a menu has a word or two.
    "heading": 1.0,
    "linked": 1.0,  # The title is the link, which tells a post's own link from its "comments" link.
    "date": 2.4,
    "implied_date": 1.4,  # None is shown, but the address holds one or the title is a version.
    "text": 1.2,  # A summary, or the post itself.
    "image": 0.3,
    "named": 0.5,  # The site itself calls the card an article or a post.
    "address": 0.8,  # A slug, an id or a date.
    "below": 0.5,  # The address continues the page's own.
}
# What is left of a card's worth where one of these is true of it.
INDEX_PAGE = 0.15
IN_PROSE = 0.15
CODE_CHANGE = 0.3  # In a changelog the releases are the posts, not the commits that they cite.
PLAIN_SECTION = 0.05  # With no version or date, a heading is part of an article.
SECTION = 0.8  # Where a post has a page of its own, that is the better link.
SECTION_WITHOUT_ANCHOR = 0.6
# What is left of a group's score where only position sets it apart, and where one card dwarfs all the rest.
BY_POSITION = 0.85
LOPSIDED, LOPSIDED_SIZE = 0.4, 1000
MIXED = 0.8  # And where only some cards have a date, as when two lists are taken for one.
DATED_STANDING = 0.3  # A menu has no dates, so a dated list inside <nav> keeps at least this.
BOXED = 0.6  # And under a heading such as "Most read".
# Beyond this, more cards no longer make a list likelier: it may be a blogroll or a site map.
AMPLE_CARDS = 40
HEADLINE_LENGTH = 35
SUMMARY_LENGTH = 120

TITLE_WORDS = frozenset({"title", "headline", "heading", "titel", "titre", "titulo", "ttl", "tit", "subject"})
_POST_WORDS = frozenset({"post", "article", "entry", "hentry", "story", "teaser", "news", "blog", "release", "thread"})
_SLUG = re.compile(r"[^\W_]+[-_][^\W_]+[-_][^\W_]+|\d{3}|%[0-9A-F]{2}%")
_CODE_CHANGE = re.compile(r"/(?:pulls?|issues|commits?|compare|merge_requests)(?:\?.*)?/[\dva-f]")
_BOX_TITLE = re.compile(
    r"(?:most |top |our )?(?:popular|read|viewed|commented)\b(?! more)|related|you (?:may|might)|see also|blogroll"
    r"|recent (?:posts|entries)|(?:recent|latest) comments|categories$|tags$"
    r"|meistgelesen|les plus lus|lo más|più lett|热门|人気|関連|相关",
    re.IGNORECASE,
)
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
    lines = {card: _lines(outline, card) if is_mute else [] for card in group.sample}
    uses = Counter(outline.text(line) for some in lines.values() for line in some)
    titles = {
        card: _likely_title(
            outline,
            card,
            group.cards[card],
            [line for line in some if uses[outline.text(line)] == 1],
            is_mute and group.is_spread,
        )
        for card, some in lines.items()
    }
    rows = [_signs(outline, group, card, title) for card, title in titles.items()]
    worth = fmean(
        sum(WEIGHTS[name] * value for name, value in row.items()) * _discount(outline, group.cards[card], row, is_mute)
        for card, row in zip(titles, rows, strict=True)
    )
    worth *= len({_label(outline, title) for title in titles.values()}) / len(titles)
    standing = fmean(outline.standing(parent_of(card) if _is_header(card) else card) for card in titles)
    sizes = sorted(outline.sizes[card] for card in titles)
    is_lopsided = sizes[-1] > LOPSIDED_SIZE and sizes[-1] > 8 * sum(sizes[:-1]) and len(sizes) > 1
    signs = {name: fmean(row[name] for row in rows) for name in WEIGHTS}
    trust = (BY_POSITION if group.by_position else 1.0) * (LOPSIDED if is_lopsided else 1.0)
    standing *= BOXED if _is_boxed(outline, group) else 1.0
    if signs["date"] > 0.9 and signs["title"] > 0.5:
        standing = max(standing, DATED_STANDING)
    count = len(group.keys)
    breadth = math.log2(min(count, AMPLE_CARDS) + 0.25) + math.log2(count) / 4
    trust *= MIXED if 0.2 < signs["date"] < 0.7 else 1.0
    return Verdict(group, signs, worth, standing, worth**1.5 * standing * breadth * trust)


def _likely_title(
    outline: Outline, card: HtmlElement, lead: Lead, lines: list[HtmlElement], is_loose: bool
) -> HtmlElement:
    """A first guess, good enough to score by."""
    link = lead.element
    if lead.is_section or (outline.sizes[link] and _is_in_heading(link)):
        return link
    # Where a post has no element of its own, "Read more" comes a few siblings after its heading.
    for place in (link, card, *(islice(card.itersiblings(*HEADINGS, preceding=True), 1) if is_loose else ())):
        if (heading := outline.heading(place)) is not None:
            return heading
    if outline.sizes[link] and is_called_title(link):
        return link
    named = (part for part in islice(card.iter(), 40) if 0 < outline.sizes[part] < 200 and TITLE_WORDS & words_of(part))
    return next(chain(named, lines), link)


def _lines(outline: Outline, card: HtmlElement) -> list[HtmlElement]:
    """The first few elements whose text could be a title."""
    parts = (part for part in islice(card.iter(), 40) if outline.sizes[part] < 200 and (part.text or "").strip())
    return list(islice((part for part in parts if outline.sizes[part] > 3 and not _is_date(part.text or "")), 4))


def _is_date(text: str) -> bool:
    date = find_date(text)
    return bool(date and date.length * 2.5 > len(text.strip()))


def _label(outline: Outline, title: HtmlElement) -> str:
    return outline.text(title) or title.get("title") or title.get("aria-label") or ""


def is_called_title(element: HtmlElement) -> bool:
    return bool(TITLE_WORDS & (words_of(element) | words_of(parent_of(element))))


@lru_cache(maxsize=64)
def _folders_of(page_url: str) -> tuple[str, ...]:
    """ "/blog/" for /blog, /blog.html and /blog/index.html, and none for a front page."""
    path = re.sub(r"(?:/index)?\.\w{2,5}$|/$", "", urlsplit(page_url).path)
    return (path + "/",) if path else ()


def _is_boxed(outline: Outline, group: Group) -> bool:
    """Whether the whole group stands under a heading such as "Most read"."""
    first, last = group.sample[0], group.sample[-1]
    around_last = set(last.iterancestors())
    for holder in (first, *islice(first.iterancestors(), 3)):
        above = holder.getprevious()
        if above is not None and 0 < outline.sizes[above] < 40 and parent_of(holder) in around_last:
            return bool(_BOX_TITLE.match(outline.text(above)))
    return False


def _is_header(card: HtmlElement) -> bool:
    return card.tag == "header" or "header" in words_of(card)


def _is_in_heading(link: HtmlElement) -> bool:
    return next(link.iterancestors(*HEADINGS), None) is not None


def _signs(outline: Outline, group: Group, card: HtmlElement, title: HtmlElement) -> dict[str, float]:
    lead = group.cards[card]
    parts = [card, *group.after(card)] if group.is_spread else [card]
    text = _label(outline, title)
    date = find_date(text) if len(text) < 40 else None
    is_only_date = bool(date and date.length > len(text) * 0.7 and (title.tag not in HEADINGS or not lead.url))
    is_version = bool(_VERSION.search(text[:80]))
    is_linked = title is lead.element or lead.element in (*title.iterancestors("a"), *title.iterdescendants("a"))
    is_heading = title.tag in HEADINGS or _is_in_heading(title)
    path = "/" + "".join(lead.url.split("/", 3)[3:])
    is_dated = any(map(outline.has_date, [*parts, *group.before(card)[:2]] if group.is_spread else parts))
    if card.tag in INLINE and not is_dated:
        is_dated = any(len(text) < 40 and find_date(text) for text in (text_before(card), card.tail or ""))
    if is_dated and date and not date.is_complete and outline.sizes[card] <= len(text) + 8:
        is_dated = False  # "March 2024 (3)" is a link to an archive.
    fullness = max(min(reading_length(text) / HEADLINE_LENGTH, 1.0), 0.7 * is_version)
    return {
        "title": 0.0 if is_only_date else fullness if outline.sizes[title] else fullness / 2,
        "heading": 1.0 if is_heading else 0.7 * is_called_title(title),
        "linked": float(is_linked and bool(outline.sizes[title]) and not is_only_date),
        "date": float(is_dated),
        "implied_date": float(not is_dated and bool(is_version if lead.is_section else date_in_url(lead.url))),
        "text": min(max(sum(outline.sizes[part] for part in parts) - len(text), 0) / SUMMARY_LENGTH, 1.0),
        "image": float(next(card.iter("img"), None) is not None),
        "named": float(card.tag == "article" or bool(_POST_WORDS & (words_of(card) | words_of(parent_of(card))))),
        "address": float(not lead.is_section and bool(_SLUG.search(path))),
        "below": float(not lead.is_section and path.startswith(_folders_of(outline.document.page.url))),
    }


def _discount(outline: Outline, lead: Lead, signs: dict[str, float], is_mute: bool) -> float:
    if lead.is_section:
        text = outline.text(lead.element)
        kind = SECTION if lead.url else SECTION_WITHOUT_ANCHOR
        is_release = bool(_VERSION.search(text[:80]) or find_date(text))
        return kind * (1.0 if is_release else 0.7 if signs["date"] == 1 else PLAIN_SECTION)
    if lead.is_index and not (signs["below"] and signs["date"] and signs["title"] > 0.7):
        return INDEX_PAGE
    if _CODE_CHANGE.search(lead.url) and not _CODE_CHANGE.search(outline.document.page.url + "/0"):
        return CODE_CHANGE
    return IN_PROSE if not is_mute and is_in_prose(outline, lead.element) else 1.0


def is_in_prose(outline: Outline, link: HtmlElement) -> bool:
    """Whether a sentence leads up to the link."""
    while parent_of(link).tag in INLINE and outline.sizes[parent_of(link)] == outline.sizes[link]:
        link = parent_of(link)
    before = text_before(link)
    if parent_of(link).tag in HEADINGS or not before or find_date(before[:40]):
        return False
    is_drowned = len((parent_of(link).text or "").strip()) > 50
    return is_drowned or reading_length(before) > 25 or (before[-1].isalpha() and parent_of(link).tag == "p")
