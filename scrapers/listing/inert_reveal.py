"""Doing for a copy of a page what its scripts would have done: showing the content, and clearing what covers it."""

import re
from collections import Counter

from lxml.html import HtmlElement

from scrapers.listing.inert_styles import LINK_MARK
from scrapers.markup.images import LAZY_SOURCES, promote_images
from scrapers.markup.naming import id_and_class
from scrapers.markup.tree import body_of

# The first layer that is declared yields to every rule of the site's, yet its !important ones beat all of them.
REVEALING_CSS = f"""@layer slashfeed {{
a[{LINK_MARK}] {{ color: LinkText; text-decoration: underline; cursor: pointer }}
html {{ overflow: auto !important }}
body {{ overflow-y: visible !important; pointer-events: auto !important }}
html, body, [data-pick-shown] {{ opacity: 1 !important; visibility: visible !important }}
[data-pick-settled] {{ transform: none !important; translate: none !important; filter: none !important }}
[data-pick-holder] {{ clip-path: none !important }}
a::before, a::after, a:empty {{ pointer-events: none !important }}
[data-pick-box] {{ display: inline-block; max-width: 100%; background: #8882 }}
}}"""
# An element with this share of the page's links holds its content, whatever it is called.
CONTENT_SHARE = 0.4

_OVERLAY = re.compile(
    r"(?:^|\s)(?:cookies?|consent|gdpr|cmp|onetrust|cybotcookiebot|didomi|qc-cmp|sp_message|usercentrics|pre-?loader"
    r"|modal|popup|backdrop|(?:page|site)[-_]?(?:loader|overlay)|loading[-_](?:screen|overlay))(?:[-_\s]|dialog|$)",
    re.IGNORECASE,
)
_SHOWN_BY_SCRIPT = re.compile(r"reveal|fade-?(?:in|up)|animate|\bwow\b|\baos\b|lazy|elementor-invisible", re.I)
_SCRIPT_ATTRIBUTES = ("data-aos", "data-sal", "data-animate", "data-scroll")
_HIDDEN_ON_PURPOSE = re.compile(r"menu|dropdown|modal|tooltip|popover|drawer|slide(?!-?(?:in|up))|tab-?pane", re.I)
_TRANSPARENT = re.compile(r"(?<![\w-])opacity\s*:\s*0(?:\.0+1?)?\s*(?:;|$)")
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image", "data-bg-src")


def reveal(root: HtmlElement) -> None:
    _place_streamed(root)
    _load_lazy(root)
    holders = _holders(body_of(root))
    for element in list(body_of(root).iterdescendants()):
        if element in holders:
            element.set("data-pick-holder", "")
        elif _is_overlay(element):
            element.drop_tree()
    _show_content(root)
    for element in (root, body_of(root)):
        element.attrib.pop("hidden", None)
        if style := element.get("style"):
            element.set("style", re.sub(r"display\s*:\s*none|position\s*:\s*fixed", "", style))


def _place_streamed(root: HtmlElement) -> None:
    """React sends slow parts last and hidden, for a script to move to their slot."""
    slots = {slot.get("id", "")[2:]: slot for slot in root.iter("template") if slot.get("id", "")[:2] in ("B:", "P:")}
    for part in root.xpath("//div[@hidden][starts-with(@id, 'S:')]"):
        del part.attrib["hidden"]
        part.set("style", "display:contents")
        slot = slots.get(part.get("id")[2:])
        if slot is not None and part not in slot.iterancestors():
            slot.addprevious(part)


def _load_lazy(root: HtmlElement) -> None:
    # A picture that was not lazy keeps its choice of sizes, on which its size in the layout depends.
    eager = {
        image: {"src": image.get("src", ""), "srcset": srcset}
        for image in root.iter("img")
        if (srcset := image.get("srcset")) and not any(name in image.attrib for name in (*LAZY_SOURCES, "data-srcset"))
    }
    promote_images(root)
    for image, sources in eager.items():
        image.attrib.update(sources)
    for source in root.xpath("//source[@data-srcset]"):
        source.set("srcset", source.get("data-srcset"))
    for name in _LAZY_BACKGROUNDS:
        for element in root.xpath(f"//*[contains(@{name}, '/')]"):
            address = element.get(name).removeprefix("url(").removesuffix(")").strip("'\"")
            element.set("style", f'{element.get("style", "")};background-image:url("{address}")')
    for link in root.xpath("//link[@onload]"):
        # Two ways to load a sheet without holding up the page.
        if link.get("as") == "style":
            link.set("rel", "stylesheet")
        link.attrib.pop("media", None)


def _holders(body: HtmlElement) -> set[HtmlElement]:
    links: Counter[HtmlElement | None] = Counter()
    landmarks: set[HtmlElement | None] = set()
    for element in reversed(list(body.iter())):
        links[element] += element.tag == "a"
        links[element.getparent()] += links[element]
        if element.tag in ("main", "article") or element in landmarks:
            landmarks |= {element, element.getparent()}
    # A consent box has a link or two of its own.
    enough = max(links[body] * CONTENT_SHARE, 3)
    return {element for element in body.iter() if element in landmarks or links[element] >= enough}


def _is_overlay(element: HtmlElement) -> bool:
    if element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog") or element.get("aria-modal"):
        return True
    classes = set(element.get("class", "").split())
    covers = {"fixed", "inset-0"} <= classes and not any(name.startswith("-z-") for name in classes)
    return covers or (element.tag in ("div", "section", "aside") and bool(_OVERLAY.search(id_and_class(element))))


def _show_content(root: HtmlElement) -> None:
    """Whatever leads to a post is shown, and whatever an animation library waits to bring in."""
    pending = [body_of(root)]
    reachable = []
    while pending:
        reachable.append(element := pending.pop())
        pending += [child for child in element if "data-pick-holder" in child.attrib or not _stays_hidden(child)]
    leads_to_post: set[HtmlElement | None] = set()
    for element in reversed(reachable):
        waits = (
            _TRANSPARENT.search(element.get("style", ""))
            or _SHOWN_BY_SCRIPT.search(element.get("class", ""))
            or any(name in element.attrib for name in _SCRIPT_ATTRIBUTES)
        )
        if element.tag in ("article", "h1", "h2", "h3", "time", "li") or element in leads_to_post:
            leads_to_post |= {element, element.getparent()}
        if waits:
            element.set("data-pick-settled", "")
        if waits or (element in leads_to_post and element.tag not in ("time", "li")):
            element.set("data-pick-shown", "")


def _stays_hidden(element: HtmlElement) -> bool:
    marked = element.tag in ("nav", "svg") or element.get("aria-hidden") == "true"
    return marked or bool(_HIDDEN_ON_PURPOSE.search(id_and_class(element)))
