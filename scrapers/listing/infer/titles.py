"""Choosing, across a whole group, where the cards keep their titles and their links."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from statistics import fmean

from lxml.html import HtmlElement

from scrapers.listing.document import INLINE
from scrapers.listing.fields import Value, href_of, link_of, title_of
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.leads import Lead, anchor_holder
from scrapers.listing.infer.names import tag_of, words_of
from scrapers.listing.infer.outline import Outline
from scrapers.listing.infer.paths import Paths, Trial, path_to_text, paths_to, tried_cards, try_paths, with_attribute
from scrapers.listing.infer.scoring import TITLE_WORDS
from scrapers.markup.date_shapes import find_date
from scrapers.markup.sections import HEADINGS
from scrapers.markup.selectors import select, select_values
from scrapers.markup.substance import reading_length
from scrapers.markup.tree import parent_of

# What an element earns for each sign of being the title. Each sign runs from 0 to 1.
WEIGHTS = {
    "present": 2.0,
    "heading": 2.5,
    "named": 1.5,
    "linked": 2.0,  # It is, holds or lies in the post's link.
    "length": 2.0,
    "slug": 2.0,  # Its words are those of the address.
    "bold": 0.5,
    "itself": 0.15,  # It is the heading or the link, not something around it.
    "code": -2.5,  # A reference number, not words.
    "overlong": -4.0,
    "composite": -3.0,  # It holds other parts of the card too.
    "date": -4.0,
    "label": -2.0,  # The site calls it a summary, a category or the like.
}
# How much a selector's cost counts against what it finds.
COST_WEIGHT = 0.06
# Finding a title that was clicked, or seen before a redesign, outweighs every sign.
KNOWN_TITLE = 20.0
MAX_TITLE_LENGTH = 220
# How many parts of a card are tried as its title.
PARTS_TRIED = 5

_LABEL_WORDS = frozenset(
    {"summary", "excerpt", "description", "desc", "category", "kicker", "eyebrow", "author", "byline", "meta", "tag"}
    | {"subtitle", "sub", "badge", "date", "more", "label", "dek", "overline"}
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_FOLDER = re.compile(r"^(?:https?://[^/]+)?(/?[A-Za-z][A-Za-z_.-]*(?:/(?=.)|\?[a-z]+=))")
_CUT_SHORT = ("...", "…")


def choose_title(outline: Outline, group: Group, known: Mapping[Lead, str]) -> str:
    told = list(islice(((card, known[lead]) for card, lead in group.cards.items() if lead in known), 3))
    worth = cache(lambda value, card: _worth(outline, value, group.cards[card]))
    text = cache(title_of)

    def score(trial: Trial) -> float:
        firsts = (next(filter(text, values), None) for values in trial.found)
        pairs = [(value, card) for value, card in zip(firsts, group.sample, strict=True) if value is not None]
        distinct = len({text(value) for value, _ in pairs}) / len(group.sample)
        mean = sum(worth(*pair) for pair in pairs) / len(group.sample)
        fits = sum(
            next(filter(None, map(text, select_values(card, trial.selector))), "") == title for card, title in told
        )
        # The first of several matches is right only until a card has a badge more.
        mean -= 0.1 * any(len(values) > 1 for values in trial.found)
        return mean * math.pow(distinct, 0.7) + KNOWN_TITLE * fits * distinct - COST_WEIGHT * trial.cost

    parts = [paths for card in tried_cards(group) for paths in _title_paths(outline, group, card)]
    for card, title in told:
        parts += (paths_to(card, part) for part in _text_parts(outline, group, card) if outline.text(part) == title)
    trials = try_paths(group, parts)
    return _uncut(group, max(trials, key=score).selector) if trials else ""


def choose_link(outline: Outline, group: Group, title: str) -> str:
    """A selector for each card's own link, or "" where the cards have none."""
    if group.first.is_section:
        return _choose_anchor(group)
    owns = [link_of(group.cards[card].element) for card in group.sample]
    parts = [paths_to(card, group.cards[card].element) for card in tried_cards(group)]
    if title[:1].isalpha() and not title.startswith("xpath:") and "@" not in title:
        parts.append({f"{title} a": 0.5})
    if (heading := outline.heading(group.first.element)) is not None and group.first.element not in group.cards:
        parts.append({f"a:has({tag_of(heading)})": 1.5})
    folders = {"".join(_FOLDER.findall(link)) for link in owns}
    if len(folders) == 1 and (folder := folders.pop()):
        parts.append({f'a[href*="{folder}"]': 3.5})

    def score(trial: Trial) -> float:
        found = [[link for value in values if (link := link_of(value))] for values in trial.found]
        hits = fmean(links[:1] == [own] for links, own in zip(found, owns, strict=True))
        # The first of several links is right only until a card shows its category above its title.
        is_sole = all(set(links) <= {own} for links, own in zip(found, owns, strict=True))
        return hits * 100 + is_sole * 2 - trial.cost

    return max(try_paths(group, parts), key=score).selector


