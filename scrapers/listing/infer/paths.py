"""Selectors that lead from a card to one of its parts, and what they find in the group's other cards."""

from collections.abc import Iterable, Iterator

from lxml.html import HtmlElement

from scrapers.listing.fields import Value
from scrapers.listing.infer.groups import MAX_SIBLINGS, Group
from scrapers.listing.infer.names import lasting_classes, name_cost, names_of, tag_of
from scrapers.listing.infer.outline import parent_of
from scrapers.markup.selectors import select_values

# A position breaks as soon as one card has a badge more.
POSITION_COST = 4.0
TEXT_COST = 6.0

# Selectors, each with its cost.
Paths = dict[str, float]


def paths_to(card: HtmlElement, part: HtmlElement) -> Paths:
    """Ways to reach a part that is the card, lies inside it, or lies in a sibling close by."""
    if part is card:
        return {":scope": 1.0}
    line = [part, *part.iterancestors()]
    if card in line:
        return _paths_down(line[: line.index(card)])
    depth = next((depth for depth, element in enumerate(line) if element.getparent() is card.getparent()), None)
    return {} if depth is None else _paths_across(card, line[: depth + 1])


def path_to_text(card: HtmlElement, part: HtmlElement) -> Paths:
    """The way to a part's loose text, apart from that of the elements in it. CSS has none."""
    if part is card:
        return {"xpath:text()": TEXT_COST}
    classes = sorted((name for name in lasting_classes(part.get("class", "")) if name[0] == "."), key=name_cost)
    step = tag_of(part) + (f'[contains(@class, "{classes[0][1:]}")]' if classes else "")
    line = [part, *part.iterancestors()]
    if card in line:
        return {f"xpath:.//{step}/text()": TEXT_COST}
    if card.getnext() in line:
        return {f"xpath:following-sibling::*[1]/{'' if card.getnext() is part else f'/{step}/'}text()": TEXT_COST}
    return {}


def gather(paths: Iterable[Paths]) -> Paths:
    """All the selectors, the cheapest first."""
    merged = {selector: cost for some in paths for selector, cost in some.items()}
    return dict(sorted(merged.items(), key=lambda pair: pair[1]))


def values_in(group: Group, selector: str) -> list[list[Value]]:
    return [select_values(card, selector) for card in group.sample]


def _best_names(element: HtmlElement, count: int = 2) -> list[str]:
    """The bare tag, and the most telling of its other names."""
    tag, *others = (name for name in names_of(element) if not name.startswith("#"))
    return [tag, *sorted(others, key=name_cost)[:count]]


def _paths_down(line: list[HtmlElement]) -> Paths:
    """`line` runs from the part up to a child of the card."""
    part, *holders = line
    names = _best_names(part)
    paths = {name: name_cost(name) for name in names}
    for holder in holders[:3]:
        for outer in _best_names(holder, 1):
            if outer not in ("div", "span"):
                paths[f"{outer} {names[0]}"] = name_cost(outer) + 0.6 + 0.5 * (names[0] in ("div", "span"))
    if len(line) <= 5:
        paths["> " + " > ".join(map(tag_of, reversed(line)))] = 2 + len(line) / 2
        paths["> " + " > ".join(_numbered(reversed(line)))] = POSITION_COST + len(line) / 2
    paths[" > ".join(_numbered(reversed(line[:2])))] = POSITION_COST + 0.5
    if part.getnext() is None and part.getprevious() is not None:
        paths[f"{tag_of(parent_of(part))} > {names[0]}:last-child"] = POSITION_COST
    return paths


def _numbered(elements: Iterable[HtmlElement]) -> Iterator[str]:
    for element in elements:
        rank = 1 + len(list(element.itersiblings(str(element.tag), preceding=True)))
        is_alone = rank == 1 and next(element.itersiblings(str(element.tag)), None) is None
        yield tag_of(element) if is_alone else f"{tag_of(element)}:nth-of-type({rank})"


def _paths_across(card: HtmlElement, line: list[HtmlElement]) -> Paths:
    """`line` runs from the part up to a sibling of the card."""
    sibling = line[-1]
    for is_before in (False, True):
        passed = []
        for element, _ in zip(card.itersiblings(preceding=is_before), range(MAX_SIBLINGS), strict=False):
            passed.append(element)
            if element is not sibling:
                continue
            if is_before:
                rank = sum(other.tag == sibling.tag for other in passed)
                down = "".join(f"/{tag_of(step)}" for step in reversed(line[:-1]))
                return {f"xpath:preceding-sibling::{tag_of(sibling)}[{rank}]{down}": 3.0 + rank}
            start = " ".join(f"+ {tag_of(step)}" for step in passed)
            inner = _paths_down(line[:-1]) if len(line) > 1 else {"": 0.0}
            return {f"{start} {path}".strip(): cost + 1 + len(passed) for path, cost in inner.items()}
    return {}
