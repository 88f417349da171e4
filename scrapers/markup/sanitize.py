"""The one sanitiser. No HTML is stored without passing through it."""

import re
from functools import cache

import nh3

from scrapers.markup.embeds import player_url, settle_frames
from scrapers.markup.images import promote_images
from scrapers.markup.links import absolute_url, without_tracking
from scrapers.markup.text import without_controls
from scrapers.markup.tree import body_of, inner_html, parse_html

# Keeps a site's ids, which footnotes need, from clashing with those of the page that shows them.
ID_PREFIX = "in-"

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
_NEEDS_REPAIR = ("<iframe", "<noscript", "srcset", " data-", 'width="1"', "width='1'", "width=1 ", 'width="0"')
_NEEDS_FILTER = ("<iframe", "data:image/", "utm_", "clid=")
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|avif);base64,", re.IGNORECASE)
_ID = re.compile(r"""\sid=["']?([^"'\s>]+)""")
_SOURCELESS_IMAGE = re.compile(r'<img(?![^>]* src=")[^>]*>')


def sanitize(html: str, base_url: str) -> str:
    """Safe HTML with real images, and every link absolute but for those to its own footnotes."""
    if not html:
        return ""
    lowered = html.lower()
    if any(sign in lowered for sign in _NEEDS_REPAIR):
        root = parse_html("<body>" + html)
        promote_images(root)
        settle_frames(root, base_url)
        html = inner_html(body_of(root))
    filtered = any(sign in lowered for sign in _NEEDS_FILTER)

    @cache
    def own_ids() -> set[str]:
        return {name.removeprefix(ID_PREFIX) for name in _ID.findall(html)}

    def resolve(link: str) -> str | None:
        if link.startswith("#") and (name := link[1:].removeprefix(ID_PREFIX)) in own_ids():
            return f"#{ID_PREFIX}{name}"
        return absolute_url(base_url, link) or None

    clean = nh3.clean(
        without_controls(html),
        tags=_TAGS,
        clean_content_tags=_DROPPED_WHOLE,
        attributes=_ATTRIBUTES,
        attribute_filter=_filter_attribute if filtered else None,
        set_tag_attribute_values=_FORCED,
        url_schemes=_SCHEMES | {"data"} if filtered else _SCHEMES,
        url_relative=resolve,
        id_prefix=ID_PREFIX,
    )
    return without_controls(_SOURCELESS_IMAGE.sub("", clean)).strip()


def _filter_attribute(tag: str, name: str, value: str) -> str | None:
    if name not in ("href", "src", "poster"):
        return value
    if tag == "iframe":
        return player_url(value) or None
    if tag == "img" and _INLINE_IMAGE.match(value):
        return value
    # A browser skips blanks and controls when it reads a scheme.
    return None if re.sub(r"[\x00-\x20]", "", value).lower().startswith("data:") else without_tracking(value)
