"""Noticing that rules have stopped fitting their page, and finding ones that do."""

from collections.abc import Sequence
from dataclasses import dataclass

from scrapers.items import Item
from scrapers.listing.apply import Listing
from scrapers.listing.infer import infer_rules
from scrapers.listing.rules import Rules
from scrapers.markup.links import url_key
from scrapers.page import Page


@dataclass(frozen=True)
class Repair:
    rules: Rules
    listing: Listing
    agrees: bool


def has_drifted(listing: Listing, known: Sequence[Item]) -> bool:
    return not listing.items or (any(item.title for item in known) and not any(item.title for item in listing.items))


def repair_rules(page: Page, known: Sequence[Item]) -> Repair | None:
    keys = {url_key(item.url) for item in known}
    repairs = [
        Repair(one.rules, one.listing, sum(url_key(item.url) in keys for item in one.listing.items) * 2 > len(keys))
        for one in infer_rules(page)
    ]
    return max(repairs, key=lambda repair: repair.agrees, default=None)