def _choose_anchor(group: Group) -> str:
    parts = (
        with_attribute(paths_to(card, holder), "id" if holder.get("id") else "name")
        for card in tried_cards(group)
        if (holder := anchor_holder(group.cards[card].element)) is not None
    )
    trials = try_paths(group, parts)
    return (
        max(trials, key=lambda trial: len({values[0] for values in trial.found if values})).selector if trials else ""
    )


def _text_parts(outline: Outline, group: Group, card: HtmlElement) -> list[HtmlElement]:
    places = [card, *group.after(card)[:2], *group.before(card)] if group.is_spread else [card]
    return [part for place in places for part in islice(place.iter(), 150) if 0 < outline.sizes[part] < 400]


def _title_paths(outline: Outline, group: Group, card: HtmlElement) -> Iterator[Paths]:
    lead = group.cards[card]
    parts = sorted(_text_parts(outline, group, card)[:40], key=lambda part: -_worth(outline, part, lead))
    for part in parts[:PARTS_TRIED]:
        paths = paths_to(card, part)
        yield paths
        if len(part) and any(text.strip() for text in part.xpath("text()")):
            yield path_to_text(card, part)
    if not outline.sizes[lead.element]:
        yield from ({selector: 6.0} for selector in ("a@title", "a@aria-label", "img@alt"))


def _worth(outline: Outline, value: Value, lead: Lead) -> float:
    text = title_of(value)
    date = find_date(text) if len(text) < 60 else None
    words = set(_WORD.findall(text.lower()))
    slug = set(_WORD.findall(lead.url.split("/", 3)[-1].lower()))
    signs = {
        "present": 1.0,
        "length": min(reading_length(text) / 30, 1.0),
        "slug": len(words & slug) / len(words) if words else 0.0,
        "overlong": min(max(len(text) / MAX_TITLE_LENGTH - 0.6, 0.0), 1.0),
        "code": float(" " not in text and text.isascii() and sum(map(str.isdigit, text)) > 4),
        "date": float(bool(date and date.length > len(text) * 0.6)),
    }
    holder = value.getparent() if isinstance(value, str) and hasattr(value, "getparent") else value
    if isinstance(holder, HtmlElement):
        holder = parent_of(holder) if getattr(value, "is_tail", False) else holder
        signs |= _markup_signs(outline, holder, lead)
        if isinstance(value, str):
            # Loose text is the title only where it is most of what its element says.
            signs["composite"] = 0.1 if len(text) * 2 > outline.sizes[holder] else 0.8
    return sum(WEIGHTS[name] * sign for name, sign in signs.items())


def _markup_signs(outline: Outline, element: HtmlElement, lead: Lead) -> dict[str, float]:
    size = outline.sizes[element]
    # Wrappers with nearly the same text share their signs: <h2><a><span>.
    line = [element, *(up for up in islice(element.iterancestors(), 3) if outline.sizes[up] <= size * 2 + 12)]
    inside = [part for part in islice(element.iterdescendants(), 30) if outline.sizes[part]]
    line += (part for part in inside if outline.sizes[part] == size)
    words = frozenset().union(*(words_of(part) for part in line if outline.sizes[part] == size))
    rank = min((HEADINGS.index(str(part.tag)) for part in line if part.tag in HEADINGS), default=None)
    href = link_of(lead.element)
    links = [link for link in (*element.iterancestors("a"), *element.iter("a")) if href_of(link) == href]
    lesser = [part for part in inside if outline.sizes[part] < size]
    is_bare_link = element is lead.element and not inside
    return {
        "heading": 0.0 if rank is None else 1.0 - rank * 0.05,
        "named": float(any(TITLE_WORDS & words_of(part) for part in line)),
        "linked": float(lead.element in line if lead.is_section else any(outline.sizes[a] * 2 >= size for a in links)),
        "itself": float(element.tag in HEADINGS or is_bare_link or bool(TITLE_WORDS & words_of(element))),
        "bold": float(any(part.tag in ("b", "strong") for part in line) or bool(words & {"bold", "semibold"})),
        "composite": max((_foreignness(outline, part, links) for part in lesser), default=0.0),
        "label": float(bool(words & _LABEL_WORDS)),
    }


def _foreignness(outline: Outline, part: HtmlElement, links: list[HtmlElement]) -> float:
    """How surely a piece of an element shows that the element is more than a title."""
    is_other_link = part.tag == "a" and part not in links
    if (
        is_other_link
        or part.tag not in INLINE
        or words_of(part) & (_LABEL_WORDS | TITLE_WORDS)
        or find_date(outline.text(part))
    ):
        return 1.0
    if outline.text(part).endswith(":") and words_of(part):
        return 0.3
    return 0.3 if part in links or part.tag == "small" else 0.0


def _uncut(group: Group, selector: str) -> str:
    """Where titles are cut short to fit, the link's tooltip usually has them whole."""
    if not selector or selector.startswith("xpath:") or "@" in selector:
        return selector
    titles = [title for card in group.sample for title in select(card, selector)[:1]]
    is_cut = any(title_of(title).endswith(_CUT_SHORT) for title in titles)
    has_whole = all(title.get("title", "").strip().startswith(title_of(title)[:6]) for title in titles)
    return f"{selector}@title" if is_cut and has_whole else selector
