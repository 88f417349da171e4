"""A site's CSS, made to load nothing but through our proxy, and to hide nothing that a script would have shown."""

import re
from collections.abc import Callable
from typing import Any

import tinycss2
from tinycss2.ast import LiteralToken
from tinycss2.serializer import serialize_string_value

from scrapers.markup.links import absolute_url

AssetUrl = Callable[[str], str]

# Larger than the whole of any CSS framework, and rewritten in a few seconds.
MAX_STYLESHEET_LENGTH = 3_000_000
# Stands for `href` on a link that no longer has one.
LINK_MARK = "data-pick-link"

_INLINE_ASSET = re.compile(r"data:(?:image/|font/|application/(?:x-)?(?:font|octet-stream))", re.IGNORECASE)
# In these a plain string is an address.
_TAKES_ADDRESS = {"url", "src", "image", "image-set", "-webkit-image-set"}
_WHOLE_SCREEN = (
    re.compile(r";position:fixed"),
    re.compile(r";(?:inset:0(?:px)?[;!]|(?:min-)?width:100(?:%|vw)|left:0(?=.*;right:0)|right:0(?=.*;left:0))"),
    re.compile(r";(?:inset:0(?:px)?[;!]|(?:min-)?height:100(?:%|d?vh)|top:0(?=.*;bottom:0)|bottom:0(?=.*;top:0))"),
)
_LIES_BEHIND = re.compile(r";(?:z-index:(?:-|0[;!])|pointer-events:none)")
# Clipped rather than hidden, because no descendant can undo that, and it takes no clicks.
_CLIPPED = ";clip-path:inset(100%)"
_ROOT_SELECTOR = {"html", "body", ","}
_NOT_DISPLAYED = re.compile(r"(?<![\w-])display\s*:\s*none\s*(?:!\s*important)?", re.IGNORECASE)


def inert_stylesheet(css: str, base: str, asset_url: AssetUrl) -> str:
    """Safe both as a file and inside <style>. A sheet past the limit of size or nesting comes back empty."""
    if len(css) > MAX_STYLESHEET_LENGTH:
        return ""
    try:
        tokens = tinycss2.parse_component_value_list(css, skip_comments=True)
        written = tinycss2.serialize(_rewritten(tokens, lambda link: proxied(link, base, asset_url)))
    except RecursionError, ValueError:
        return ""
    # Inside <svg>, a browser reads the text of <style> as markup.
    return re.sub(r"&(?=[#a-zA-Z])", r"\\26 ", re.sub(r"<(?![ =])", r"\\3c ", written))


def inert_declarations(style: str, base: str, asset_url: AssetUrl) -> str:
    """The same for the value of a `style` attribute."""
    return _uncovered(inert_stylesheet(style, base, asset_url) if "(" in style else style)


def proxied(link: str, base: str, asset_url: AssetUrl) -> str:
    """Where the copy gets this picture, font or sheet from, or "" where it may not."""
    link = link.strip()
    if link.startswith("#") or _INLINE_ASSET.match(link):
        return link
    address, mark, fragment = absolute_url(base, link).partition("#")
    return asset_url(address) + mark + fragment if address else ""


def _rewritten(tokens: list[Any], locate: AssetUrl, strings_are_addresses: bool = False) -> list[Any]:
    done: list[Any] = []
    statement, keyword = 0, ""
    for token in tokens:
        match token.type:
            case "at-keyword":
                keyword = token.lower_value
            case "error":
                token = _verbatim(" ")
            # A namespace is a name in the form of an address, and is never fetched.
            case "url" if keyword != "namespace":
                token = _verbatim(f" url({_quoted(locate(token.value))})")
            case "string" if strings_are_addresses or keyword == "import":
                token = _verbatim(_quoted(locate(token.value)))
            case "function" if keyword != "namespace":
                token.arguments = _rewritten(token.arguments, locate, token.lower_name in _TAKES_ADDRESS)
            case "() block" | "[] block":
                is_link = token.type == "[] block" and [_name(part) for part in token.content] == ["href"]
                token.content = [_verbatim(LINK_MARK)] if is_link else _rewritten(token.content, locate)
            case "{} block":
                inside = tinycss2.serialize(_rewritten(token.content, locate))
                if {_name(part) for part in done[statement:] if part.type != "whitespace"} <= _ROOT_SELECTOR:
                    inside = _NOT_DISPLAYED.sub("", inside)
                token.content = [_verbatim(_uncovered(inside))]
            case "ident" if token.lower_value in ("link", "any-link") and done and done[-1] == ":":
                done.pop()
                token = _verbatim(f"[{LINK_MARK}]")
            # In "(600px<width)" the sign must not be taken for the start of a tag, and escaped.
            case "ident" | "dimension" | "number" if done and done[-1] == "<":
                done.append(_verbatim(" "))
        done.append(token)
        if token == ";" or token.type == "{} block":
            statement, keyword = len(done), ""
    return done


def _name(token: Any) -> str:
    return str(token.value).lower() if token.type in ("ident", "literal") else ""


def _verbatim(text: str) -> Any:
    return LiteralToken(0, 0, text)


def _quoted(address: str) -> str:
    return f'"{serialize_string_value(address or "about:invalid")}"'


def _uncovered(declarations: str) -> str:
    """What is fixed over the whole screen waits for a script to take it away."""
    if "fixed" not in declarations or "{" in declarations:
        return declarations
    plain = f";{''.join(declarations[:2000].lower().split())};"
    covers = all(sign.search(plain) for sign in _WHOLE_SCREEN) and not _LIES_BEHIND.search(plain)
    return declarations + _CLIPPED if covers else declarations
