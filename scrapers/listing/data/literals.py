"""Data that is written as JavaScript. Nothing is run: what is not a literal is refused."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from scrapers.listing.data.limits import Allowance, decode_json

_TOKEN = re.compile(
    r"""\s*+("(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
    r"""|-?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?|![01]|[\w$]++|//[^\n]*+|/\*.*?(?:\*/|\Z)|\S)""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_CONSTANTS = {"true": True, "!0": True, "false": False, "!1": False, "null": None, "undefined": None, "NaN": None}
_QUOTES = "\"'`"
_NAME = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")
_JSON = json.JSONDecoder(strict=False)


def read_literal(script: str, start: int, allowance: Allowance) -> tuple[Any, int]:
    """The value at `start`, or None where it is code, and the position up to which the script was read."""
    reader = _Reader(script, start, allowance)
    try:
        return reader.whole(), reader.position
    except ValueError, RecursionError:
        return None, max(reader.position, start + 1)


class _Name(str):
    """A parameter of the function that wraps the data. Its value comes later, with the call."""


class _Reader:
    def __init__(self, script: str, start: int, allowance: Allowance) -> None:
        self.script, self.position, self.allowance = script, start, allowance
        self.parameters: set[str] = set()

    def whole(self) -> Any:
        start = self.position
        # Strict JSON is the common case, and its own decoder is many times faster.
        if self.script.startswith(("{", "["), start):
            with suppress(ValueError):
                value, self.position = _JSON.raw_decode(self.script, start)
                return value
        return self._value(self._next(), 0)

    def _next(self) -> str:
        while match := _TOKEN.match(self.script, self.position):
            self.position = match.end()
            if not match[1].startswith(("//", "/*")):
                return match[1]
        raise ValueError("the script ends early")

    def _expect(self, *tokens: str) -> None:
        if any(self._next() != token for token in tokens):
            raise ValueError("not data")

    def _value(self, token: str, depth: int) -> Any:
        self.allowance.spend(depth)
        if token[0] in _QUOTES:
            return _string(token)
        if token in self.parameters:
            return _Name(token)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        match token:
            case "{":
                return self._object(depth + 1)
            case "[":
                return self._sequence("]", depth + 1)
            case "void":
                self._expect("0")
                return None
            case "new":
                self._next()
                return self._argument(depth)
            case "Array":
                self._argument(depth)
                return []
            case "decodeURIComponent":
                return unquote(str(self._argument(depth)))
            case "JSON":
                self._expect(".", "parse")
                return decode_json(str(self._argument(depth)))
            case "(" if depth == 0:
                return self._call()
        return float(token) if re.search(r"[.eE]", token) else int(token)

    def _argument(self, depth: int) -> Any:
        self._expect("(")
        return next(iter(self._sequence(")", depth + 1)), None)

    def _sequence(self, end: str, depth: int) -> list[Any]:
        values = []
        while (token := self._next()) != end:
            if token != ",":
                values.append(self._value(token, depth))
        return values

    def _object(self, depth: int) -> dict[str, Any]:
        members = {}
        while (token := self._next()) != "}":
            if token != ",":
                self._expect(":")
                members[_string(token) if token[0] in _QUOTES else token] = self._value(self._next(), depth)
        return members

    def _call(self) -> Any:
        """`(function(a,b){a.x=1;return {…}}({},2))`, which is how Nuxt 2 and SvelteKit write a value once."""
        self._expect("function", "(")
        names = [token for token in iter(self._next, ")") if _NAME.fullmatch(token)]
        self.parameters = set(names)
        self._expect("{")
        assignments = []
        while (token := self._next()) != "return":
            if token != ";":
                assignments.append((token, self._member(), self._value(self._next(), 1)))
        result = self._value(self._next(), 1)
        while (token := self._next()) != "(":
            if token not in (";", "}", ")"):
                raise ValueError("not data")
        self.parameters = set()
        bound = dict(zip(names, self._sequence(")", 1), strict=False))
        for name, member, value in assignments:
            if isinstance(target := bound.get(name), dict):
                target[str(member)] = value
            elif isinstance(target, list):
                target.append(value)
        return self._bind(result, bound, ())

    def _member(self) -> Any:
        member = self._next() if self._next() == "." else next(iter(self._sequence("]", 1)), "")
        self._expect("=")
        return member

    def _bind(self, value: Any, bound: dict[str, Any], within: tuple[str, ...]) -> Any:
        self.allowance.spend(len(within), value)
        if isinstance(value, _Name):
            return None if value in within else self._bind(bound.get(value), bound, (*within, value))
        if isinstance(value, list):
            return [self._bind(member, bound, within) for member in value]
        if isinstance(value, dict):
            return {key: self._bind(member, bound, within) for key, member in value.items()}
        return value


def _string(token: str) -> str:
    if len(token) < 2:
        raise ValueError("a string does not end")
    if "\\" not in token:
        return token[1:-1]
    # Through UTF-16, to join the halves of a character that was escaped as two.
    return _ESCAPE.sub(_unescape, token[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(match: re.Match[str]) -> str:
    code = match[1] or match[2] or match[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(match[4], match[4])
