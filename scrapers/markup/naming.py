"""The names that a site's programmers have given to things."""

import re

from lxml.html import HtmlElement

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_in(name: str) -> list[str]:
    """In lower case, whether they are joined as in "postTitle", "post-title" or "POST_TITLE"."""
    return [word.lower() for word in _WORD.findall(name)]


def id_and_class(element: HtmlElement) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"
