"""Reading a listing's older pages, once, when it is first followed."""

from scrapers.errors import ScrapeError
from scrapers.items import MAX_ITEMS, Item
from scrapers.listing.apply import Listing, apply_rules
from scrapers.listing.rules import Rules
from scrapers.markup.links import url_key
from scrapers.page import Fetch

# Beyond the first. At the usual ten posts a page that is a year of a weekly blog, for a handful of requests.
MAX_OLDER_PAGES = 5


def older_items(listing: Listing, rules: Rules, fetch: Fetch) -> list[Item]:
    """The posts of the following pages that `listing` does not have. One that fails or adds nothing is the last."""
    seen = set(map(_identity, listing.items))
    visited: set[str] = set()
    older: list[Item] = []
    while listing.next_url and url_key(listing.next_url) not in visited and len(visited) < MAX_OLDER_PAGES:
        visited.add(url_key(listing.next_url))
        try:
            listing = apply_rules(fetch(listing.next_url), rules)
        except ScrapeError:
            break
        fresh = [item for item in listing.items if _identity(item) not in seen]
        seen.update(map(_identity, fresh))
        older += fresh
        if not fresh or len(older) >= MAX_ITEMS:
            break
    return older[:MAX_ITEMS]


def _identity(item: Item) -> str:
    return url_key(item.url) or item.title
