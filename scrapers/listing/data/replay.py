"""Which of the requests that a page made may be made again, today and next month, and in what form."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

from scrapers.browser.renderer import DataRequest
from scrapers.listing.data.limits import decode_json
from scrapers.markup.links import MAX_URL_LENGTH, absolute_url
from scrapers.markup.naming import words_in

# Longer than any query for a list of posts.
MAX_BODY_LENGTH = 30_000

_LIST_WORDS = frozenset({
    "post", "posts", "article", "articles", "blog", "news", "stories", "entries", "feed", "items", "list", "listing",
    "releases", "changelog", "updates", "episodes", "content", "search", "graphql", "query", "queries", "latest",
})  # fmt: skip
_DATA_WORDS = frozenset(["api", "json", "data"])
_ASIDE_WORDS = frozenset({
    "config", "settings", "menu", "nav", "navigation", "locale", "locales", "translations", "manifest", "me", "user",
    "users", "tags", "categories", "flags", "comments", "health", "version", "status", "ping", "poll",
})  # fmt: skip
_UNWANTED_WORDS = frozenset({
    "analytics", "collect", "track", "tracking", "beacon", "telemetry", "metrics", "pixel", "sentry", "rum", "vitals",
    "ads", "doubleclick", "consent", "log", "logs", "auth", "oauth", "login", "logout", "session", "token", "create",
    "update", "delete", "remove", "add", "set", "save", "submit", "send", "vote", "like", "subscribe", "unsubscribe",
    "mark", "increment", "cart", "checkout", "upload",
})  # fmt: skip
_READ_WORDS = frozenset(
    ["search", "msearch", "query", "queries", "list", "get", "fetch", "find", "filter", "browse", "load"]
)
_PAGING_WORDS = frozenset({
    "page", "per", "size", "limit", "offset", "skip", "take", "count", "first", "start", "sort", "order", "by",
    "direction", "lang", "language", "locale", "category", "tag", "tags", "filter", "filters", "type", "number",
    "index", "cursor", "after",
})  # fmt: skip
_SECRET_WORDS = frozenset({
    "token", "jwt", "auth", "authorization", "bearer", "signature", "sig", "sign", "signed", "hmac", "nonce", "csrf",
    "xsrf", "session", "sessionid", "sid", "secret", "password", "credential", "credentials", "expires", "expiry",
    "expire", "expiration", "exp", "policy", "ticket", "accesstoken", "wpnonce",
})  # fmt: skip
_CURSOR_WORDS = frozenset(
    ["cursor", "after", "before", "since", "until", "continuation", "ids", "slugs", "uris", "snapshot"]
)
_BUSTERS = frozenset({
    "_", "cb", "cachebust", "cachebuster", "cache_bust", "nocache", "bust", "rand", "random", "rnd", "timestamp",
    "ts", "_t", "_ts",
})  # fmt: skip
# Long and random, yet lasting: a site's public key, the id of a collection, the hash of a stored query.
_LASTING_WORDS = frozenset(["key", "apikey", "id", "hash"])

_JWT = re.compile(r"eyJ[\w-]{5,}\.[\w-]{5,}")
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?!(?:[a-z]+\d{0,4}[-_]|\d{1,4}[-_]){2})[\w+/=-]{16,}")
_RECORD_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24}")
_HASHED_FILE = re.compile(r"[.-](?=[a-f]*\d)[0-9a-f]{8,}\.json$|/_next/data/")
_MOMENT = re.compile(r"(?<![\w.])(?:1\d{9}(?:\d{3})?|20\d\d-\d\d-\d\d)(?!\d)")
_VOLATILE = re.compile(r"0\.\d{6,}|1\d{9}(?:\d{3}|\.\d+)?|20\d\d(?:-?\d\d(?:-?\d\d(?:[T ][\d:.+Z -]+)?)?)?")
_INLINE_CURSOR = re.compile(r"""\b(?:after|before|cursor)\s*:\s*["'][^"']""")
_ID_LIST = re.compile(r"\d+(?:,\d+){2,}")
_FILE = re.compile(r"\.(?:m?js|css|svg|png|jpe?g|gif|webp|woff2?|wasm|map|mp[34]|m3u8)$")


class _Unfit(Exception):
    """The request holds a credential, or something frozen that cannot be taken out."""


def worth_asking(requests: Sequence[DataRequest], page_url: str) -> list[DataRequest]:
    """The lasting form of each request that only reads and may carry posts, the likeliest first."""
    lasting = []
    for request in requests:
        with suppress(_Unfit, ValueError, RecursionError):
            if _only_reads(request, page_url):
                lasting.append(_lasting_form(request, page_url))
    return sorted(dict.fromkeys(lasting), key=lambda request: -_promise(request, page_url))


def _words(text: str) -> set[str]:
    return set(words_in(text))


def _only_reads(request: DataRequest, page_url: str) -> bool:
    if len(request.url) > MAX_URL_LENGTH or len(request.body or "") > MAX_BODY_LENGTH:
        return False
    address = urlsplit(absolute_url("", request.url))
    actions = " ".join(value for name, value in parse_qsl(address.query) if name in ("action", "method", "op"))
    words = _words(f"{address.path} {actions}")
    # A blog about analytics has the word in its own address too.
    unwanted = (words | _words(address.netloc)) & _UNWANTED_WORDS - _words(page_url)
    if not address.netloc or address.username or unwanted or _FILE.search(address.path):
        return False
    if request.body is None:
        return True
    body = decode_json(request.body)
    parts = body if isinstance(body, list) else [body]
    return bool(parts) and not words & _UNWANTED_WORDS and all(_is_question(part, words) for part in parts)


def _is_question(body: Any, address_words: set[str]) -> bool:
    """A POST is taken to change something, unless it plainly asks."""
    if not isinstance(body, dict):
        return False
    query = body.get("query")
    if isinstance(query, str) and "{" in query:
        return not re.search(r"\b(?:mutation|subscription)\b", query)
    named = _words(" ".join(str(body.get(key, "")) for key in ("operationName", "action", "method", "op")))
    if named:
        return bool(named & _READ_WORDS) and not named & _UNWANTED_WORDS
    only_pages = bool(body) and all(_words(key) <= _PAGING_WORDS for key in body)
    return bool(address_words & _READ_WORDS) or (only_pages and bool(address_words & _LIST_WORDS))


def _lasting_form(request: DataRequest, page_url: str) -> DataRequest:
    """Without cache-busters, cursors and dates. Whether it still gives the same posts is for the caller to see."""
    address = urlsplit(request.url)
    _check_path(unquote(address.path), page_url)
    pairs = [(pair, *map(unquote_plus, pair.partition("=")[::2])) for pair in address.query.split("&") if pair]
    query = "&".join(pair for pair, name, value in pairs if _lasts(name, value, page_url))
    body = request.body
    if body is not None and (kept := _lasting_part("", sent := decode_json(body), page_url)) != sent:
        body = json.dumps(kept)
    return DataRequest(address._replace(query=query, fragment="").geturl(), body)


def _check_path(path: str, page_url: str) -> None:
    if _JWT.search(path) or _HASHED_FILE.search(path) or ";" in path:
        raise _Unfit
    for before, segment in pairwise(path.split("/")):
        stem = segment.removesuffix(".json")
        opaque = _OPAQUE.fullmatch(stem) and not _RECORD_ID.fullmatch(stem)
        changing = opaque or _VOLATILE.fullmatch(stem) or _MOMENT.search(stem)
        if (changing and stem not in page_url) or before.lower() in _SECRET_WORDS | _CURSOR_WORDS:
            raise _Unfit


def _lasting_part(name: str, value: Any, page_url: str) -> Any:
    if isinstance(value, dict):
        return {
            key: _lasting_part(key, member, page_url) for key, member in value.items() if _lasts(key, member, page_url)
        }
    if isinstance(value, list):
        members = [_lasting_part(name, member, page_url) for member in value]
        if not all(_lasts(name, member, page_url) for member in value):
            raise _Unfit
        return members
    return value


def _lasts(name: str, value: Any, page_url: str) -> bool:
    """False for a parameter to leave out."""
    words, text = _words(name), "" if isinstance(value, dict | bool | None) else str(value)
    if not text:
        # "?1767225600" is a cache-buster too.
        return not _VOLATILE.fullmatch(name)
    if words & _CURSOR_WORDS or {"page", "token"} <= words or {"max", "id"} <= words or name.lower() in _BUSTERS:
        return False
    if words & _SECRET_WORDS or _JWT.search(text) or _has_expiry(text):
        raise _Unfit
    if isinstance(value, list):
        return True
    if _VOLATILE.fullmatch(text) or _ID_LIST.fullmatch(text):
        return text in page_url or bool(words & {"limit", "size"})
    if _OPAQUE.fullmatch(text) and not words & _LASTING_WORDS and text not in page_url:
        return False
    if (
        _MOMENT.search(text)
        or _INLINE_CURSOR.search(text)
        or not all(_lasts(*pair, page_url) for pair in _nested(text))
    ):
        raise _Unfit
    return True


def _nested(text: str) -> Iterator[tuple[str, Any]]:
    """The parameters inside a parameter: GraphQL's `variables` as JSON, or Algolia's `params` as a query."""
    if re.match(r"\w+=[^=]", text):
        yield from parse_qsl(text)
    elif text.startswith('{"'):
        pending = [("", decode_json(text))]
        for name, value in pending:
            yield name, value
            if isinstance(value, dict | list):
                pending += value.items() if isinstance(value, dict) else [(name, member) for member in value]


def _has_expiry(text: str) -> bool:
    """Some keys are base64 with their own end date inside."""
    try:
        return bool(re.search(rb"validUntil|expires|\"exp\"", b64decode(text + "==")))
    except ValueError:
        return False


def _promise(request: DataRequest, page_url: str) -> float:
    address, page = urlsplit(request.url), urlsplit(page_url)
    words = _words(f"{address.path} {address.query} {request.body or ''}")
    signals = (
        (3, words & _LIST_WORDS),
        (2, words & _words(page.path)),
        (1, words & _DATA_WORDS),
        (1, words & _PAGING_WORDS),
        (1, address.netloc.endswith(page.netloc.removeprefix("www."))),
        (-3, _words(address.path) & _ASIDE_WORDS),
        # One post's details, which a list may fetch for each of its cards.
        (-2, re.search(r"/\d+(?:\.json|/)?$", address.path)),
    )
    return sum(weight for weight, applies in signals if applies)
