"""The data of a page, as the one value that `json:` paths start from.

For a JSON reply that is the reply. For HTML it is an object with whichever of these the page has:

    ld          a list of all JSON-LD objects, those inside `@graph` too
    next        Next.js `__NEXT_DATA__`
    flight      a list of the props of each component in Next.js flight data
    nuxt        the Nuxt 2 or 3 payload
    svelte      a list of what SvelteKit loaded for the page
    inertia     Inertia's `data-page`
    props       a list of the props of each island (Astro, `data-props`, `data-react-props`)
    scripts     a list of the JSON script tags that have no id
    any other   a JSON script tag by its id, or a variable by its name: `__INITIAL_STATE__`
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from lxml.html import HtmlElement

from scrapers.errors import ScrapeError
from scrapers.listing.data.limits import Allowance, check_size, decode_json
from scrapers.listing.data.literals import read_literal
from scrapers.listing.data.packed import unpack_astro, unpack_devalue, unpack_flight
from scrapers.markup.declarations import linked_things
from scrapers.markup.tree import parse_html
from scrapers.page import Page

# State is assigned near the top of its script. A script with more assignments than this is a program.
MAX_ASSIGNMENTS = 40

_SHORT_NAMES = {"__NEXT_DATA__": "next", "__NUXT__": "nuxt", "__NUXT_DATA__": "nuxt"}
_LISTS = ("ld", "flight", "svelte", "props", "scripts")
# Some APIs put a line of nonsense first, so that the reply cannot be loaded as a script.
_JSON_START = re.compile(r"""\s*(?:\)\]\}',?|while\s?\(1\);|for\s?\(;;\);)?\s*(?=\{\s*["}]|\[\s*[\[\]{"\d])""")
_ASSIGNMENT = re.compile(
    r"""(?:(?:window|self|globalThis)(?:\.|\[["'])|(?:var|let|const)\s++|^\s*+|;(?=__))([\w$]++)(?:["']\])?\s*+=\s*+"""
    r"(?=[\[{]|JSON\.parse\(|\(function\()"
)
_FLIGHT_CHUNK = re.compile(r"__next_f\.push\((?=\[1,)")
_SVELTE_DATA = re.compile(r"\bdata(?::| =) (?=\[|\(function\()")
_WRAPPING = re.compile(r"\A\s*(?:<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?)")
_PROPS = "//astro-island/@props | //@data-props | //@data-react-props | //@data-page"

# Inference and each of a listing's rules ask for the same page's data.
_known: WeakKeyDictionary[Page, Any] = WeakKeyDictionary()


def is_json(page: Page) -> bool:
    """By the body, since servers send JSON under any type."""
    return bool(_JSON_START.match(page.body[:200].decode("utf-8-sig", "replace")))


def page_data(page: Page) -> Any:
    """Shared between callers, and so not to be changed."""
    if page not in _known:
        _known[page] = _reply(page) if is_json(page) else _embedded(parse_html(page.text))
    return _known[page]


def _reply(page: Page) -> Any:
    # JSON is UTF-8 unless the header says otherwise. A <meta> tag inside one of its strings has no say.
    text = page.text if "charset" in page.content_type.lower() else page.body.decode("utf-8-sig", "replace")
    check_size(text)
    start = _JSON_START.match(text)
    try:
        return decode_json(text[start.end() if start else 0 :])
    except ValueError as error:
        raise ScrapeError(f"The reply is not valid JSON ({error}). Check the address, or try again later.") from None


def _embedded(root: HtmlElement) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, value in _sources(root, Allowance()):
        if name in _LISTS:
            data.setdefault(name, []).extend(value if isinstance(value, list) else [value])
        elif value and isinstance(value, dict | list):
            data.setdefault(name, value)
    return data


def _sources(root: HtmlElement, allowance: Allowance) -> Iterator[tuple[str, Any]]:
    """One source that is broken or over a limit is left out, and costs the others nothing."""
    flight: list[str] = []
    for script in root.iter("script"):
        text, kind = script.text or "", script.get("type", "").lower()
        with suppress(ValueError, ScrapeError):
            check_size(text)
            if "json" in kind:
                yield _json_script(script, kind, allowance)
            elif "__next_f" in text:
                flight.extend(_flight_chunks(text, allowance))
            elif "__sveltekit" in text and (start := _SVELTE_DATA.search(text)):
                yield "svelte", read_literal(text, start.end(), allowance)[0]
            elif kind in ("", "module") or "script" in kind:
                yield from _assignments(text, allowance)
    for attribute in root.xpath(_PROPS):
        with suppress(ValueError):
            value = decode_json(attribute) if attribute.startswith("{") else None
            if attribute.attrname == "props":
                value = unpack_astro(value, allowance)
            if value:
                yield "inertia" if attribute.attrname == "data-page" else "props", value
    if flight:
        with suppress(ValueError):
            yield "flight", unpack_flight("".join(flight), allowance)


def _json_script(script: HtmlElement, kind: str, allowance: Allowance) -> tuple[str, Any]:
    text = _WRAPPING.sub("", (script.text or "").strip()).strip()
    # Read as JavaScript, which forgives the trailing commas and comments of JSON that a template wrote.
    value = read_literal(text, 0, allowance)[0]
    name = script.get("id", "")
    if "ld+json" in kind:
        return "ld", linked_things(value)
    if name == "__NUXT_DATA__" or "data-nuxt-data" in script.attrib:
        return "nuxt", unpack_devalue(value, allowance)
    if "data-sveltekit-fetched" in script.attrib and isinstance(value, dict):
        return "svelte", [decode_json(str(value.get("body")))]
    if "data-page" in script.attrib:
        return "inertia", value
    return (_short(name), value) if name else ("scripts", [value])


def _flight_chunks(script: str, allowance: Allowance) -> Iterator[str]:
    position = 0
    while push := _FLIGHT_CHUNK.search(script, position):
        chunk, position = read_literal(script, push.end(), allowance)
        if chunk and isinstance(chunk[-1], str):
            yield chunk[-1]


def _assignments(script: str, allowance: Allowance) -> Iterator[tuple[str, Any]]:
    position = 0
    for assignment in islice(_ASSIGNMENT.finditer(script), MAX_ASSIGNMENTS):
        if assignment.start() >= position:
            value, position = read_literal(script, assignment.end(), allowance)
            yield _short(assignment[1]), value


def _short(name: str) -> str:
    """A page's own variable never joins the lists that are ours."""
    return f"_{name}" if name in _LISTS else _SHORT_NAMES.get(name, name)
