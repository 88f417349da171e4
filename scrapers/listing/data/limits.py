"""How much data is read. A site decides what it sends, and references let a little of it stand for very much."""

import json
from typing import Any

from scrapers.errors import ScrapeError

# Several times the largest state that real pages carry, and decoded in a fraction of a second.
MAX_DATA_CHARACTERS = 20_000_000
# React trees, the deepest real data, reach about 80.
MAX_DEPTH = 120
# For the formats that are decoded in Python, at about a microsecond a value.
MAX_VALUES = 1_000_000


class Allowance:
    """What one page's data may still cost to decode."""

    def __init__(self) -> None:
        self._values = MAX_VALUES
        self._characters = MAX_DATA_CHARACTERS

    def spend(self, depth: int, value: object = None) -> None:
        self._values -= 1
        if isinstance(value, str):
            self._characters -= len(value)
        if depth > MAX_DEPTH or self._values < 0 or self._characters < 0:
            raise ValueError("too much data")


def decode_json(text: str) -> Any:
    """Raises ValueError for what is not JSON. Sites leave raw line breaks in strings, so those pass."""
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def check_size(text: str) -> None:
    if len(text) > MAX_DATA_CHARACTERS:
        raise ScrapeError(
            f"The data is longer than {MAX_DATA_CHARACTERS:,} characters. Use an address that asks for fewer posts."
        )
