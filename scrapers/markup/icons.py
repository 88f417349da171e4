"""Where a site keeps its icon."""

import re

from lxml.html import HtmlElement

from scrapers.markup.links import absolute_url
from scrapers.markup.tree import base_url, parse_html
from scrapers.page import Page

ICON_SIZE = 32
# Each one that is tried costs a request.
MAX_ICONS = 6

# The size that each kind of link usually has when it states none.
_USUAL_SIZES = {"icon": 48, "apple-touch-icon": 180, "apple-touch-icon-precomposed": 180, "fluid-icon": 512}
# A drawing scales well, but a bitmap near the size was tuned for it.
_DRAWING_SIZE = 128
_SIZE = re.compile(r"\b(\d{1,4})x\d{1,4}\b", re.IGNORECASE)


def icon_urls(page: Page) -> list[str]:
    """The page's icons, the best for `ICON_SIZE` pixels first, and last the site's /favicon.ico."""
    root = parse_html(page.text)
    base = base_url(root, page.url)
    fallback = absolute_url(page.url, "/favicon.ico")
    links = [link for link in root.iter("link") if _kinds(link)]
    urls = dict.fromkeys(absolute_url(base, link.get("href")) for link in sorted(links, key=_misfit))
    declared = [url for url in urls if url and url != fallback][: MAX_ICONS - 1]
    return [*declared, fallback] if fallback else declared


def _kinds(link: HtmlElement) -> list[str]:
    return [kind for kind in link.get("rel", "").lower().split() if kind in _USUAL_SIZES]


def _misfit(link: HtmlElement) -> tuple[bool, bool, int]:
    """An icon for dark tabs may be white, and scaling down looks better than scaling up."""
    href = link.get("href", "")
    drawing = "svg" in link.get("type", "") or href.partition("?")[0].endswith(".svg")
    stated = [int(size) for size in _SIZE.findall(link.get("sizes") or href)]
    sizes = [_DRAWING_SIZE] if drawing else stated or [_USUAL_SIZES[_kinds(link)[0]]]
    return min(("dark" in link.get("media", ""), size < ICON_SIZE, abs(size - ICON_SIZE)) for size in sizes)
