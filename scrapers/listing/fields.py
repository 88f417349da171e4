"""Reading cards out of markup, with a default for each selector that a rule leaves empty."""

import re
from collections.abc import Iterator
from html import escape
from itertools import chain, islice, takewhile
from time import monotonic

from lxml import etree
from lxml.html import HtmlElement

from scrapers.listing.card import Card
from scrapers.listing.document import Document, text_of
from scrapers.listing.rules import Rule
from scrapers.markup.date_shapes import find_date
from scrapers.markup.images import image_source
from scrapers.markup.sections import HEADINGS, OPENERS, section_of
from scrapers.markup.selectors import SelectorError, attribute_of, select_values
from scrapers.markup.text import one_line

# For all the cards of one rule. The largest lists take a second or two.
MAX_SECONDS = 30
# Longer text is a sentence that happens to name a day.
MAX_BYLINE_LENGTH = 80
# A shorter paragraph is a label or a byline.
MIN_SUMMARY_LENGTH = 40


_BACKGROUND = re.compile(r"""url\(\s*["']?([^"')]+)""")
_GOES_TO = re.compile(r"""(?:location(?:\.href)?\s*=|window\.open\()\s*["']([^"']+)["']\s*(?:[;,)]|$)""")
# A heading's link to itself. "C#" keeps its sign.
_PERMALINK_SIGN = re.compile(r"^[#¶🔗] |^[¶🔗\u200b]| ?(?:[¶§🔗\u200b]|(?<!\b[CF])#)$")

Value = HtmlElement | str


def read_markup_cards(document: Document, rule: Rule, elements: list[HtmlElement]) -> list[Card]:
    deadline = monotonic() + MAX_SECONDS
    cards = []
    for element, following in zip(elements, [*elements[1:], None], strict=False):
        if monotonic() > deadline:
            raise SelectorError("These rules take too long on this page. Use simpler selectors.")
        cards.append(_CardReader(document, rule, element, following).card())
    return cards


def link_of(value: Value) -> str:
    """Where a click on this would lead: to its own link, one inside it or one around it."""
    if isinstance(value, str):
        return value.strip()
    links = chain([value], value.iter("a"), value.iterancestors("a"))
    return next(filter(None, map(href_of, links)), "")


def href_of(element: HtmlElement) -> str:
    """The address that the element itself opens, as a link or through a script."""
    href = element.get("href", "").strip()
    if href not in ("", "#") and not href.startswith("javascript:"):
        return href
    scripted = _GOES_TO.search(element.get("onclick") or href)
    return scripted[1] if scripted else (element.get("data-href") or element.get("data-url") or "").strip()


def title_of(value: Value) -> str:
    if isinstance(value, str):
        return one_line(value)
    text = _PERMALINK_SIGN.sub("", text_of(value))
    return text or one_line(value.get("title") or value.get("aria-label") or value.get("alt") or "")


def date_of(value: Value) -> str:
    if isinstance(value, str):
        return value
    stamp = value.get("datetime") or value.get("content") or ""
    return stamp if stamp.isdecimal() or find_date(stamp) else text_of(value, gap=" ")


class _CardReader:
    def __init__(self, document: Document, rule: Rule, element: HtmlElement, following: HtmlElement | None) -> None:
        self.document = document
        self.rule = rule
        self.element = element
        self.following = following
        self.section = list(section_of(element, following)) if element.tag in OPENERS else []

    def card(self) -> Card:
        rule = self.rule
        titles = self._values(rule.title_selector) if rule.title_selector else self._default_titles()
        title, holder = next(((text, value) for value in titles if (text := title_of(value))), ("", ""))
        return Card(
            url=self._url(holder),
            title=title,
            date=self._with_year(self._date(title)),
            summary=self._summary(title),
            image=self._image(),
            author=next(filter(None, map(title_of, self._values(rule.author_selector))), ""),
        )

    def _values(self, selector: str) -> list[Value]:
        """What the selector finds, short of the next card: a missing field is not borrowed from it."""
        values = select_values(self.element, selector) if selector else []
        if self.following is None or not ("~" in selector or "following" in selector or selector.startswith("+")):
            return values
        positions = self.document.positions
        end = positions[self.following]
        return list(takewhile(lambda value: isinstance(value, str) or positions[value] < end, values))

    def _within(self, *tags: str) -> Iterator[HtmlElement]:
        return chain.from_iterable(part.iter(*tags) for part in (self.element, *self.section))

    def _default_titles(self) -> Iterator[HtmlElement]:
        yield from self.element.iter(*HEADINGS)
        yield from (part for part in self.element.iter() if "title" in part.get("class", "").lower())
        yield from sorted(self.element.iter("a"), key=lambda link: -len(text_of(link)))
        yield self.element

    def _url(self, title: Value) -> str:
        if selector := self.rule.url_selector:
            values = self._values(selector)
            if attribute_of(selector) in ("id", "name"):
                return f"#{values[0]}" if values else ""
            return next(filter(None, map(link_of, values)), "")
        if isinstance(title, str):
            title = next(self._default_titles())
        if link := link_of(title):
            return link
        anchor = title.get("id") or self.element.get("id")
        return link_of(self.element) or (f"#{anchor}" if anchor else "")

    def _date(self, title: str) -> str:
        if self.rule.date_selector:
            texts = [date_of(value) for value in self._values(self.rule.date_selector)]
            return next(filter(find_date, texts), texts[0] if texts else "") if len(texts) != 1 else texts[0]
        for stamp in self._within("time"):
            return date_of(stamp)
        lines = (line.strip() for part in (self.element, *self.section[:1]) for line in part.itertext())
        bylines = (line for line in lines if 0 < len(line) <= MAX_BYLINE_LENGTH and line not in title)
        return next((line for line in bylines if (date := find_date(line)) and (date.is_complete or date.ago)), "")

    def _with_year(self, text: str) -> str:
        date = find_date(text)
        if date and date.day and not date.year and (year := self.document.year_above(self.element)):
            return f"{year}-{date.month:02}-{date.day:02}"
        return text

    def _summary(self, title: str) -> str:
        if self.rule.summary_selector:
            return "".join(map(_as_html, _outermost(self._values(self.rule.summary_selector))))
        if self.section:
            return "".join(_as_html(part) + escape(part.tail or "") for part in self.section)
        for paragraph in self.element.iter("p"):
            text = text_of(paragraph)
            if len(text) >= MIN_SUMMARY_LENGTH and not (title and text.startswith(title)):
                return _as_html(paragraph)
        return ""

    def _image(self) -> str:
        selector = self.rule.image_selector
        values = self._values(selector) if selector else islice(self._within("img"), 3)
        return next((url for url in map(image_of, values) if url and not url.startswith("data:")), "")


def _outermost(values: list[Value]) -> list[Value]:
    found = set(values)
    return [value for value in values if isinstance(value, str) or found.isdisjoint(value.iterancestors())]


def _as_html(value: Value) -> str:
    if isinstance(value, str) or not len(value):
        text = one_line(value if isinstance(value, str) else value.text or "")
        if isinstance(value, str) or value.tag not in ("img", "pre", "script", "style", *HEADINGS):
            return f"<p>{escape(text, quote=False)}</p>" if text else ""
    return etree.tostring(value, encoding="unicode", method="html", with_tail=False)


def image_of(value: Value) -> str:
    if isinstance(value, str):
        style = value
    elif (image := next(value.iter("img"), None)) is not None:
        return image_source(image)
    else:
        style = value.get("style", "")
    background = _BACKGROUND.search(style)
    return background[1] if background else value.strip() if isinstance(value, str) else ""
