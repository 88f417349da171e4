"""Stored HTML as the reader shows it: the browser asks no other site for anything until the user clicks."""

import re
import unicodedata
from collections.abc import Callable
from urllib.parse import urlsplit

from django.utils.translation import gettext as _
from lxml.html import HtmlElement
from lxml.html import builder as tags

from scrapers.markup.sections import HEADINGS
from scrapers.markup.tree import body_of, inner_html, parse_html

WORDS_A_MINUTE = 230
# Chinese and Japanese have no spaces, and are read at about two characters to a word.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_CHARACTERS_A_WORD = 2
# Enough to outvote a name or a quotation at the start.
_DIRECTION_SAMPLE = 600
# These refuse to play without a referrer. They get our origin, and never the address of the page.
_PLAYERS_THAT_NEED_AN_ORIGIN = ("youtube-nocookie.com",)
_BLOCKS = ("p", *HEADINGS, "figcaption")


def for_display(html: str, proxied: Callable[[str], str]) -> str:
    """`html` is sanitised."""
    body = body_of(parse_html("<body>" + html))
    for element in list(body.iter("img", "video", "a", "iframe", "table", "pre")):
        match element.tag:
            case "img":
                _relay(element, "src", proxied)
                element.attrib.update({"loading": "lazy", "decoding": "async", "alt": element.get("alt", "")})
            case "video":
                _relay(element, "poster", proxied)
            case "a" if not element.get("href", "#").startswith("#"):
                element.attrib.update({"target": "_blank", "rel": "noopener noreferrer"})
            case "iframe":
                _hold_back(element)
            case "table" | "pre":
                # They scroll sideways, which a keyboard can do only to what has the focus.
                element.set("tabindex", "0")
    whole = direction_of(body.text_content())
    for block in body.iter(*_BLOCKS):
        if "dir" not in block.attrib and (own := direction_of(block.text_content(), tie=whole)) != whole:
            block.set("dir", own)
    return inner_html(body)


def direction_of(text: str, tie: str = "ltr") -> str:
    """That of most letters. A browser goes by the first, and so turns an Arabic sentence that opens with "iPhone"."""
    sample = text[:_DIRECTION_SAMPLE]
    if sample.isascii() and tie == "ltr":
        return tie
    kinds = list(map(unicodedata.bidirectional, sample))
    lead = kinds.count("R") + kinds.count("AL") - kinds.count("L")
    return "rtl" if lead > 0 else "ltr" if lead < 0 else tie


def reading_minutes(text: str) -> int:
    """0 for what takes under half a minute."""
    spaced, characters = _UNSPACED.subn(" ", text)
    return round((len(spaced.split()) + characters / _CHARACTERS_A_WORD) / WORDS_A_MINUTE)


def _relay(element: HtmlElement, attribute: str, proxied: Callable[[str], str]) -> None:
    if (url := element.get(attribute)) and not url.startswith("data:"):
        element.set(attribute, proxied(url))


def _hold_back(frame: HtmlElement) -> None:
    """The player waits in a <template>, where it loads nothing, for a click on the button beside it."""
    if not (url := frame.get("src")):
        frame.drop_tree()
        return
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    player = tags.IFRAME(dict(frame.attrib), title=frame.get("title") or host)
    if host in _PLAYERS_THAT_NEED_AN_ORIGIN:
        player.set("referrerpolicy", "strict-origin")
    button = tags.BUTTON(tags.B(frame.get("title") or _("Load the player")), tags.SMALL(host), type="button")
    frame.clear(keep_tail=True)
    frame.tag = "span"
    frame.set("class", "embed")
    frame.extend([button, tags.E("template", player)])
