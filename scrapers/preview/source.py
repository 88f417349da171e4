"""One way of following an address."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from scrapers.listing.apply import Listing, apply_rules
from scrapers.listing.data.endpoint import Endpoint
from scrapers.listing.data.infer import guesses_links
from scrapers.listing.infer import infer_rules
from scrapers.listing.rules import Rules
from scrapers.page import Page
from scrapers.syndication.document import ParsedFeed
from scrapers.syndication.parse import parse_feed

# More lists than this on one page are menus and sidebars.
MAX_LISTS = 4
GUESSED_LINKS = "The data names no links, so they are built from the URL template. Open one to check it."


class Way(StrEnum):
    FEED = "feed"
    PAGE_FEED = "page_feed"
    SITE_FEED = "site_feed"
    MARKUP = "markup"
    DATA = "data"
    RENDERED = "rendered"


@dataclass(frozen=True)
class Source:
    """A feed, or with rules a listing. `page` is what `url` gave."""

    way: Way
    url: str
    page: Page
    rules: Rules = ()
    # Why it takes a browser.
    js_reason: str = ""
    endpoint: Endpoint | None = None
    # The page seems to be something other than a listing, such as an article with a few links beside it.
    doubtful: bool = False

    @cached_property
    def _listing(self) -> Listing:
        return apply_rules(self.page, self.rules) if self.rules else Listing()

    @cached_property
    def document(self) -> ParsedFeed:
        """What a poll would find. Raises NotAFeed where there are no rules and the page is no feed."""
        if not self.rules:
            return parse_feed(self.page)
        return ParsedFeed(title=self._listing.title, site_url=self.url, items=self._listing.items)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._listing.warnings + ((GUESSED_LINKS,) if self.guesses_links else ())

    @cached_property
    def guesses_links(self) -> bool:
        return any(guesses_links(self.page, rule) for rule in self.rules)

    @property
    def has_older_pages(self) -> bool:
        return bool(self._listing.next_url)


def listings_in(url: str, page: Page, rules: Rules = (), js_reason: str = "") -> list[Source]:
    """The page's lists, best first; or with rules, the one that they give."""
    found = [(rules, False)] if rules else [(one.rules, one.doubtful) for one in infer_rules(page)[:MAX_LISTS]]
    return [Source(_way(rules, js_reason), url, page, rules, js_reason, doubtful=doubtful) for rules, doubtful in found]


def _way(rules: Rules, js_reason: str) -> Way:
    return Way.RENDERED if js_reason else Way.DATA if rules[0].reads_data else Way.MARKUP
