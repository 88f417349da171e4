"""Headings, and what stands under them."""

from collections.abc import Iterator
from itertools import takewhile

from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# These open a section whose other parts follow as their siblings.
OPENERS = (*HEADINGS, "dt")


def section_of(opener: HtmlElement, following: HtmlElement | None = None) -> Iterator[HtmlElement]:
    """The siblings that belong to a heading or a term: those before the next of its rank, and before `following`."""
    peers = OPENERS[: OPENERS.index(str(opener.tag)) + 1] if opener.tag in HEADINGS else (opener.tag,)
    ends = set() if following is None else {following, *following.iterancestors()}
    return takewhile(lambda sibling: sibling not in ends and sibling.tag not in peers, opener.itersiblings())
