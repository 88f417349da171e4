"""A copy of a page that looks the same but does nothing, in which a user points at the parts of a post."""

import re
from collections.abc import Iterator
from html import escape

from lxml import etree
from lxml.html import HtmlElement

from scrapers.listing.inert_reveal import REVEALING_CSS, reveal
from scrapers.listing.inert_styles import LINK_MARK, AssetUrl, inert_declarations, inert_stylesheet, proxied
from scrapers.markup.images import SRCSET_CANDIDATE
from scrapers.markup.tree import base_url, parse_html
from scrapers.page import Page

__all__ = ["inert_copy", "inert_stylesheet"]

# Besides what runs or loads: SVG animations, which can set any attribute, and tags whose text is not read as text.
_DROPPED = frozenset({
    "script", "meta", "base", "template", "frame", "frameset", "applet", "param", "portal", "noembed", "noframes",
    "animate", "set", "animatetransform", "animatemotion", "handler", "listener",
})  # fmt: skip
# These leave a box of their size.
_BOXED = frozenset({"iframe", "object", "embed", "fencedframe"})
_RENAMED = {"xmp": "pre", "plaintext": "pre"}
_VOID = frozenset({"area", "br", "col", "hr", "img", "input", "link", "source", "wbr"})
_DROPPED_ATTRIBUTES = frozenset({
    "href", "xlink:href", "src", "srcset", "poster", "background", "action", "formaction", "formmethod", "form",
    "method", "target", "ping", "download", "srcdoc", "data", "manifest", "integrity", "crossorigin", "nonce",
    "attributionsrc", "imagesrcset", "autofocus", "autoplay", "contenteditable", "inert", "is", "xml:base", "lowsrc",
    "dynsrc", "longdesc", "cite", "usemap", "popovertarget", "commandfor", "v-cloak", "x-cloak", "ng-cloak",
})  # fmt: skip
# The attributes that load something to look at, and the tags on which they do.
_ASSETS = {
    "src": {"img", "input"},
    "href": {"link", "use", "image", "feimage", "lineargradient", "radialgradient", "pattern", "textpath"},
    "poster": {"video"},
    "background": {"body", "table", "tr", "td", "th"},
}
_PAINTS = frozenset(
    ["fill", "stroke", "filter", "mask", "clip-path", "cursor", "marker", "marker-start", "marker-mid", "marker-end"]
)
_NAME = re.compile(r"[a-z][a-z0-9:_.-]*|_[a-z0-9_-]+")
_DOCTYPE = re.compile(r"""<!doctype html[\w\s"'/:.-]{0,200}>""", re.IGNORECASE)


def inert_copy(page: Page, asset_url: AssetUrl) -> str:
    """HTML for a sandboxed frame. `data-pick` is each element's index in `parse_html(page.text).iter()`."""
    root = parse_html(page.text)
    base = base_url(root, page.url)
    for index, element in enumerate(root.iter()):
        element.set("data-pick", str(index))
    # lxml does not know that these have no end tag, and puts all that follows inside them.
    for element in list(root.iter("embed", "track")):
        if element.tag == "embed":
            element.addprevious(root.makeelement("embed", dict(element.attrib)))
        element.drop_tag()
    reveal(root)
    for fallback in list(root.iter("noscript")):
        # Styles for a browser without scripts are wanted here. Its pleas and tracking frames are not.
        for sheet in list(fallback.iter("link", "style")):
            sheet.tail = None
            fallback.addprevious(sheet)
        fallback.drop_tree()
    # Without its doctype a page is laid out by other rules, and so is one that never had any.
    doctype = _DOCTYPE.search(page.text[:2000])
    return (doctype[0] if doctype else "") + "".join(_markup(root, base, asset_url))


def _markup(root: HtmlElement, base: str, asset_url: AssetUrl) -> Iterator[str]:
    """Every "<" in the result starts a tag that was written here, so no browser can read other tags out of it."""
    head = root.find("head")
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = _tag_of(element)
        if event == "end":
            yield (f"</{tag}>" if tag and tag not in _VOID else "") + escape(element.tail or "", quote=False)
            continue
        if tag:
            attributes = dict(_attributes(element, base, asset_url))
            yield f"<{tag}" + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items()) + ">"
        if element is head:
            yield f'<meta charset="utf-8"><style>{REVEALING_CSS}</style>'
        elif tag == "style":
            walk.skip_subtree()
            yield inert_stylesheet(element.text or "", base, asset_url)
        elif not tag or element.tag in _BOXED:
            walk.skip_subtree()
        else:
            yield escape(element.text or "", quote=False)


def _tag_of(element: HtmlElement) -> str:
    """The tag that the element has in the copy, or "" where it is left out."""
    tag = str(element.tag)
    if tag == "template" and "shadowrootmode" in element.attrib:
        return "slot"
    if tag == "link":
        return tag if element.get("rel", "").lower().split() == ["stylesheet"] else ""
    if tag in _DROPPED or tag.endswith(":script"):
        return ""
    return "span" if tag in _BOXED or not _NAME.fullmatch(tag) or tag[0] == "_" else _RENAMED.get(tag, tag)


def _attributes(element: HtmlElement, base: str, asset_url: AssetUrl) -> Iterator[tuple[str, str]]:
    for name, value in element.items():
        if element.tag in _ASSETS.get(name.removeprefix("xlink:"), ()):
            if address := proxied(value, base, asset_url):
                yield name, address
        elif name == "srcset":
            entries = (
                (proxied(link, base, asset_url), size + unit) for link, size, unit in SRCSET_CANDIDATE.findall(value)
            )
            yield name, ", ".join(f"{address} {size}".strip() for address, size in entries if address)
        elif name == "style" or name in _PAINTS:
            yield name, inert_declarations(value, base, asset_url)
        elif _NAME.fullmatch(name) and not name.startswith("on") and name not in _DROPPED_ATTRIBUTES:
            yield name, value
    if element.tag == "a" and "href" in element.attrib:
        yield LINK_MARK, ""
    elif element.tag == "form":
        # Outside a dialog, this method submits nothing.
        yield "method", "dialog"
    elif element.tag in _BOXED:
        sizes = ((side, element.get(side, "")) for side in ("width", "height"))
        box = "".join(f"{side}:{size}px;" for side, size in sizes if size.isdecimal())
        yield "style", box + inert_declarations(element.get("style", ""), base, asset_url)
        yield "data-pick-box", ""
