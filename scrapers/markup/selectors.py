"""The selectors that people type: CSS, perhaps ending in `@attribute`, or XPath after `xpath:`.

CSS may match the element it starts from. It may also begin with `>`, `+` or `~`, to reach that element's children or
later siblings, and `@attribute` alone reads the element's own.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic
from typing import Any

import cssselect
from cssselect.xpath import XPathExpr
from lxml import etree
from lxml.html import Element, HtmlElement

from scrapers.errors import ScrapeError

XPATH_PREFIX = "xpath:"
# Several times the longest path that a browser's "Copy selector" writes.
MAX_SELECTOR_LENGTH = 1000
# For one use of one selector. An ordinary one takes milliseconds on the largest page.
MAX_SECONDS = 3.0

_ATTRIBUTE = re.compile(r"(?<!\\)@([A-Za-z_][\w:.-]*)$")
_LITERAL = r""""[^"]*"|'[^']*'"""
_WIDE_STEP = r"(?:ancestor|descendant|following|preceding)[a-z-]*\s*::\s*(?:\*|[\w.:-]+(?:\s*\(\s*\))?)"
_TOKEN = re.compile(rf"{_LITERAL}|(?P<step>{_WIDE_STEP})(?P<nth>\s*\[\s*\d+\s*\])?|//|.", re.DOTALL)
_REACHES_OUT = re.compile(r"/|::|\.\.")
_CHECKPOINT = "[position() > 1 or in-time($deadline, true())]"


class SelectorError(ScrapeError):
    """A selector cannot be read, or takes too long."""


def check_selector(selector: str) -> None:
    """Raise SelectorError unless the selector can be used."""
    select_values(Element("div"), selector)


def select(element: HtmlElement, selector: str) -> list[HtmlElement]:
    """The elements that match, in document order. An attribute or a text stands for the element that holds it."""
    found = _evaluate(element, selector)
    holders = (_holder(node) for node in found) if isinstance(found, list) else ()
    return list(dict.fromkeys(holder for holder in holders if holder is not None))


def select_values(element: HtmlElement, selector: str) -> list[HtmlElement | str]:
    """The elements that match, or strings where the selector names an attribute or a text."""
    found = _evaluate(element, selector)
    if attribute := _compile(selector, element.tag == "html").attribute:
        return [value for node in found if (value := node.get(attribute)) is not None]
    nodes = found if isinstance(found, list) else [found]
    return [node for node in nodes if isinstance(node, HtmlElement | str)]


def attribute_of(selector: str) -> str:
    """The name of the attribute with which the selector ends, if it does."""
    found = _ATTRIBUTE.search(selector.strip())
    return found[1].lower() if found else ""


@dataclass(frozen=True)
class _Compiled:
    find: etree.XPath
    attribute: str


class _Translator(cssselect.HTMLTranslator):
    def xpath_descendant_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        # The stock form gathers every element on the way, and libxml2 merges such sets in quadratic time.
        return left.join("/descendant::", right)

    def xpath_direct_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        # The stock form visits all later siblings.
        return left.join("/following-sibling::*[1]/self::", right)


class _PageTranslator(_Translator):
    """Looks up from each match, so that nothing is merged. Right only from the root, above which nothing can match."""

    def xpath_descendant_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        if left.path:
            return super().xpath_descendant_combinator(left, right)
        return right.add_condition(f"ancestor::{left}")

    def xpath_child_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return super().xpath_child_combinator(left, right) if left.path else right.add_condition(f"parent::{left}")


def _evaluate(element: HtmlElement, selector: str) -> Any:
    find = _compile(selector, element.tag == "html").find
    try:
        return find(element, deadline=monotonic() + MAX_SECONDS)
    except etree.XPathError as error:
        raise SelectorError(f"“{selector}” is not valid XPath: {str(error).lower()}.") from None
    except TimeoutError:
        raise SelectorError(f"“{selector}” takes too long on this page. Use a simpler selector.") from None


def _holder(node: object) -> HtmlElement | None:
    if isinstance(node, etree._ElementUnicodeResult) and (parent := node.getparent()) is not None:
        node = parent.getparent() if node.is_tail else parent
    return node if isinstance(node, HtmlElement) else None


@lru_cache(maxsize=2048)
def _compile(selector: str, from_root: bool) -> _Compiled:
    if len(selector) > MAX_SELECTOR_LENGTH:
        raise SelectorError(f"A selector may have {MAX_SELECTOR_LENGTH} characters at most. Shorten this one.")
    text = selector.strip()
    if not text:
        raise SelectorError("The selector is empty. Write one such as “article” or “h2 a”.")
    is_xpath = text.startswith(XPATH_PREFIX)
    try:
        path = (
            text.removeprefix(XPATH_PREFIX) if is_xpath else _css_as_xpath(_ATTRIBUTE.sub("", text).strip(), from_root)
        )
        # As written first, so that brackets which do not pair are reported as such.
        etree.XPath(path)
        find = etree.XPath(_with_deadline(path), regexp=False, extensions={(None, "in-time"): _in_time})
    except cssselect.SelectorError as error:
        advice = " To use XPath, put “xpath:” before it." if text.startswith(("/", "./", "(")) else ""
        raise SelectorError(f"“{text}” is not a valid CSS selector: {error}.{advice}") from None
    except etree.XPathError, ValueError, RecursionError:
        kind = "XPath" if is_xpath else "CSS"
        raise SelectorError(f"“{text}” is not valid {kind}. Check its brackets and quotes.") from None
    return _Compiled(find, "" if is_xpath else attribute_of(text))


def _css_as_xpath(css: str, from_root: bool) -> str:
    paths = []
    for parsed in cssselect.parse(f":scope {css}" if css[:1] in ("", ">", "+", "~") else css):
        if parsed.pseudo_element:
            raise cssselect.ExpressionError("pseudo-elements cannot be read; for an attribute, end with @name")
        is_scoped = parsed.canonical().startswith(":scope")
        translator = _PageTranslator() if from_root and not is_scoped else _Translator()
        paths.append(translator.selector_to_xpath(parsed, prefix="self::" if is_scoped else "descendant-or-self::"))
    return " | ".join(paths)


def _with_deadline(path: str) -> str:
    """The same XPath, looking at the clock wherever its work can multiply. libxml2 cannot be stopped from outside."""
    open_parts = [""]
    for token in _TOKEN.finditer(path):
        if token[0] == "[":
            open_parts.append("")
        elif token[0] == "]":
            test = open_parts.pop()
            open_parts[-1] += f"[in-time($deadline, {test})]" if _REACHES_OUT.search(test) else f"[{test}]"
        elif token[0] == "//":
            open_parts[-1] += f"/descendant-or-self::node(){_CHECKPOINT}/"
        else:
            # libxml2 ends a step early at a plain position, but only where that is its last predicate.
            multiplies = token["step"] and not token["nth"] and token.start() > 0
            open_parts[-1] += token[0] + (_CHECKPOINT if multiplies else "")
    return open_parts[0]


def _in_time(_context: object, deadline: float, test: object) -> float | bool:
    if monotonic() > deadline:
        raise TimeoutError
    return test if isinstance(test, float) else bool(test)
