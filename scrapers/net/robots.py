"""What a site's robots.txt lets SlashFeed scrape (RFC 9309)."""

from protego import Protego

from scrapers.errors import ScrapeError
from scrapers.net.errors import StatusError
from scrapers.net.profile import PRODUCT
from scrapers.page import Fetch

# The least that the standard asks a crawler to read.
MAX_CHARACTERS = 500 * 1024


class RobotsRefusal(ScrapeError):
    pass


def read_robots(origin: str, fetch: Fetch) -> str:
    """The file's text. A missing one allows everything; one that the server fails to give allows nothing yet."""
    try:
        return fetch(f"{origin}/robots.txt").text[:MAX_CHARACTERS].replace("\0", "")
    except StatusError as error:
        if error.status >= 500 or error.status == 429:
            raise
        return ""


def check_robots(robots: str, url: str) -> None:
    if robots and not Protego.parse(robots).can_fetch(url, PRODUCT):
        raise RobotsRefusal(
            "The site's robots.txt asks programs not to read this page. "
            "If you have permission, turn on “Ignore robots.txt” for this feed."
        )
