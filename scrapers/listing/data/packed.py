"""The formats in which frameworks pack their data, unpacked into plain lists and objects."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from scrapers.listing.data.limits import Allowance, decode_json

_FLIGHT_ROW = re.compile(rb"([0-9a-f]*):(?:T([0-9a-f]+),)?")
_FLIGHT_REFERENCE = re.compile(r"\$[L@]?([0-9a-f]+)((?::[^:]+)*)")
_ELEMENT_PARTS = {"type": "1", "key": "2", "props": "3"}
# These devalue types hold their value in place. All others hold positions in the table.
_DEVALUE_SCALARS = ("Date", "BigInt", "URL", "RegExp", "Object")


def unpack_devalue(table: Any, allowance: Allowance) -> Any:
    """Nuxt 3 writes one flat table, in which lists and objects hold the positions of their members."""
    open_positions: set[int] = set()

    def unpack(position: Any) -> Any:
        allowance.spend(len(open_positions))
        if not isinstance(position, int) or not 0 <= position < len(table) or position in open_positions:
            return None
        open_positions.add(position)
        value = expand(table[position])
        open_positions.remove(position)
        return value

    def expand(value: Any) -> Any:
        match value:
            case dict():
                return {key: unpack(member) for key, member in value.items()}
            case [str(kind), scalar, *_] if kind in _DEVALUE_SCALARS:
                return expand(scalar) if isinstance(scalar, str) else None
            case ["Set", *members]:
                return [unpack(member) for member in members]
            case ["Map" | "null" as kind, *pairs]:
                keys = [unpack(key) for key in pairs[::2]] if kind == "Map" else pairs[::2]
                return {str(key): unpack(member) for key, member in zip(keys, pairs[1::2], strict=False)}
            case [str(), wrapped]:
                return unpack(wrapped)
            case list():
                return [unpack(member) for member in value]
        allowance.spend(0, value)
        return value

    return unpack(0) if isinstance(table, list) else None


def unpack_astro(value: Any, allowance: Allowance, depth: int = 0) -> Any:
    """An Astro island's props, in which each value is a pair of a type number and the value."""
    allowance.spend(depth)
    match value:
        case dict():
            return {key: unpack_astro(member, allowance, depth + 1) for key, member in value.items()}
        case [1, list(members)]:
            return [unpack_astro(member, allowance, depth + 1) for member in members]
        case [int(), member]:
            return unpack_astro(member, allowance, depth + 1)
        case [int()]:
            return None
    return value


def unpack_flight(stream: str, allowance: Allowance) -> list[Any]:
    """The props of each component in a React Server Components stream.

    The tree around them is left out, because a path through it would break with each change of layout.
    """
    rows = dict(_flight_rows(stream.encode(errors="replace")))
    found: list[Any] = []

    def resolve(value: Any, depth: int, within: tuple[str, ...]) -> Any:
        allowance.spend(depth, value)
        if isinstance(value, dict):
            return {key: resolve(member, depth + 1, within) for key, member in value.items()}
        if isinstance(value, list):
            return None if _is_element(value) else [resolve(member, depth + 1, within) for member in value]
        if not isinstance(value, str) or not value.startswith("$"):
            return value
        if reference := _FLIGHT_REFERENCE.fullmatch(value):
            return None if value in within else resolve(_follow(rows, reference), depth + 1, (*within, value))
        # A date, a big number, and a string that itself starts with a dollar sign.
        return value[2:] if value.startswith(("$D", "$n")) else value[1:] if value.startswith("$$") else None

    pending = list(reversed(rows.values()))
    while pending:
        value = pending.pop()
        if _is_element(value) and str(value[1]).startswith("$"):
            found.append(resolve({key: prop for key, prop in value[3].items() if key != "children"}, 0, ()))
        members: Collection[Any] = (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        )
        pending.extend(member for member in reversed(list(members)) if isinstance(member, dict | list))
    return [props for props in found if props]


def _is_element(value: Any) -> bool:
    return isinstance(value, list) and len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)


def _flight_rows(stream: bytes) -> Iterator[tuple[str, Any]]:
    """A row is a line of JSON, or text whose length is given in bytes."""
    position = 0
    while row := _FLIGHT_ROW.match(stream, position):
        if row[2]:
            position = min(row.end() + int(row[2], 16), len(stream))
            yield row[1].decode(), stream[row.end() : position].decode(errors="replace")
            continue
        position = stream.find(b"\n", row.end()) + 1 or len(stream)
        with suppress(ValueError):
            yield row[1].decode(), decode_json(stream[row.end() : position].decode(errors="replace"))


def _follow(rows: dict[str, Any], reference: re.Match[str]) -> Any:
    value = rows.get(reference[1])
    for step in reference[2].split(":")[1:]:
        if isinstance(value, list):
            index = _ELEMENT_PARTS.get(step, step)
            value = value[int(index)] if index.isdecimal() and int(index) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
