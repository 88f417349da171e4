"""What every source boils down to: a feed's items, a listing's cards, an article."""

from dataclasses import dataclass
from datetime import datetime

# Far above any real feed (the longest podcasts have about 5,000 episodes), yet stored in seconds.
MAX_ITEMS = 20_000


@dataclass(frozen=True, slots=True)
class Enclosure:
    url: str
    mime_type: str = ""
    size: int = 0
    seconds: int = 0


@dataclass(frozen=True, slots=True)
class Item:
    """URLs are absolute http(s) or empty, `content` is sanitised HTML, and all other strings are plain text."""

    url: str = ""
    title: str = ""
    guid: str = ""
    content: str = ""
    author: str = ""
    image_url: str = ""
    published: datetime | None = None
    # "3 days ago" reads differently at each poll, so only the first reading counts.
    date_is_relative: bool = False
    enclosures: tuple[Enclosure, ...] = ()
    # Of the item as the source wrote it. Equal fingerprints mean that nothing in it changed.
    fingerprint: int = 0
