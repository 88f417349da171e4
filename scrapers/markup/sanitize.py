"""The one sanitiser. No HTML is stored without passing through it."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import cast

import nh3
from lxml import etree
from lxml.html import HtmlElement

from scrapers.markup.embeds import player_url, settle_frames
from scrapers.markup.images import promote_images
from scrapers.markup.links import absolute_url, without_tracking
from scrapers.markup.text import without_controls
from scrapers.markup.tree import body_of, inner_html, parse_html

# Keeps a site's ids, which footnotes need, from clashing with those of the page that shows them.
ID_PREFIX = "in-"
# nh3's time grows with the square of the nesting, so below this depth only the words are kept. Pages reach about 40.
MAX_DEPTH = 150
# So few tags cannot nest deeply enough to be slow.
_FEW_TAGS = 1000

_TAGS = (nh3.ALLOWED_TAGS - {"area", "map", "nav"}) | {"audio", "video", "source", "iframe", "section", "tfoot"}
_DROPPED_WHOLE = {"script", "style", "noscript", "template", "svg", "title", "select", "textarea", "button", "object"}
_ATTRIBUTES = {
    "*": {"dir", "lang", "id", "title"},
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
    "audio": {"src"},
    "video": {"src", "poster"},
    "source": {"src", "type"},
    "iframe": {"src"},
    "ol": {"start", "reversed"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "time": {"datetime"},
}
_FORCED = {
    "audio": {"controls": "", "preload": "none"},
    "video": {"controls": "", "preload": "none"},
    "iframe": {"sandbox": "allow-scripts allow-same-origin allow-popups", "loading": "lazy", "allowfullscreen": ""},
}
_SCHEMES = {"http", "https", "mailto"}
# Most HTML has none of these, and so is spared a second parser and a Python call for each attribute.
_NEEDS_REPAIR = (b"<iframe", b"<noscript", b"srcset", b" data-")
_TRACKING_PIXEL = re.compile(rb"""width=["']?[01]\b""")
_NEEDS_FILTER = (b"<iframe", b"data:image/", b"utm_", b"clid=")
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|avif);base64,", re.IGNORECASE)
_ID = re.compile(r"""\sid=["']?([^"'\s>]+)""")
_SOURCELESS_IMAGE = re.compile(r'<img(?![^>]* src=")[^>]*>')
# Building a cleaner costs half as much as using it, so it is shared, and asks here how to resolve each link.
_resolve: ContextVar[Callable[[str], str | None]] = ContextVar("resolve")


def sanitize(html: str, base_url: str) -> str:
    """Safe HTML with real images, and every link absolute but for those to its own footnotes."""
    if not html:
        return ""
    # Bytes are lowered and searched several times faster than text with one wide character in it.
    lowered = html.encode(errors="replace").lower()
    if (
        any(sign in lowered for sign in _NEEDS_REPAIR)
        or _TRACKING_PIXEL.search(lowered)
        or lowered.count(b"<") > _FEW_TAGS
    ):
        html = _repaired(html, base_url)
    own_ids: set[str] | None = None

    def resolve(link: str) -> str | None:
        nonlocal own_ids
        if link.startswith("#"):
            if own_ids is None:
                own_ids = {name.removeprefix(ID_PREFIX) for name in _ID.findall(html)}
            if (name := link[1:].removeprefix(ID_PREFIX)) in own_ids:
                return f"#{ID_PREFIX}{name}"
        return absolute_url(base_url, link) or None

    token = _resolve.set(resolve)
    clean = _cleaner(any(sign in lowered for sign in _NEEDS_FILTER)).clean(without_controls(html))
    _resolve.reset(token)
    return without_controls(_SOURCELESS_IMAGE.sub("", clean)).strip()


def _repaired(html: str, base_url: str) -> str:
    root = parse_html("<body>" + html)
    for element in cast(list[HtmlElement], root.xpath("/*" * MAX_DEPTH + "[*]")):
        etree.strip_elements(element, *_DROPPED_WHOLE, with_tail=False)
        element.text = " ".join(element.itertext())
        del element[:]
    promote_images(root)
    settle_frames(root, base_url)
    return inner_html(body_of(root))


@cache
def _cleaner(filtered: bool) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=_TAGS,
        clean_content_tags=_DROPPED_WHOLE,
        attributes=_ATTRIBUTES,
        attribute_filter=_filter_attribute if filtered else None,
        set_tag_attribute_values=_FORCED,
        url_schemes=_SCHEMES | {"data"} if filtered else _SCHEMES,
        url_relative=lambda link: _resolve.get()(link),
        id_prefix=ID_PREFIX,
    )


def _filter_attribute(tag: str, name: str, value: str) -> str | None:
    if name not in ("href", "src", "poster"):
        return value
    if tag == "iframe":
        return player_url(value) or None
    if tag == "img" and _INLINE_IMAGE.match(value):
        return value
    # A browser skips blanks and controls when it reads a scheme.
    return None if re.sub(r"[\x00-\x20]", "", value).lower().startswith("data:") else without_tracking(value)
