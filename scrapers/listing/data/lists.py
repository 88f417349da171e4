"""Every list of objects in some data, each with a path that will still lead to it when the posts have changed."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from scrapers.listing.data.paths import MAX_PATH_LENGTH, child_path

Record = dict[str, Any]

# The search goes level by level and posts lie near the top, so what these cut off is deep and irregular.
MAX_PLACES = 5000
MAX_VISITS = 1_000_000
# More than this many types is no classification, but a field of the post.
MAX_TYPES = 30
# Two lists that were merged share fewer of their field names than this. Two kinds of post share more.
ALIKE = 0.4

_TYPE_KEYS = ("@type", "__typename", "_type", "type", "kind")
_TYPE_NAME = re.compile(r"[\w:./-]{1,60}")
# Ids, hashes, addresses and queries with their arguments, as against names that a programmer chose.
_UNSTABLE_KEY = re.compile(r"^\d|\d{3}|\d\D+\d|[:/(]|^\$\w{8}")


@dataclass(frozen=True)
class Place:
    """The values that a path leads to. `names` are the keys and types on the way there."""

    path: str
    values: list[Any]
    names: tuple[str, ...] = ()
    is_many: bool = False
    # Reached as the members of a list, rather than as one field of each of several objects.
    is_list: bool = False

    @property
    def records(self) -> list[Record]:
        return [value for value in self.values if isinstance(value, dict) and value]


def find_places(data: Any) -> Iterator[Place]:
    """The lists of objects, and the single objects, from the top down."""
    pending = deque([Place("", [data])])
    visits = 0
    for _ in range(MAX_PLACES):
        if not pending or visits > MAX_VISITS:
            return
        place = pending.popleft()
        # A filter is added to the path later, and needs room.
        if len(place.path) > MAX_PATH_LENGTH // 2:
            continue
        records = place.records
        visits += len(place.values) + sum(map(len, records))
        if members := [member for value in place.values if isinstance(value, list) for member in value]:
            pending.append(Place(f"{place.path}[]", members, place.names, is_many=True, is_list=True))
        by_type = _by_type(place, records) if place.is_many else []
        # JSON-LD's top level is things of all kinds, and never one list.
        if records and not (by_type and place.path == "ld[]"):
            yield place
        yield from by_type or _by_shape(place, records)
        for part in by_type or [place]:
            pending.extend(_inside(part))


def _inside(place: Place) -> Iterator[Place]:
    records = place.records
    if records and all(map(_is_keyed_by_id, records)):
        values = [value for record in records for value in record.values()]
        members = [member for value in values for member in (value if isinstance(value, list) else [value])]
        yield Place(f"{place.path}.*[]".removeprefix("."), members, place.names, is_many=True, is_list=True)
        return
    children = defaultdict(list)
    for record in records:
        for key, value in record.items():
            if value and isinstance(value, dict | list):
                children[key].append(value)
    for key, values in children.items():
        yield Place(child_path(place.path, key), values, (*place.names, key), place.is_many)


def _is_keyed_by_id(record: Record) -> bool:
    held = {key: value for key, value in record.items() if isinstance(value, dict | list)}
    ids = sum(
        bool(_UNSTABLE_KEY.search(key)) or (isinstance(value, dict) and key in (value.get("slug"), value.get("id")))
        for key, value in held.items()
    )
    alike = (
        len(held) > 2 and len({tuple(value) if isinstance(value, dict) else key for key, value in held.items()}) == 1
    )
    return ids * 2 > len(record) or (alike and len(held) == len(record) and any("-" in key for key in held))


def _by_type(place: Place, records: list[Record]) -> list[Place]:
    for key in _TYPE_KEYS:
        groups = defaultdict(list)
        for record in records:
            if isinstance(kind := record.get(key), str) and _TYPE_NAME.fullmatch(kind):
                groups[kind].append(record)
        if key == "@type":
            # Even one type is named, because a breadcrumb may be put beside a JSON-LD list at any time.
            is_split = bool(groups) and (len(groups) > 1 or place.names == ("ld",))
        else:
            is_split = 1 < len(groups) <= MAX_TYPES and sum(map(len, groups.values())) >= len(records) * 0.8
        if is_split:
            return [
                replace(_where(place, f"{child_path('', key)}=='{kind}'", group), names=(*place.names, kind))
                for kind, group in groups.items()
            ]
    return []


def _by_shape(place: Place, records: list[Record]) -> list[Place]:
    """Where one path leads to unlike objects, such as posts and tags, each kind by a field that only it has."""
    kinds: list[tuple[set[str], list[Record]]] = []
    for record in records:
        kind = next((kind for kind in kinds if len(kind[0] & set(record)) >= ALIKE * len(kind[0] | set(record))), None)
        if kind:
            kind[1].append(record)
        elif len(kinds) < MAX_TYPES:
            kinds.append((set(record), [record]))
    places = []
    for keys, group in kinds if len(kinds) > 1 else ():
        others = {key for other, _ in kinds if other is not keys for key in other}
        by_telling = sorted(group[0], key=lambda key: "title" not in key.lower())
        own = (key for key in by_telling if key not in others and all(record.get(key) for record in group))
        if key := next(own, None):
            places.append(_where(place, child_path("", key), group))
    return places


def _where(place: Place, condition: str, records: list[Record]) -> Place:
    stem = place.path.removesuffix("[]")
    path = f"{stem}[?{condition}]" if not re.search(r"[\[*]", stem) else f"{place.path} | [?{condition}]"
    return replace(place, path=path, values=records)
