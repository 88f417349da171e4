"""Finding the link to a listing's older posts."""

import re

from lxml.html import HtmlElement

from scrapers.listing.fields import link_of
from scrapers.listing.infer.names import name_cost, names_of, words_of
from scrapers.listing.infer.outline import Outline
from scrapers.markup.links import absolute_url
from scrapers.markup.selectors import select
from scrapers.markup.tree import is_only_child, parent_of

_ONWARD = re.compile(
    r"^\W*(?:next\b|older|more posts|load more|weiter|nächste|ältere|suivant|page suivante|siguiente|próxim|successiv"
    r"|volgende|nästa|następn|далее|следующ|下一?[页頁]|次へ|次のページ|다음|previous (?:posts|entries))|^[›»>→]$",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(
    r"(?:page[d/=_-]*|[?&](?:p|pg|start|offset|skip)=|/p|(?:index|list)[_-]?)(\d{1,6})(?!\d)", re.I
)
_PAGER_WORDS = frozenset({"pagination", "pager", "paging", "paginator", "pages", "page", "navigation", "nav"})
_PLAIN_LABEL = re.compile(r"[^\"\\@]{1,40}")


def choose_next_page(outline: Outline, cards: set[HtmlElement]) -> str:
    """A selector that will also find the link on the pages that follow, or ""."""
    document = outline.document
    links = [link for link in outline.root.iter("a", "link") if outline.sizes[link] < 40 and link_of(link)]
    worths = {link: worth for link in links if (worth := _worth(outline, link))}
    for link in sorted(worths, key=lambda link: -worths[link])[:5]:
        url = absolute_url(document.base, link_of(link))
        if not url or link_of(link).startswith("#") or not cards.isdisjoint(link.iterancestors()):
            continue
        for selector in _selectors(outline, link):
            if {absolute_url(document.base, link_of(match)) for match in select(outline.root, selector)} == {url}:
                return selector
    return ""


def _worth(outline: Outline, link: HtmlElement) -> int:
    if "next" in link.get("rel", "").split():
        # A manual's next chapter is marked in the same way, but has no number or cursor.
        return 5 if re.search(r"[\d=]", link_of(link)) else 0
    if link.tag == "link":
        return 0
    number, own = (_PAGE_NUMBER.search(url) for url in (link_of(link), outline.document.page.url))
    is_following = bool(number and int(number[1]) in ((int(own[1]) + 1,) if own else (2,)))
    label = outline.text(link) or link.get("aria-label") or link.get("title") or ""
    words = words_of(link) | words_of(parent_of(link))
    is_onward = bool(_ONWARD.search(label) or words & {"next", "older"})
    if not (is_onward or is_following):
        return 0
    in_pager = bool(number or _PAGER_WORDS & (words | words_of(parent_of(parent_of(link)))) or "=" in link_of(link))
    return 2 * is_onward + is_following + (not label.isdecimal()) if in_pager else 0


def _selectors(outline: Outline, link: HtmlElement) -> list[str]:
    if "next" in link.get("rel", "").split():
        return [f'{link.tag!s}[rel~="next"]']
    parent, text = parent_of(link), outline.text(link)
    if text.isdecimal():
        # "2" is the next page only from the first. What lasts is that it follows the current page's number.
        item = parent if is_only_child(link) else link
        current = item.getprevious()
        classes = [] if current is None else current.get("class", "").split()
        marks = [f".{name}" for name in classes if re.fullmatch(r"[a-z_-]*(?:current|active|selected)[a-z_-]*", name)]
        step = "a" if item is link else "* a"
        return [f"{mark} + {step}" for mark in (*marks, "[aria-current]")]
    named = [*names_of(link)[1:], *(f"{name} a" for name in names_of(parent)[1:])]
    selectors = sorted((name for name in named if re.search("next|older|more|prev", name, re.I)), key=name_cost)
    selectors += (f'a[{key}="{link.get(key)}"]' for key in ("aria-label", "title") if _is_plain(link.get(key, "")))
    return [*selectors, f'a:contains("{text}")'] if _is_plain(text) else selectors


def _is_plain(label: str) -> bool:
    return bool(_PLAIN_LABEL.fullmatch(label)) and label.isprintable() and not re.search(r"\d", label)
