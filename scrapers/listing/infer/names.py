"""The names by which a selector can call an element, leaving out those that will not last."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from scrapers.markup.naming import words_in
from scrapers.markup.sections import HEADINGS

# Attributes that state a role. Unlike a generated class, they outlive a rebuild of the site.
_ROLE_ATTRIBUTES = ("itemprop", "role", "data-testid", "data-test", "data-component", "data-hook", "data-framer-name")
# More than this many are a utility framework's.
_MAX_CLASSES = 12

# A position breaks as soon as a badge or a banner is put before it.
POSITION_COST = 4.0
# Counting siblings takes time, and a place further down than this is no landmark.
_MAX_PLACE = 50

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,59}")
# CSS modules add a hash to a name that a person chose: Card_title__3xYz1, title_f1Hy, _title_1a2b3_12.
_HASHED = re.compile(
    r"([A-Za-z][\w-]*?[a-z]_{1,3}|[A-Za-z][\w-]*?[a-z]--?)(?=[\w-]{0,7}(?:[A-Z]|\d))(?![A-Z]?[a-z]+(?:[A-Z][a-z]+)*$)"
    r"(?=[\w-]*[A-Za-z])[A-Za-z0-9]{4,8}|(\w+)-sc-[\w-]+|(_[A-Za-z]{3,}_)[a-z0-9]{5}_\d+|([A-Za-z]+_[A-Za-z-]+__)[\w-]{5}"
)
_STYLED = re.compile(r"(?:^|[\s-])sc-")
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|jss|svelte|astro|emotion|framer|styled|ng|w-node|comp|makeStyles)-|\d{3}|[-_]\d+$|^[a-z]{1,2}\d"
    r"|\d[a-zA-Z]+\d|[a-z]\d+[a-zA-Z]|[A-Z]{2}[a-z]{0,2}[A-Z]|[a-z][A-Z]{2}|^[a-z]{1,2}[A-Z][a-z]{0,2}[A-Z]|[a-z]\d\d$"
)
# True of a card today, but not of the next one, nor of this one when it has moved down.
_PASSING = re.compile(
    r"^(?:category|tag|tags|author|format|status|topic|is|has|js|no|with)-|(?:^|[-_])(?:odd|even|first|last|active"
    r"|current|selected|sticky|new|unread|loaded|lazy\w*|visible|animated?|aos|wow|fade\w*|clearfix|cf|hover)(?:$|[-_])"
)
_UTILITY = re.compile(
    r"^(?:[mp][trblxyse]?|[wh]|min|max|gap|space|text|font|bg|border|rounded|shadow|flex|grid|items|justify|self|col"
    r"|d|leading|tracking|overflow|z|top|left|right|bottom|opacity|transition|duration|object|align|float|order|line"
    r"|inline|divide|ring|cursor|aspect|whitespace|break|position|fw|fs|lh|u|tw|uk|pull|color|width|height|small|large"
    r"|medium|span|b|not|dark|sm|md|lg|xl)(?:-|\d|$)|^(?:block|relative|absolute|group|hidden|truncate|uppercase|underline|row|container|grow)$"
)
_MEANINGFUL = re.compile(
    r"post|article|entry|card|item|teaser|story|news|blog|result|release|title|headline|date|time|publish|summary"
    r"|excerpt|desc|author|list|feed|main|content|thread|topic|next",
    re.IGNORECASE,
)
_TELLING_TAGS = frozenset({"article", "main", "time", *HEADINGS, "dt", "dd"})
_VAGUE_TAGS = frozenset({"a", "div", "span", "*"})

# A tag and its first lasting class, which the elements that one template wrote have in common.
Look = tuple[object, tuple[str, ...]]


def tag_of(element: HtmlElement) -> str:
    tag = str(element.tag)
    return tag if _IDENTIFIER.fullmatch(tag) else "*"


def names_of(element: HtmlElement) -> tuple[str, ...]:
    """Simple selectors that match the element, the bare tag first."""
    tag = tag_of(element)
    names = [tag, *(tag + name for name in lasting_classes(element.get("class", "")))]
    if len(element.attrib) > ("class" in element.attrib):
        names += (f'{tag}[{key}="{value}"]' for key in _ROLE_ATTRIBUTES if _lasts(value := element.get(key, "")))
        if _lasts(identifier := element.get("id", "")):
            names.append(f"#{identifier}")
    return tuple(names)


def look_of(element: HtmlElement) -> Look:
    return element.tag, lasting_classes(element.get("class", ""))[:1]


def place_of(element: HtmlElement) -> int:
    return 1 + len(list(islice(element.itersiblings(tag_of(element), preceding=True), _MAX_PLACE)))


def numbered(element: HtmlElement) -> str:
    """The tag, with its place among its siblings where it has any of the same."""
    tag, place = tag_of(element), place_of(element)
    is_alone = place == 1 and next(element.itersiblings(tag), None) is None
    return tag if is_alone or tag == "*" or place > _MAX_PLACE else f"{tag}:nth-of-type({place})"


def shared_names(elements: Iterable[HtmlElement]) -> set[str]:
    return set.intersection(*(set(names_of(element)) for element in elements))


@lru_cache(maxsize=4096)
def lasting_classes(classes: str) -> tuple[str, ...]:
    """A selector for each class that a person chose."""
    selectors = []
    # styled-components pairs each of its own classes with a few random letters.
    is_styled = bool(_STYLED.search(classes))
    for name in classes.split():
        if is_styled and name.isalpha() and 4 < len(name) < 8:
            continue
        hashed = _HASHED.fullmatch(name) if name.isascii() and len(name) < 80 else None
        if hashed and len(stem := hashed[hashed.lastindex or 0]) > 4 and not _GENERATED.search(stem):
            selectors.append(f'[class*="{stem}"]')
        elif _lasts(name):
            selectors.append(f".{name}")
    return tuple(selectors[:_MAX_CLASSES])


@lru_cache(maxsize=4096)
def name_cost(name: str) -> float:
    """Lower for a name that says what the element is, and so is likelier to last and to be understood."""
    if ":nth" in name:
        return POSITION_COST
    qualifier = re.sub(r"^[\w*-]*[.#]?", "", name)
    if not qualifier:
        return 1.1 if name in _TELLING_TAGS else 2.2 if name in _VAGUE_TAGS else 1.6
    if _UTILITY.match(qualifier):
        return 2.5
    return (1.0 if _MEANINGFUL.search(qualifier) else 1.4) + len(qualifier) / 200


def words_of(element: HtmlElement) -> frozenset[str]:
    """The words in an element's class, id and role."""
    get = element.get
    return _words(
        f"{get('class', '')} {get('id', '')} {get('role', '')} {get('itemprop', '')} {get('data-testid', '')}"
    )


@lru_cache(maxsize=4096)
def _words(names: str) -> frozenset[str]:
    telling = (name for name in names.split() if not name.startswith(("category-", "tag-")) and "[" not in name)
    return frozenset(word for name in telling for word in words_in(name))


def _lasts(name: str) -> bool:
    return bool(name and _IDENTIFIER.fullmatch(name) and not _GENERATED.search(name) and not _PASSING.search(name))
