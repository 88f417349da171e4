"""JMESPath, as rules use it: checked before it runs, and written so that a person can read it."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from math import prod
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions
from jmespath.parser import ParsedResult

from scrapers.errors import ScrapeError
from scrapers.listing.rules import DATA_PREFIX

MAX_PATH_LENGTH = 500
# Each `[@, @]` doubles the data, so a short path could fill the memory. Real ones join two or three values.
MAX_COPIES = 16

_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class PathError(ScrapeError):
    """A path cannot be used. `field` names the part of the rule that holds it, where that is known."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


@lru_cache(maxsize=1024)
def compile_path(selector: str) -> ParsedResult:
    # People who know JSONPath start with "$.", and mean the same.
    path = re.sub(r"^\$\.?", "", selector.strip().removeprefix(DATA_PREFIX).strip()) or "@"
    if len(path) > MAX_PATH_LENGTH:
        raise PathError(f"The path is longer than {MAX_PATH_LENGTH} characters. Use a shorter one.")
    try:
        compiled = jmespath.compile(path)
        nodes = list(_nodes(compiled.parsed))
    except JMESPathError, RecursionError, ValueError:
        raise PathError(
            f"“{path}” is not a JMESPath expression. Write one like data.posts, and put a name that has "
            'other characters than letters, digits and _ in double quotes: "@type".'
        ) from None
    for node in nodes:
        if node["type"] == "function_expression":
            _check_call(node["value"], node["children"])
    if prod(map(_copies, nodes)) > MAX_COPIES:
        raise PathError(f"“{path}” makes too many copies of the data. Select fewer values at once.")
    return compiled


def search(selector: str, data: Any) -> Any:
    """None where the data has another shape than the path expects."""
    try:
        return compile_path(selector).search(data)
    except ValueError, TypeError, RecursionError, OverflowError:
        return None


def child_path(parent: str, key: str | int) -> str:
    if isinstance(key, int):
        return f"{parent}[{key}]"
    name = key if _PLAIN_KEY.fullmatch(key) else json.dumps(key, ensure_ascii=False)
    return f"{parent}.{name}" if parent else name


def _nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        for child in node["children"]:
            yield from _nodes(child)


def _check_call(name: str, arguments: list[dict[str, Any]]) -> None:
    if name not in Functions.FUNCTION_TABLE:
        raise PathError(f"JMESPath has no function named {name}. Check its spelling.")
    if name == "join" and (not arguments or arguments[0]["type"] != "literal"):
        raise PathError("The separator of join must be text in single quotes: join(', ', authors[].name).")


def _copies(node: dict[str, Any]) -> int:
    if node["type"] in ("multi_select_list", "multi_select_dict"):
        return len(node["children"])
    if node["type"] == "literal" and isinstance(node["value"], list | dict):
        return json.dumps(node["value"]).count(",") + 1
    return 2 if node["type"] == "function_expression" and node["value"] == "to_string" else 1
