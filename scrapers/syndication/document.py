"""What reading a feed gives, whatever its format."""

from dataclasses import dataclass

from scrapers.errors import ScrapeError
from scrapers.items import MAX_ITEMS, Item


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    title: str = ""
    site_url: str = ""
    icon_url: str = ""
    language: str = ""
    # How long the publisher asks readers to wait between polls, or 0.
    ttl_seconds: int = 0
    items: tuple[Item, ...] = ()
    # The fingerprints of the items that the caller already knew, and that `items` therefore leaves out.
    unchanged: frozenset[int] = frozenset()


class NotAFeed(ScrapeError):
    def __init__(self, cause: str = "This is not an RSS, Atom or JSON feed.") -> None:
        super().__init__(f"{cause} Check the address, or add the site's own address instead.")


class TooManyItems(ScrapeError):
    def __init__(self) -> None:
        super().__init__(f"The feed has more than {MAX_ITEMS:,} items. Ask its publisher for a shorter one.")
