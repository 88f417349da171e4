"""Reading a listing's page with its rules, and repairing them when the page has been redesigned."""

from collections.abc import Sequence

from feeds.models import Feed
from feeds.sources.polling import Broken
from scrapers.items import Item
from scrapers.listing.apply import Listing, apply_rules
from scrapers.listing.repair import has_drifted, repair_rules
from scrapers.listing.rules import Rules
from scrapers.obstacles import refuse_barrier
from scrapers.page import Page
from scrapers.syndication.document import ParsedFeed


def known_items(feed: Feed) -> list[Item]:
    """The items of the last good poll."""
    entries = feed.entries.filter(fingerprint__in=feed.fingerprints).order_by("-id")
    rows = entries.values_list("url", "title", "body__feed_html", "published", "date_hash")
    # A date with no hash came from the article's page or was relative, and the card cannot be expected to have it.
    return [
        Item(url, title, content=html, published=date if stated else None) for url, title, html, date, stated in rows
    ]


def read_page(feed: Feed, page: Page, known: Sequence[Item]) -> tuple[Listing, Rules]:
    """The posts, and the new rules if it took new ones to find them. No posts is never a success."""
    listing = apply_rules(page, feed.rules)
    if listing.items and not has_drifted(listing, known):
        return listing, ()
    refuse_barrier(page)
    repair = repair_rules(page, known)
    if repair and repair.agrees and not feed.rules_typed:
        return repair.listing, repair.rules
    cause = "The rules now find something other than the posts." if listing.items else "The rules no longer find posts."
    remedy = (
        "New rules are suggested: look at them, and save them if they are right."
        if repair
        else "If the page still lists any, point at one in the rule editor."
    )
    raise Broken(f"{cause} {remedy}", page, repair.rules if repair else ())


def as_document(feed: Feed, listing: Listing, older: Sequence[Item] = ()) -> ParsedFeed:
    """In the form that a parsed feed has, so that both are stored by the same code."""
    known, items = feed.fingerprints, (*listing.items, *older)
    return ParsedFeed(
        title=listing.title,
        site_url=feed.url,
        items=tuple(item for item in items if item.fingerprint not in known),
        unchanged=frozenset(item.fingerprint for item in items) & known,
    )
