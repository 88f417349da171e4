"""What goes into an extraction, and what comes out."""

from dataclasses import dataclass
from datetime import datetime

from scrapers.errors import ScrapeError


@dataclass(frozen=True, slots=True)
class Hints:
    """What the entry and its feed know that the page alone does not tell."""

    title: str = ""
    # The feed's own text, as sanitised HTML.
    teaser: str = ""
    body_selector: str = ""
    remove_selectors: tuple[str, ...] = ()
    furniture: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Article:
    """URLs are absolute http(s) or empty, `content` is sanitised HTML, and all other strings are plain text."""

    url: str
    title: str
    content: str
    author: str = ""
    published: datetime | None = None
    image_url: str = ""
    canonical_url: str = ""
    # Fingerprints of the text blocks that could turn out to be furniture.
    blocks: frozenset[int] = frozenset()


class NoArticle(ScrapeError):
    """The page gave nothing better than the feed's own text. The message says why."""


class NeedsRendering(NoArticle):
    """The page has next to no text until its scripts have run, so a browser might help."""
