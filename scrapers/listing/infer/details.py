"""Choosing, across a whole group, where the cards keep their dates, summaries, pictures and authors."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from statistics import fmean

from lxml.html import HtmlElement

from scrapers.listing.document import INLINE, text_of
from scrapers.listing.fields import MIN_SUMMARY_LENGTH, Value, date_of, title_of
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.names import tag_of, words_of
from scrapers.listing.infer.outline import MAX_DATE_LINE, Outline, date_line
from scrapers.listing.infer.paths import (
    Paths,
    Trial,
    gather,
    path_to_text,
    paths_to,
    tried_cards,
    try_paths,
    with_attribute,
)
from scrapers.markup.date_shapes import find_date
from scrapers.markup.dates import machine_date
from scrapers.markup.sections import HEADINGS, OPENERS
from scrapers.markup.selectors import select
from scrapers.markup.substance import reading_length
from scrapers.markup.tree import parent_of

# How much a selector's cost counts against the share of cards in which it finds something.
COST_WEIGHT = 0.01
# A date in the card itself is better, even if a few cards lack it.
HEADER_COST = 25.0
# Against a share of 1: dates that differ between cards, and the date of an update where there is also the first one.
VARIED_DATES, LATER_DATE = 0.2, 0.25
# A part found in fewer of the cards is not part of their template.
MIN_SHARE = 0.3
# A full-text post has many more elements, but its byline is near one end.
PARTS_SEARCHED = 120

_DATE_WORDS = frozenset({"date", "time", "published", "posted", "created", "pubdate", "timestamp", "datum", "fecha"})
_LATER_WORDS = frozenset({"updated", "modified", "edited", "latest", "last", "lastpost", "deadline", "closing"})
_LATER = re.compile(r"(?:last )?(?:updat|modif)", re.IGNORECASE)
_DATE_ATTRIBUTE = re.compile(
    r"datetime|content|title|data-(?![\w-]*(?:updat|modif))[\w-]*(?:date|time|publish|utc)[\w-]*"
)
_SUMMARY_WORDS = frozenset(
    {"summary", "excerpt", "description", "desc", "teaser", "abstract", "dek", "lead", "intro", "snippet", "preview"}
    | {"content", "body", "standfirst", "subtitle", "entry", "markdown", "prose"}
)
_BYLINE_WORDS = frozenset({"meta", "byline", "author", "authors", "tags", "categories", "footer", "share", "date"})
_BYLINE_LABELS = ("posted", "posted by", "written by", "author", "von", "par", "por")
_AUTHOR_WORDS = frozenset({"author", "authors", "byline", "creator", "username"})


def choose_date(outline: Outline, group: Group, title_selector: str) -> str:
    titles = set(map(title_of, _titles(group, title_selector)))
    parts = [paths for card in tried_cards(group) for paths in _date_paths(outline, group, card)]
    single = cache(lambda value: _date_worth(value, title_of(value) in titles))

    def worth(values: list[Value]) -> float:
        return next(filter(None, map(single, values)), 0.0)

    def variety(trial: Trial) -> float:
        # One day on every card may be the day that the site was built, or a slip in its template.
        days = {date_of(value)[:16] for values in trial.found for value in islice(filter(single, values), 1)}
        return VARIED_DATES * (len(days) > 1) - LATER_DATE * bool(_LATER.search(trial.selector))

    return _best(group, [*parts, headers_above(outline, group)], worth, variety)


def choose_summary(outline: Outline, group: Group, title_selector: str) -> str:
    if group.is_spread and next(iter(group.cards)).tag in HEADINGS:
        return ""  # By default, a heading's summary is its whole section.
    titles = _titles(group, title_selector)
    barred = {holder for title in titles for holder in (title, *title.iterancestors(), *title.iterdescendants())}

    def worth(values: list[Value]) -> float:
        parts = [value for value in values if isinstance(value, HtmlElement)]
        if not parts or not barred.isdisjoint(parts):
            return 0.0
        return min(_summary_worth(outline, part) for part in parts[:4]) - 0.1 * (len(parts) > 1)

    def paths(card: HtmlElement) -> Iterator[Paths]:
        parts = [part for part in _parts(group, card) if part not in barred and outline.sizes[part] > 15]
        for part in sorted(parts, key=lambda part: -_summary_worth(outline, part))[:2]:
            yield paths_to(card, part)

    return _best(group, (found for card in tried_cards(group) for found in paths(card)), worth)


def choose_author(outline: Outline, group: Group) -> str:
    def is_author(part: Value) -> bool:
        if isinstance(part, str) or not 2 < outline.sizes[part] < 60 or outline.has_date(part):
            return False
        if outline.text(part).lower().rstrip(":") in _BYLINE_LABELS:
            return False
        is_named = _AUTHOR_WORDS & (words_of(part) | words_of(parent_of(part)))
        return bool(is_named) or part.get("rel") == "author" or "/author/" in part.get("href", "")

    def worth(values: list[Value]) -> float:
        value = next(filter(title_of, values), "")
        # The innermost element leaves out the "By".
        return 0.0 if isinstance(value, str) or not is_author(value) else 1.0 - 0.2 * bool(len(value))

    card = group.sample[0]
    return _best(group, (paths_to(card, part) for part in islice(filter(is_author, _parts(group, card)), 3)), worth)


def choose_image(group: Group) -> str:
    """Only where the default, the card's first picture, would be wrong."""
    card = group.sample[0]
    images = list(islice(card.iter("img"), 4))
    pictures = [image for image in images if not {"avatar", "icon"} & (words_of(image) | words_of(parent_of(image)))]
    if pictures and pictures[0] is not images[0]:
        options = gather([paths_to(card, pictures[0])])
        return next((path for path in options if select(card, path)[:1] == pictures[:1]), "")
    has_background = any("url(" in part.get("style", "") for part in islice(card.iter(), PARTS_SEARCHED))
    return '[style*="url("]' if has_background and not pictures else ""


