"""Sorting leads into groups that one template wrote, and finding the card around each lead."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from lxml.html import HtmlElement

from scrapers.listing.infer.leads import Lead
from scrapers.listing.infer.names import look_of, name_cost, shared_names
from scrapers.listing.infer.outline import Outline
from scrapers.markup.sections import HEADINGS
from scrapers.markup.tree import is_only_child, parent_of

# No template nests a title deeper than this inside its card.
MAX_CLIMB = 12
# The share of a group's leads that may be strays, sharing a card with another, without shrinking everyone's card.
STRAY_SHARE = 0.12
# How many siblings on either side may hold a card's other parts.
MAX_SIBLINGS = 4
# Enough cards to judge a template by.
SAMPLE_SIZE = 12

_NUMBERED = re.compile(r"\d\.\d")
_LANDMARKS = frozenset({"html", "body", "main", "nav"})


@dataclass(frozen=True, eq=False)
class Group:
    # Each card, with the lead that it was found by, in document order.
    cards: dict[HtmlElement, Lead]
    # Nothing but their position sets these leads apart.
    by_position: bool = False

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(lead.key for lead in self.cards.values())

    @cached_property
    def sample(self) -> list[HtmlElement]:
        """Cards from all along the list, with its first and its last."""
        cards = list(self.cards)
        if len(cards) <= SAMPLE_SIZE:
            return cards
        return [cards[step * (len(cards) - 1) // (SAMPLE_SIZE - 1)] for step in range(SAMPLE_SIZE)]

    @property
    def first(self) -> Lead:
        return next(iter(self.cards.values()))

    def after(self, card: HtmlElement) -> list[HtmlElement]:
        """The next siblings, short of the next card."""
        return self._until_card(card.itersiblings())

    def before(self, card: HtmlElement) -> list[HtmlElement]:
        return self._until_card(card.itersiblings(preceding=True))

    @cached_property
    def is_spread(self) -> bool:
        """Whether other elements stand between the cards, as they do where a post has no element of its own."""
        between = [card.getnext() for card in self.sample[:-1]]
        return bool(between) and sum(not (e is None or e in self.cards) for e in between) * 3 >= len(between) * 2

    def _until_card(self, siblings: Iterator[HtmlElement]) -> list[HtmlElement]:
        return list(takewhile(lambda sibling: sibling not in self.cards, islice(siblings, MAX_SIBLINGS)))


def find_groups(outline: Outline, leads: list[Lead]) -> list[Group]:
    """Every way of grouping the leads. They overlap: scoring decides between the coarse and the fine."""
    places = _Places(outline.root)
    buckets: dict[Hashable, list[Lead]] = defaultdict(list)
    positioned: dict[Hashable, list[Lead]] = defaultdict(list)
    for lead in leads:
        for key in places.looks_of(lead, outline.standing(parent_of(parent_of(parent_of(lead.element))))):
            buckets[key].append(lead)
        for key in places.positions_of(lead):
            positioned[key].append(lead)
    alike = dict.fromkeys(map(tuple, buckets.values()))
    posts: dict[Hashable, set[str]] = defaultdict(set)
    for lead in leads:
        posts[places.kind_of(lead)].add(lead.key)
    # The first link of each of several lists has a position in common too, but leaves out most links of its kind.
    aligned = dict.fromkeys(
        tuple(members)
        for members in positioned.values()
        if len(members) > 1 and (len(members) * 2 > len(posts[places.kind_of(members[0])]) or _is_in_row(members[0]))
    )
    groups = [
        *map(group_of, alike),
        *(Group(group_of(members).cards, by_position=True) for members in aligned if members not in alike),
    ]
    distinct: dict[Hashable, Group] = {}
    for group in groups:
        distinct.setdefault(tuple(group.cards.items()), group)
    return list(distinct.values())


def group_of(leads: Iterable[Lead], others: Iterable[Lead] = ()) -> Group:
    """A lead's card is its largest ancestor that holds no other post's lead, evened out across the group."""
    leads = list(leads)
    owners: dict[HtmlElement, str] = {}
    for lead in (*leads, *others):
        for ancestor in lead.element.iterancestors():
            owner = owners.get(ancestor)
            if owner in ("", lead.key):
                break
            owners[ancestor] = lead.key if owner is None else ""
    climbs = sorted(
        sum(1 for _ in takewhile(lambda up: owners[up] and up.tag not in _LANDMARKS, _ancestors(lead, MAX_CLIMB)))
        for lead in leads
    )
    climb = climbs[int(len(climbs) * STRAY_SHARE)]
    lines = {lead: [lead.element, *_ancestors(lead, climb)] for lead in leads}
    tag = Counter(line[-1].tag for line in lines.values()).most_common(1)[0][0]
    cards: dict[HtmlElement, Lead] = {}
    for lead, line in lines.items():
        # Where the leads lie at different depths, so do their cards.
        if (card := next((element for element in reversed(line) if element.tag == tag), None)) is not None:
            cards.setdefault(card, lead)
    return Group(cards)


def unwrapped(outline: Outline, group: Group) -> Group:
    """The same posts by their best-named element: the <article>, not the grid cell around it."""
    levels = [group]
    while not group.is_spread and all(
        len(card) == 1 and card is not lead.element for card, lead in group.cards.items()
    ):
        inner = Group({card[0]: lead for card, lead in group.cards.items()})
        is_whole = all(outline.sizes[card[0]] == outline.sizes[card] for card in group.cards)
        tags = {card.tag for card in inner.cards}
        if not is_whole or len(tags) > 1 or tags & {"a", *HEADINGS} or len(levels) > MAX_CLIMB:
            break
        levels.append(group := inner)
    return min(levels, key=lambda level: min(map(name_cost, shared_names(level.sample)), default=math.inf))


def _is_in_row(lead: Lead) -> bool:
    return any(up.tag == "td" for up in _ancestors(lead, 2))


def _ancestors(lead: Lead, count: int) -> Iterator[HtmlElement]:
    return takewhile(lambda ancestor: ancestor is not lead.ceiling, islice(lead.element.iterancestors(), count))


class _Places:
    """Numbers for the paths from the root: one of tags alone, and one of tags with their first class."""

    def __init__(self, root: HtmlElement) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._paths = {root: (-1, -2)}
        self._ranks: dict[HtmlElement, int] = {}

    def looks_of(self, lead: Lead, standing: float) -> Iterator[Hashable]:
        element = lead.element
        parent = parent_of(element)
        grandparent = parent_of(parent)
        by_tag, by_class = self._path(element)
        near = (look_of(element), look_of(parent))
        yield by_tag
        yield by_class
        yield by_tag, near, standing
        if lead.is_section:
            # Releases and their "Bug fixes" may be headings of one rank.
            yield by_tag, bool(_NUMBERED.search("".join(element.itertext())))
            return
        yield self.kind_of(lead)
        if lead.ceiling is not None and standing > 0.5:
            yield by_tag, lead.ceiling
        # A dated list and a box of bare links may have the very same tags above them.
        has_loose_text = bool((parent.text or "").strip() or (element.tail or "").strip())
        yield by_tag, lead.is_index, has_loose_text, is_only_child(element), min(len(element), 1)
        # A front page uses one kind of card at many depths.
        if parent.tag in HEADINGS or near[0][1] or near[1][1]:
            yield near, look_of(grandparent), standing
            yield near, standing

    def kind_of(self, lead: Lead) -> Hashable:
        return self._path(lead.element)[0], lead.shape

    def positions_of(self, lead: Lead) -> Iterator[Hashable]:
        """For cards with several links that look alike, as the cells of a table's row do."""
        if lead.is_section:
            return
        element, parent = lead.element, parent_of(lead.element)
        by_tag = self._path(element)[0]
        yield by_tag, self._rank(element)
        yield by_tag, self._rank(element), self._rank(parent)
        yield by_tag, self._rank(element), None, self._rank(parent_of(parent))

    def _path(self, element: HtmlElement) -> tuple[int, int]:
        unknown = []
        while element not in self._paths:
            unknown.append(element)
            element = parent_of(element)
        path, numbers = self._paths[element], self._numbers
        for element in reversed(unknown):
            by_tag = numbers.setdefault((path[0], str(element.tag)), len(numbers))
            path = self._paths[element] = (by_tag, numbers.setdefault((path[1], look_of(element)), len(numbers)))
        return path

    def _rank(self, element: HtmlElement) -> int:
        if element not in self._ranks:
            siblings = parent_of(element).iterchildren(str(element.tag))
            self._ranks.update((sibling, rank) for rank, sibling in enumerate(siblings))
        return self._ranks.get(element, 0)
