"""Writing a short selector that matches a group's cards, and as little else as it can."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from lxml.html import HtmlElement

from scrapers.listing.infer.names import name_cost, names_of, numbered, place_of, tag_of
from scrapers.markup.sections import HEADINGS
from scrapers.markup.tree import parent_of

# How many parents may be spelled out, as in "section > ul > li".
MAX_PARENTS = 6
# How many names of each element are tried.
MAX_NAMES = 4
# Against a name's cost of about 1: an element that would become a false post, and as many as there are cards
# that would be passed over.
HARMFUL_STRAY = 6.0
HARMLESS_STRAY = 3.0
# "li" alone may match nothing else today, but will once the site adds a menu.
BARE_TAG = 2.5

Names = Callable[[HtmlElement], frozenset[str]]


@dataclass(frozen=True)
class _Option:
    selector: str
    cost: float
    # What it matches besides the cards.
    strays: list[HtmlElement]


def write_post_selector(root: HtmlElement, cards: list[HtmlElement], is_harmful: Callable[[HtmlElement], bool]) -> str:
    """`is_harmful` says whether a stray match would be read as a post."""
    names: Names = cache(lambda element: frozenset(names_of(element)))
    is_harmful = cache(is_harmful)
    members = set(cards)
    tags = {str(card.tag) for card in cards}
    others = [element for element in root.iter(*tags) if element not in members]

    def penalty(option: _Option) -> float:
        harmful = sum(map(is_harmful, option.strays[:200])) * max(1, len(option.strays) / 200)
        harmless = len(option.strays) - harmful
        return option.cost + HARMFUL_STRAY * harmful + HARMLESS_STRAY * min(harmless / len(cards), 1)

    best = _Option(", ".join(sorted({tag_of(card) for card in cards})), float("inf"), [])
    least = best.cost
    for own in _own_options(cards, others, names):
        if own.cost >= least:
            continue
        for option in _in_context(own, cards, names, lambda: least):  # noqa: B023
            if option.cost < least and (total := penalty(option)) < least:
                best, least = option, total
    return best.selector


def _shared(elements: Iterable[HtmlElement], names: Names) -> list[str]:
    return _cheapest(frozenset.intersection(*map(names, elements)))


def _plain(elements: Iterable[HtmlElement], names: Names) -> frozenset[str]:
    """Only tags and classes, which is all that cssselect accepts inside :has()."""
    return frozenset(name for element in elements for name in names(element) if "[" not in name and "#" not in name)


def _cheapest(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name_cost(name), name))


def _own_options(cards: list[HtmlElement], others: list[HtmlElement], names: Names) -> Iterator[_Option]:
    shared = [name for name in _shared(cards, names) if not name.startswith("#")]
    options = [
        _Option(name, name_cost(name), [other for other in others if name in names(other)])
        for name in shared[:MAX_NAMES]
    ]
    yield from options
    used = frozenset().union(*map(names, cards))
    for option in sorted(options, key=lambda option: len(option.strays))[:1]:
        foreign = _cheapest(
            {name for stray in option.strays[:20] for name in names(stray) - used if "." in name and "[" not in name}
        )
        for name in foreign[:MAX_NAMES]:
            strays = [stray for stray in option.strays if name not in names(stray)]
            yield _Option(f"{option.selector}:not({name[name.index('.') :]})", option.cost + 3, strays)
        if option.strays and all(card.tag in HEADINGS and "." in card.text_content() for card in cards):
            strays = [stray for stray in option.strays if "." in stray.text_content()]
            yield _Option(f'{option.selector}:contains(".")', option.cost + 3, strays)
        holds = cache(lambda element: _plain(islice(element.iterdescendants(), 150), names))
        for name in _shared(cards, holds)[: MAX_NAMES * 2] if option.strays else ():
            strays = [stray for stray in option.strays if name in holds(stray)]
            yield _Option(f"{option.selector}:has({name})", option.cost + name_cost(name) + 1.5, strays)
        children = cache(lambda element: _plain(element[:20], names))
        for name in _shared(cards, children)[:MAX_NAMES] if option.strays else ():
            strays = [stray for stray in option.strays if name in children(stray)]
            yield _Option(f"{option.selector}:has(> {name})", option.cost + name_cost(name) + 1.6, strays)


def _in_context(own: _Option, cards: list[HtmlElement], names: Names, least: Callable[[], float]) -> Iterator[_Option]:
    """The selector alone, then under more and more of its parents, each time also inside each named ancestor."""
    is_bare = own.selector.isalnum() and own.selector != "article"
    yield _Option(own.selector, own.cost + BARE_TAG * is_bare, own.strays)

    @cache
    def at_or_above(element: HtmlElement) -> frozenset[str]:
        return names(element).union(*map(names, element.iterancestors()))

    spot = cache(lambda element: (element.tag, place_of(element)))
    selector, cost, tops = own.selector, own.cost, set(cards)
    reached = [(stray, stray) for stray in own.strays]
    for _ in range(MAX_PARENTS + 1):
        if cost + 1 >= least():
            return
        parents = {parent_of(top) for top in tops}
        around = frozenset.intersection(*map(at_or_above, parents)) - {"html", "body", "*"}
        steps = [
            (name, [(stray, up) for stray, top in reached if name in names(up := parent_of(top))])
            for name in _shared(parents, names)[:MAX_NAMES]
        ]
        if len(parents) == 1 and reached and (place := numbered(parent := next(iter(parents)))) != tag_of(parent):
            steps.append((place, [(stray, up) for stray, top in reached if spot(up := parent_of(top)) == spot(parent)]))
        for name, left in steps:
            vague = BARE_TAG * (is_bare and name.isalnum() and name != "main")
            yield _Option(f"{name} > {selector}", cost + name_cost(name) + vague, [stray for stray, _ in left])
        outer = [(stray, at_or_above(parent_of(top))) for stray, top in reached] if around else []
        for name in _cheapest(around):
            if (name.isalnum() and name not in ("main", "article", "section", "table")) or cost + 1 >= least():
                continue
            strays = [stray for stray, outer_names in outer if name in outer_names]
            yield _Option(f"{name} {selector}", cost + name_cost(name) + 0.2 + 0.5 * is_bare, strays)
        if not steps:
            return
        name, reached = min(steps, key=lambda step: len(step[1]))
        selector, cost, tops = f"{name} > {selector}", cost + name_cost(name), parents
        is_bare = is_bare and name.isalnum()