def _best(
    group: Group,
    parts: Iterable[Paths],
    worth: Callable[[list[Value]], float],
    bonus: Callable[[Trial], float] = lambda _: 0.0,
) -> str:
    trials = try_paths(group, parts)
    scores = {trial.selector: fmean(map(worth, trial.found)) - COST_WEIGHT * trial.cost for trial in trials}
    good = [trial for trial in trials if scores[trial.selector] >= MIN_SHARE]
    return max(good, key=lambda trial: scores[trial.selector] + bonus(trial)).selector if good else ""


def _titles(group: Group, selector: str) -> set[HtmlElement]:
    return {title for card in group.sample for title in select(card, selector)[:1]} if selector else set()


def _parts(group: Group, card: HtmlElement, before: bool = False) -> Iterator[HtmlElement]:
    places = [card]
    if group.is_spread or card.tag in OPENERS:
        places += [*group.after(card), *(group.before(card)[:2] if before else ())]
    for place in places:
        parts = list(place.iter())
        yield from parts[:PARTS_SEARCHED] + parts[PARTS_SEARCHED:][-PARTS_SEARCHED // 3 :]


def _date_paths(outline: Outline, group: Group, card: HtmlElement) -> Iterator[Paths]:
    found = 0
    for part in _parts(group, card, before=True):
        if attribute := next(
            (key for key, value in part.items() if _DATE_ATTRIBUTE.fullmatch(key) and _is_stamp(value)), ""
        ):
            yield with_attribute(paths_to(card, part), attribute)
        if 1 < outline.sizes[part] <= MAX_DATE_LINE and find_date(text_of(part, gap=" ")):
            yield paths_to(card, part)
            found += 1
        if (len(part) or part.tag == "time") and any(
            len(text) < MAX_DATE_LINE and find_date(text) for text in part.xpath("text()")
        ):
            yield path_to_text(card, part)
        elif outline.sizes[part] > MAX_DATE_LINE and find_date(date_line((part.text or "").strip())):
            yield paths_to(card, part)
        if found > 8:
            return
    if card.tag in INLINE:
        yield from ({f"xpath:{axis}-sibling::node()[1]": 6.0} for axis in ("preceding", "following"))


def _is_stamp(value: str) -> bool:
    date = find_date(value) if 5 < len(value) < 60 else None
    return bool(date and date.is_complete and date.length * 4 > len(value)) or bool(value and machine_date(value))


def headers_above(outline: Outline, group: Group) -> Paths:
    """Dates that stand once above all the cards of a day."""
    card = group.sample[0]
    for climb, holder in enumerate([card, *islice(card.iterancestors(), 3)]):
        for header in islice(holder.itersiblings(preceding=True), 3):
            date = find_date(outline.text(header)) if outline.sizes[header] < MAX_DATE_LINE else None
            if date and (date.day or date.ago is not None) and (header.tag in HEADINGS or header.tag != holder.tag):
                path = f"xpath:{'../' * climb}preceding-sibling::{tag_of(header)}[1]"
                # One date above the whole list may be the masthead's, which is always today.
                if header.tag in HEADINGS or select(group.sample[-1], path) not in ([], [header]):
                    return {path: HEADER_COST}
    return {}


def _date_worth(value: Value, is_title: bool) -> float:
    text = date_of(value)
    date = find_date(text)
    # "Our plans for May 2024" was not posted then, where "2.1.0 - 2024-05-06" was.
    if not (date or machine_date(text)) or (is_title and date and not date.is_complete):
        return 0.0
    holder = value.getparent() if isinstance(value, str) and hasattr(value, "getparent") else value
    words: frozenset[str] = frozenset()
    if isinstance(holder, HtmlElement):
        words = words_of(holder) | words_of(parent_of(holder)) | ({"time"} if holder.tag == "time" else set())
    is_exact = date is None or date.is_complete
    fullness = 1.0 if is_exact else 0.75 if date and (date.day or date.ago is not None) else 0.45
    purity = 1.0 if date is None else min(date.length * 2.5 / len(text), 1.0)
    is_later = bool(words & _LATER_WORDS or _LATER.match(text)) and "published" not in words
    is_mentioned = len(text) > MAX_DATE_LINE and not find_date(date_line(text))
    signs = (
        0.3 * purity
        + 0.15 * bool(words & _DATE_WORDS)
        - LATER_DATE * is_later
        - 0.1 * (is_title and not _is_heading(holder))
        - 0.4 * is_mentioned
    )
    return fullness * (0.55 + signs)


def _is_heading(value: object) -> bool:
    return isinstance(value, HtmlElement) and value.tag in HEADINGS and value.find("a[@href]") is None


def _summary_worth(outline: Outline, part: HtmlElement) -> float:
    size, words = outline.sizes[part], words_of(part)
    length = size if size > 200 else reading_length(outline.text(part))
    linked = size if part.tag == "a" else sum(outline.sizes[link] for link in part.iter("a"))
    is_byline = bool(words & _BYLINE_WORDS) or (size < MAX_DATE_LINE and outline.has_date(part))
    is_named = bool(words & _SUMMARY_WORDS)
    if length < (15 if is_named else MIN_SUMMARY_LENGTH) or is_byline or (linked > size * 0.6 and not is_named):
        return 0.0
    holds_byline = any(child.tag == "time" or words_of(child) & _BYLINE_WORDS for child in part)
    return 0.45 + 0.25 * is_named + 0.05 * (part.tag == "p") + 0.3 * size / (size + 300) - 0.2 * holds_byline
