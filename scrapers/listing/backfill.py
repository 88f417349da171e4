"""Following a listing's next-page links for its older posts."""

from scrapers.errors import ScrapeError
from scrapers.items import Item
from scrapers.listing.apply import Listing, apply_rules
from scrapers.listing.rules import Rules
from scrapers.markup.links import url_key
from scrapers.page import Fetch

# Beyond the first. Each costs the site a request.
MAX_OLDER_PAGES = 4


def older_items(listing: Listing, rules: Rules, fetch: Fetch) -> list[Item]:
    """Stops at a page that fails or that has nothing new, and keeps what it has by then."""
    seen = {url_key(item.url) for item in listing.items}
    older: list[Item] = []
    for _ in range(MAX_OLDER_PAGES):
        if not listing.next_url:
            break
        try:
            listing = apply_rules(fetch(listing.next_url), rules)
        except ScrapeError:
            break
        fresh = [item for item in listing.items if url_key(item.url) not in seen]
        if not fresh:
            break
        seen.update(url_key(item.url) for item in fresh)
        older += fresh
    return older
