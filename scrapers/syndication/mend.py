"""Repairing the slips that most often keep a document from being XML."""

import re
from html import escape

from scrapers.markup.text import unescape_entities, without_controls

_FAULT = re.compile(
    r"(?P<cdata><!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,31};)?|<(?![^\W\d]|/[^\W\d]|!--|\?)|\]\]>",
    re.DOTALL,
)


def mended(xml: str) -> str:
    """Without control characters, HTML's entities, a bare `&` or a bare `<`. An unknown entity stays as text."""
    return without_controls(_FAULT.sub(lambda fault: fault["cdata"] or escape(unescape_entities(fault[0])), xml))
