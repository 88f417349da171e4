"""A value in data as the text, or the HTML, of a card."""

import re
from typing import Any

from scrapers.markup.sanitize import sanitize
from scrapers.markup.text import one_line, plain_text, text_to_html, unescape_entities, without_controls

# Data does not say whether a string is HTML. "Why <div> is overused" is not, so a tag must close or be empty.
_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<(?:br|hr|p) ?/?>|<img\s", re.IGNORECASE)


def scalar(value: Any) -> str:
    """A string or a number as text; of a list, its first member. Anything else is empty."""
    while isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, str):
        return without_controls(value).strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else ""


def as_text(value: Any) -> str:
    text = scalar(value)
    return plain_text(sanitize(text, "")) if _MARKUP.search(text) else one_line(unescape_entities(text))


def as_html(value: Any) -> str:
    text = scalar(value)
    return text if _MARKUP.search(text) else text_to_html(unescape_entities(text))
