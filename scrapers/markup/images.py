"""Finding the real picture behind lazy loading, `srcset` and `<picture>`."""

import re

from lxml.html import HtmlElement

LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-original-src")
SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
# Twice the reading column, for sharp screens.
IDEAL_WIDTH = 1400
# An address may hold commas, but neither begins nor ends with one. Possessive, so that no input makes it backtrack.
SRCSET_CANDIDATE = re.compile(r"([^\s,]++(?:,++[^\s,]++)*+)(?:\s++(\d++(?:\.\d++)?)([wx]))?")
_PLACEHOLDER = re.compile(r"^data:|^about:|^$|(?:placeholder|blank|spacer|transparent|lazy|loading|1x1)[^/]*$", re.I)


def image_source(image: HtmlElement) -> str:
    """The address, perhaps relative, that a browser would end up showing for this <img>."""
    sources = [source for picture in image.iterancestors("picture") for source in picture.iter("source")]
    src = image.get("src", "").strip()
    lazy = next((value for name in LAZY_SOURCES if (value := image.get(name, "").strip())), "")
    for element in [image] if lazy or not _PLACEHOLDER.search(src) else [image, *sources]:
        for name in SOURCE_SETS:
            if best := _best_candidate(element.get(name, "")):
                return best
    return lazy or src


def promote_images(root: HtmlElement) -> None:
    """Give each <img> its real `src`, and drop tracking pixels."""
    for fallback in list(root.iter("noscript")):
        _unwrap_fallback(fallback)
    for image in list(root.iter("img")):
        source = image_source(image)
        tiny = image.get("width") in ("0", "1") and image.get("height") in ("0", "1", None)
        if not source or (tiny and source == image.get("src", "").strip()):
            image.drop_tree()
            continue
        for name in (*LAZY_SOURCES, *SOURCE_SETS, *(("width", "height") if tiny else ())):
            image.attrib.pop(name, None)
        image.set("src", source)


def _unwrap_fallback(fallback: HtmlElement) -> None:
    """A <noscript> picture takes the place of the scripted one beside it."""
    real = fallback.find(".//img")
    if real is None:
        return
    for twin in (fallback.getprevious(), fallback.getnext()):
        if twin is not None and twin.tag == "img" and _stands_in_for(twin, real):
            twin.drop_tree()
            break
    fallback.drop_tag()


def _stands_in_for(image: HtmlElement, real: HtmlElement) -> bool:
    src = image.get("src", "").strip()
    scripted = any(name in image.attrib for name in LAZY_SOURCES) or "lazy" in image.get("class", "")
    return scripted or src == real.get("src") or bool(_PLACEHOLDER.search(src))


def _best_candidate(srcset: str) -> str:
    if not srcset or srcset.lstrip().startswith("data:"):
        return ""
    widths = {
        url: float(size or 1) * (1 if unit == "w" else IDEAL_WIDTH / 2)
        for url, size, unit in SRCSET_CANDIDATE.findall(srcset)
    }
    return min(widths, key=lambda url: abs(widths[url] - IDEAL_WIDTH), default="")
