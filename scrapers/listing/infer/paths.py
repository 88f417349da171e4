"""Selectors that lead from a card to one of its parts, and what they find in the group's other cards."""

from collections.abc import Iterable
from dataclasses import dataclass

from lxml.html import HtmlElement

from scrapers.listing.fields import Value
from scrapers.listing.infer.groups import MAX_SIBLINGS, Group
from scrapers.listing.infer.names import POSITION_COST, lasting_classes, name_cost, names_of, numbered, tag_of
from scrapers.markup.selectors import select_values
from scrapers.markup.tree import parent_of

# XPath is harder to edit than CSS.
TEXT_COST = 6.0

# Selectors, each with its cost.
Paths = dict[str, float]


@dataclass(frozen=True)
class Trial:
    selector: str
    cost: float
    # For each card of the group's sample.
    found: list[list[Value]]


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


def with_attribute(paths: Paths, name: str) -> Paths:
    return {
        f"{path}/@{name}" if path.startswith("xpath:") else f"{path.removeprefix(':scope')}@{name}": cost + 0.5
        for path, cost in paths.items()
    }


def gather(paths: Iterable[Paths]) -> Paths:
    """All the selectors, the cheapest first."""
    merged: Paths = {}
    for selector, cost in sorted((pair for some in paths for pair in some.items()), key=lambda pair: pair[1]):
        merged.setdefault(selector, cost)
    return merged


def try_paths(group: Group, parts: Iterable[Paths]) -> list[Trial]:
    """What the ways to each part find. Once one of them finds a single thing in every card, no dearer one is tried."""
    trials: dict[str, Trial] = {}
    for paths in parts:
        for selector, cost in gather([paths]).items():
            if selector not in trials:
                trials[selector] = Trial(selector, cost, [select_values(card, selector) for card in group.sample])
            if all(len(values) == 1 for values in trials[selector].found):
                break
    return list(trials.values())


def tried_cards(group: Group) -> list[HtmlElement]:
    """The cards whose parts suggest the selectors."""
    return list(dict.fromkeys([group.sample[0], group.sample[len(group.sample) // 2], group.sample[-1]]))


def _best_names(element: HtmlElement, count: int = 2) -> list[str]:
    """The bare tag, and the most telling of its other names."""
    tag, *others = (name for name in names_of(element) if not name.startswith("#"))
    return [tag, *sorted(others, key=name_cost)[:count]]


def _paths_down(line: list[HtmlElement]) -> Paths:
    """`line` runs from the part up to a child of the card."""
    part, *holders = line
    tag, *_ = names = _best_names(part)
    paths = [{name: name_cost(name) for name in names}]
    for holder in holders[:3]:
        outers = (outer for outer in _best_names(holder, 1) if outer not in ("div", "span"))
        paths.append({f"{outer} {tag}": name_cost(outer) + 0.6 + 0.5 * (tag in ("div", "span")) for outer in outers})
    if len(line) <= 5:
        paths.append({"> " + " > ".join(map(tag_of, reversed(line))): 2 + len(line) / 2})
        paths.append({"> " + " > ".join(map(numbered, reversed(line))): POSITION_COST + len(line) / 2})
    paths.append({" > ".join(map(numbered, reversed(line[:2]))): POSITION_COST + 0.5})
    if part.getnext() is None and part.getprevious() is not None:
        paths.append({f"{tag_of(parent_of(part))} > {tag}:last-child": POSITION_COST})
    return gather(paths)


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
