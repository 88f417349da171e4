"""Learning the request that brought a rendered page its posts, so that later polls need no browser."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from scrapers.browser.renderer import DataRequest
from scrapers.errors import Deferred, ScrapeError
from scrapers.items import Item
from scrapers.listing.apply import Listing, apply_rules
from scrapers.listing.data.columns import DATE, SAMPLE_SIZE, Column, columns_of, usual_selectors
from scrapers.listing.data.linking import learn_template
from scrapers.listing.data.lists import Place, find_places
from scrapers.listing.data.replay import worth_asking
from scrapers.listing.data.sources import is_json, page_data
from scrapers.listing.data.values import as_text
from scrapers.listing.rules import DATA_PREFIX, Rule, Rules, parse_rules, rules_as_json
from scrapers.markup.dates import read_dates
from scrapers.markup.links import absolute_url, url_key
from scrapers.page import Page

# Each costs a paced request to the site.
MAX_ASKED = 4
# A page may show only the day, and in the browser's zone.
DATE_TOLERANCE = timedelta(hours=38)
# A hero, the main list and a few sections. More lists than this are more likely a coincidence.
MAX_LISTS = 4


class EndpointChanged(ScrapeError):
    """The endpoint's reply is no longer what was learned."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The page's data endpoint has changed: {what}. The page needs to be rendered again.")


@dataclass(frozen=True)
class Endpoint:
    """A GET, or with a body a POST of JSON, and the rules that read its reply."""

    url: str
    body: str | None
    rules: Rules

    @property
    def request(self) -> DataRequest:
        return DataRequest(self.url, self.body)

    def as_json(self) -> dict[str, Any]:
        return {"url": self.url, "body": self.body, "rules": rules_as_json(self.rules)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Endpoint:
        return cls(stored["url"], stored["body"], parse_rules(stored["rules"]))


def learn_endpoint(
    items: Sequence[Item], requests: Sequence[DataRequest], page_url: str, fetch: Callable[[DataRequest], Page]
) -> Endpoint | None:
    """The request that gives just the entries of the render, if there is one that will last.

    A request that fails is passed over, but `Deferred` is raised, since nothing has been found out yet.
    """
    if not items or not all(item.url and item.title for item in items):
        return None
    for request in worth_asking(requests, page_url)[:MAX_ASKED]:
        try:
            reply = fetch(request)
            for rules in _possible_rules(items, reply, page_url):
                endpoint = Endpoint(request.url, request.body, rules)
                if same_entries(items, read_endpoint(endpoint, reply, page_url).items):
                    return endpoint
        except Deferred:
            raise
        except ScrapeError:
            continue
    return None


def read_endpoint(endpoint: Endpoint, reply: Page, page_url: str) -> Listing:
    """The reply's items, with links resolved against the page and not the API. Raises ScrapeError if it has changed."""
    if not is_json(reply):
        raise EndpointChanged("it no longer answers with JSON")
    listing = apply_rules(replace(reply, url=page_url), endpoint.rules)
    items = listing.items
    if not items:
        raise EndpointChanged("it lists no posts where it did")
    if sum(bool(item.url and item.title) for item in items) * 2 <= len(items):
        raise EndpointChanged("its posts have lost their titles or links")
    if len(items) > 1 and len({item.url for item in items}) == 1:
        raise EndpointChanged("its posts all have the same link")
    if all(rule.date_selector for rule in endpoint.rules) and not any(item.published for item in items):
        raise EndpointChanged("its posts have lost their dates")
    return replace(listing, title="")


def same_entries(rendered: Sequence[Item], read: Sequence[Item]) -> bool:
    """Whether an endpoint gave the links and titles of a render, and every date that it had."""
    by_key = {url_key(item.url): item for item in read}
    if by_key.keys() != {url_key(item.url) for item in rendered}:
        return False
    pairs = ((item, by_key[url_key(item.url)]) for item in rendered)
    return all(item.title == twin.title and _same_date(item, twin.published) for item, twin in pairs)


def _same_date(shown: Item, moment: datetime | None) -> bool:
    if not shown.published or not moment:
        return not shown.published
    # "A month ago" covers anything up to two.
    vagueness = abs(datetime.now(UTC) - shown.published) if shown.date_is_relative else timedelta()
    return abs(shown.published - moment) <= DATE_TOLERANCE + vagueness


def _possible_rules(items: Sequence[Item], reply: Page, page_url: str) -> Iterator[Rules]:
    """Each list that has all of the titles, then the lists that have them between them."""
    if not is_json(reply):
        return
    by_title = {item.title: item for item in items}
    # Two posts with one title cannot be told apart by it, so they teach nothing.
    unique = {title: by_title[title] for title, count in Counter(item.title for item in items).items() if count == 1}
    parts = []
    for place in find_places(page_data(reply)):
        if found := _rule_for(place, unique, page_url):
            if place.is_many and len(place.records) >= len(items):
                yield (found[0],)
            else:
                parts.append(found)
    rules: list[Rule] = []
    covered: set[str] = set()
    for rule, titles in sorted(parts, key=lambda part: (-len(part[1]), len(part[0].title_selector))):
        if not titles <= covered:
            covered |= titles
            # A template that was drawn from one post may hold a coincidence, so a hero follows the main list.
            follows = len(titles) == 1 and rules and rules[0].title_selector == rule.title_selector
            rules.append(replace(rules[0], post_selector=rule.post_selector) if follows else rule)
    if 1 < len(rules) <= MAX_LISTS:
        yield tuple(rules)


def _rule_for(place: Place, by_title: Mapping[str, Item], page_url: str) -> tuple[Rule, set[str]] | None:
    """The rule for a place that holds some of the titles, and which those are."""
    sample = place.records[:SAMPLE_SIZE]
    columns = columns_of(sample)
    titles, shown = max(
        ((column, _matched(column, by_title)) for column in columns),
        key=lambda pair: (len(pair[1]), -len(pair[0].names)),
        default=(None, {}),
    )
    if not titles or not shown:
        return None
    selectors = {**usual_selectors(columns), "title_selector": titles.selector, "url_selector": ""}
    urls = {row: item.url for row, item in shown.items()}
    if links := next((column for column in columns if _gives_links(column, urls, page_url)), None):
        selectors["url_selector"] = links.selector
    elif template := learn_template(sample, columns, urls, page_url):
        selectors["url_template"] = template
    else:
        return None
    if any(item.published for item in shown.values()):
        dates = (column for column in (*DATE.ranked(columns), *columns) if _gives_dates(column, shown))
        selectors["date_selector"] = next((column.selector for column in dates), "")
    return Rule(DATA_PREFIX + place.path, **selectors), {item.title for item in shown.values()}


def _matched(column: Column, by_title: Mapping[str, Item]) -> dict[int, Item]:
    texts = (as_text(value) if len(value) < 1000 else "" for value in column.values)
    return {row: by_title[text] for row, text in enumerate(texts) if text in by_title}


def _gives_links(column: Column, urls: Mapping[int, str], page_url: str) -> bool:
    return all(url_key(absolute_url(page_url, column.values[row])) == url_key(url) for row, url in urls.items())


def _gives_dates(column: Column, shown: Mapping[int, Item]) -> bool:
    readings = read_dates([value if len(value) < 80 else "" for value in column.values]).dates
    moments = [reading.moment if reading else None for reading in readings]
    return all(_same_date(item, moments[row]) for row, item in shown.items())
