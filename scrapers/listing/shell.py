"""Telling a shell, whose content only appears once its scripts run, from a page that has its content already.

A framework's fingerprint proves nothing, since server-rendered pages have one too. So a page must lack content
first, and the more it has, the plainer the evidence must be that something is still missing.
"""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from lxml.html import HtmlElement

from scrapers.listing.data.sources import is_json
from scrapers.markup.naming import id_and_class
from scrapers.markup.substance import Substance, empty_mount, is_empty, substance_of
from scrapers.markup.tree import parse_html
from scrapers.page import Page

# Characters of content: a heading, a heading with its tagline, and an introduction above the missing list.
BARE, SPARSE, INTRODUCED = 40, 200, 1000
# A page with this many titled links is a listing as it stands.
ENOUGH_HEADLINES = 3
# One grey box may stand for a picture or an advertisement. Several stand for a list.
MIN_SKELETONS = 3
# A closer look at an element costs a walk up or down the tree, so each signal takes only so many.
MAX_SUSPECTS = 20

_LOADING = re.compile(
    r"\W*(?:(?:loading|fetching|please wait|(?:wird|werden) geladen|lädt|laden|chargement|cargando|carregando"
    r"|caricamento|ładowanie|laddar|yükleniyor|загрузка)\b[\w ,]{0,30}|[\w ]{1,20} (?:wird|werden) geladen"
    r"|\w{0,6}(?:読み込み中|読み込んでいます|加载中|正在加载|載入中|로딩 ?중|불러오는 중)\w{0,6})\W*",
    re.IGNORECASE,
)
_PLEA = re.compile(r"javascript|\bJS\b", re.IGNORECASE)
_SIDE_SHOW = re.compile(r"comment|disqus|related|search|newsletter|subscri|share|social|\bads?\b|advert|modal", re.I)
_SKELETON = re.compile(r"skeleton|shimmer|animate-pulse|placeholder-(?:glow|wave|card)|card-placeholder", re.I)
_SPINNER = re.compile(r"spinner|\bloader\b|\bloading\b", re.IGNORECASE)
_LIST_NAME = re.compile(
    r"\b(?:posts|articles|entries|stories|feed|news|cards|items|releases|list)\b"
    r"|(?:post|article|blog|news|card|entry|release)s?[-_]?(?:list|grid|container|feed)",
    re.IGNORECASE,
)
_UNFILLED = re.compile(r"\{\{\s*[\w$]+\.[\w$.]+[^{}]{0,40}\}\}")
_LOOP_ATTRIBUTES = ("v-for", "ng-repeat", "x-for")
_CONTAINERS = ("div", "section", "ul", "ol", "main", "tbody")
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript", "text/babel")


def shell_reason(page: Page) -> str:
    """Why the page needs JavaScript to show its content, or "" where it does not."""
    if is_json(page):
        return ""
    root = parse_html(page.text)
    if not any(script.get("type", "").lower() in _SCRIPT_TYPES for script in root.iter("script")):
        return ""
    substance = substance_of(root)
    length = substance.length
    if substance.headlines >= ENOUGH_HEADLINES:
        return ""
    for limit, signal in _SIGNALS:
        if length <= limit and (evidence := signal(root, substance)):
            return f"The page has next to no content of its own, and {evidence}."
    return ""


def _empty_mount(root: HtmlElement, substance: Substance) -> str:
    mount = empty_mount(substance)
    return "" if mount is None else f"{_describe(mount)} is left empty for a script to fill"


def _loading_text(root: HtmlElement, substance: Substance) -> str:
    for element in _first(element for element in substance.elements if _LOADING.fullmatch(_own_text(element))):
        if element.tag not in ("a", "button", "h1") and _is_in_view(element):
            return f"it says “{_own_text(element)}”"
    return ""


def _skeletons(root: HtmlElement, substance: Substance) -> str:
    boxes = _first(element for element in substance.elements if _SKELETON.search(id_and_class(element)))
    several = sum(len(box) or 1 for box in boxes if is_empty(box)) >= MIN_SKELETONS
    return "it shows placeholders in place of posts" if several else ""


def _unfilled_template(root: HtmlElement, substance: Substance) -> str:
    loops = any(name in element.attrib for element in substance.elements for name in _LOOP_ATTRIBUTES)
    shown_as_code = any(element.tag in ("code", "pre") for element in substance.elements)
    unfilled = loops or (_UNFILLED.search(substance.text) and not shown_as_code)
    return "it holds a template that a script fills in" if unfilled else ""


def _empty_list(root: HtmlElement, substance: Substance) -> str:
    for element in _first(filter(_is_place_for_posts, substance.elements)):
        if is_empty(element) and _is_in_view(element):
            return f"{_describe(element)} is left empty for a script to fill"
    return ""


def _spinner(root: HtmlElement, substance: Substance) -> str:
    busy = (
        part for part in substance.elements if part.get("aria-busy") == "true" or _SPINNER.search(id_and_class(part))
    )
    return "it shows a loading indicator" if any(map(_is_in_view, _first(busy))) else ""


def _plea(root: HtmlElement, substance: Substance) -> str:
    texts = [substance.text, *(fallback.text_content() for fallback in root.iter("noscript"))]
    asks = any(_PLEA.search(text) and not _SIDE_SHOW.search(text) for text in texts)
    return "it asks for JavaScript to be turned on" if asks and not substance.headlines else ""


def _only_scripts(root: HtmlElement, substance: Substance) -> str:
    usable = any(element.tag in ("a", "input", "img") for element in substance.elements)
    return "" if usable else "it loads scripts"


def _first(suspects: Iterable[HtmlElement]) -> Iterable[HtmlElement]:
    return islice(suspects, MAX_SUSPECTS)


def _own_text(element: HtmlElement) -> str:
    """With the text after an icon, as in `<p><i class="spinner"></i> Loading…</p>`."""
    return ((element.text or "").strip() or (element.tail or "").strip())[:80]


def _is_place_for_posts(element: HtmlElement) -> bool:
    holder = element.tag in _CONTAINERS or "-" in str(element.tag)
    return element.tag == "main" or (holder and bool(_LIST_NAME.search(f"{id_and_class(element)} {element.tag!s}")))


def _is_in_view(element: HtmlElement) -> bool:
    """Neither hidden nor part of something beside the content, such as comments that load late."""
    return not any(
        "hidden" in part.attrib
        or "display:none" in part.get("style", "").replace(" ", "")
        or (part.tag not in ("body", "html") and _SIDE_SHOW.search(id_and_class(part)))
        for part in (element, *element.iterancestors())
    )


def _describe(element: HtmlElement) -> str:
    name = "id" if element.get("id") else "class"
    return f'<{element.tag!s} {name}="{value[:40]}">' if (value := element.get(name)) else f"<{element.tag!s}>"


# The most content that a page may have for the signal to count, and the signal.
_SIGNALS: tuple[tuple[int, Callable[[HtmlElement, Substance], str]], ...] = (
    (INTRODUCED, _empty_mount),
    (INTRODUCED, _loading_text),
    (INTRODUCED, _skeletons),
    (INTRODUCED, _unfilled_template),
    (INTRODUCED, _empty_list),
    (SPARSE, _spinner),
    (SPARSE, _plea),
    (BARE, _only_scripts),
)
