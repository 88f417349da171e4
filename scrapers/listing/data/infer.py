"""Finding the lists of posts in a page's data, and writing rules for them."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import log2
from statistics import mean
from typing import Any
from urllib.parse import quote, urlsplit

from scrapers.listing.addresses import is_index_page
from scrapers.listing.data.columns import (
    LINK,
    SAMPLE_SIZE,
    SLUG,
    TITLE,
    Column,
    columns_of,
    plain_name,
    usual_selectors,
)
from scrapers.listing.data.linking import learn_template, links_by_slug
from scrapers.listing.data.lists import Place, find_places
from scrapers.listing.data.read import read_cards, read_link
from scrapers.listing.data.sources import is_json, page_data
from scrapers.listing.data.templates import fill_template
from scrapers.listing.rules import DATA_PREFIX, Rule
from scrapers.listing.shell import ENOUGH_HEADLINES, INTRODUCED
from scrapers.markup.declarations import is_called_article
from scrapers.markup.links import absolute_url, url_key
from scrapers.markup.substance import HEADLINE_LENGTH, Substance, reading_length, substance_of
from scrapers.markup.tree import base_url, parse_html
from scrapers.page import Page

# As many as a person would look through.
MAX_CANDIDATES = 5
# Each list that is looked at closely costs a few milliseconds.
MAX_EXAMINED = 400
# Titles alone, or pictures and blurbs alone, describe menus and feature boxes just as well.
MIN_EVIDENCE = 3.0

# Nothing under these is a list of posts, however deep.
_FURNITURE = re.compile(
    r"menu|^nav|nav(?:igation|bar|links|items)?$|footer|^header|breadcrumb|i18n|translation|localization|locales"
    r"|languages|alternate|related|recommend|similar|social|^ads$|advert|cookie|consent|routes|redirects|^toc$"
    r"|sidebar|rightrail|readnext"
)
# These are no posts themselves, though each may hold a list of them.
_OTHER_THINGS = re.compile(
    r"(?:tags?|categor(?:y|ies)|topics?|terms?|taxonom(?:y|ies)|authors?|users?|people|persons?|members?|team"
    r"|contributors?|organizations?|comments?|reviews?|images?|imageobject|media|assets?|files?|sponsors?|partners?"
    r"|faqs?|questions?|testimonials?|filters?|facets?|tabs?|links?|buttons?|ctas?|headings|offers?|features?|steps?)"
    r"(?:list|collection|connection|data)?$"
)
_POSTS = re.compile(r"post|article|stor(?:y|ies)|entr(?:y|ies)|news|blog|release|episode|changelog|update|feed")
# Names that say nothing about what they hold.
_WRAPPERS = re.compile(r"edges|nodes?|items?|data|results?|list|all|attributes|fields|byid|entities|docs|json|value")
_PERSON_OR_TAG = {"bio", "email", "avatar", "avatarurls", "jobtitle", "taxonomy", "postcount", "count", "firstname"}
_NEXT_PAGE = re.compile(r"(?:\w+\.)*next(?:page)?(?:\.?(?:url|link|href))?")
_API_SEGMENT = re.compile(r"api|v\d+|index|data|content|rest")


@dataclass(frozen=True)
class _Candidate:
    rule: Rule
    score: float
    keys: frozenset[str]


class _Surroundings:
    """What the page shows, against which its data is checked. A JSON reply shows nothing."""

    def __init__(self, page: Page) -> None:
        self.url = page.url
        self.is_reply = is_json(page)
        self._root = parse_html("" if self.is_reply else page.text)
        self.base = base_url(self._root, page.url)

    @cached_property
    def links(self) -> list[str]:
        hrefs = dict.fromkeys(link.get("href") for link in self._root.iter("a"))
        return [url for href in hrefs if (url := absolute_url(self.base, href))]

    @cached_property
    def keys(self) -> set[str]:
        return set(map(url_key, self.links))

    @cached_property
    def _substance(self) -> Substance:
        return substance_of(self._root)

    @property
    def shows_posts(self) -> bool:
        return self._substance.headlines >= ENOUGH_HEADLINES or self._substance.length > INTRODUCED

    @property
    def is_article(self) -> bool:
        return is_called_article(self._root) and self._substance.length > INTRODUCED

    def count_shown(self, column: Column) -> int:
        return sum(url_key(absolute_url(self.base, value)) in self.keys for value in column.filled)


def infer_data_rules(page: Page) -> list[Rule]:
    """A rule for each list of posts in the page's data, the likeliest first."""
    if not (data := page_data(page)):
        return []
    around = _Surroundings(page)
    # An article's data lists what to read next, which is not what the page is about.
    if around.is_article:
        return []
    places = [place for place in find_places(data) if place.is_many and not _is_ruled_out(_names(place, around))][
        :MAX_EXAMINED
    ]
    next_page = _next_page(data) if around.is_reply else ""
    candidates = [candidate for place in places if (candidate := _examine(place, around, next_page))]
    kept: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if len(kept) < MAX_CANDIDATES and not any(_repeats(candidate, better) for better in kept):
            kept.append(candidate)
    return [candidate.rule for candidate in kept]


def guesses_links(page: Page, rule: Rule) -> bool:
    """Whether the rule's template is only a guess, with no link in the page to bear it out."""
    if not rule.url_template:
        return False
    around = _Surroundings(page)
    return not any(url_key(absolute_url(around.base, card.url)) in around.keys for card in read_cards(page, rule))


def _repeats(candidate: _Candidate, better: _Candidate) -> bool:
    """It has no posts but those of a better list, or is that list before other things were filtered out."""
    unfiltered = better.rule.post_selector.partition("[?")[0].removesuffix(" | ").removesuffix("[]") + "[]"
    return candidate.keys <= better.keys or candidate.rule.post_selector == unfiltered


def _names(place: Place, around: _Surroundings) -> list[str]:
    """What the list is called, from the outside in. A reply is also named by its address."""
    address = urlsplit(around.url).path.rstrip("/").rpartition("/")[2].partition(".")[0] if around.is_reply else ""
    names = [name for key in place.names if not _WRAPPERS.fullmatch(name := plain_name(key[:100]))]
    return names or [plain_name(address)]


def _is_ruled_out(names: list[str]) -> bool:
    return any(_FURNITURE.search(name) for name in names) or bool(_OTHER_THINGS.search(names[-1]))


def _examine(place: Place, around: _Surroundings, next_page: str) -> _Candidate | None:
    records = place.records
    sample = records[:SAMPLE_SIZE]
    columns = columns_of(sample)
    if not (titles := TITLE.best(columns)):
        return None
    selectors = {**usual_selectors(columns), "url_selector": "", **_link_fields(sample, columns, around)}
    rule = Rule(DATA_PREFIX + place.path, **selectors, next_page_selector=next_page)
    urls = [absolute_url(around.base, read_link(record, rule)) for record in sample]
    keys = {url_key(url) for url in urls if url} - {url_key(around.url)}
    is_dated = bool(rule.date_selector)
    if not keys and not (is_dated and not around.shows_posts and len(records) > 1):
        return None
    # A new blog has one post. But so has each page that describes itself.
    is_first_post = is_dated and place.is_list and len(records) == 1 and not around.shows_posts
    if len(keys) == 1 and not (is_first_post and "@type" not in place.path.rpartition("[")[2] and place.path != "ld[]"):
        return None
    is_only_named = titles.names[-1] == "name"
    signals = (
        (3.0, is_dated),
        (2.0, any(_POSTS.search(name) for name in _names(place, around)[-2:])),
        (2.0, mean(reading_length(title[:200]) for title in titles.filled) >= HEADLINE_LENGTH),
        (4.0, "ItemList" in place.names),
        (1.0, not is_only_named),
        (-1.0, is_only_named),
        (1.0, around.is_reply and not is_only_named),
        (0.5, bool(rule.summary_selector)),
        (0.3, bool(rule.author_selector)),
        (0.1, bool(rule.image_selector)),
        (
            -4.0,
            is_only_named and any(column.names[-1] in _PERSON_OR_TAG for column in columns if not column.is_foreign),
        ),
        (-6.0, sum(map(is_index_page, urls)) * 2 > len(urls)),
    )
    evidence = sum(weight for weight, applies in signals if applies)
    if evidence < MIN_EVIDENCE:
        return None
    # Of two paths to the same posts, the one that finds more of them wins, and then the plainer one.
    shown = len(keys & around.keys) / len(sample)
    found = len(records) * (len(keys) or len(titles.filled)) / len(sample)
    fuss = len(titles.names) * 0.05 + place.path.count("[?") * 0.02 + (1 - len(titles.filled) / len(sample))
    score = evidence + 4 * shown + 2 * bool(keys) + log2(1 + min(found, 100)) - fuss
    return _Candidate(rule, score, frozenset(keys or titles.filled))


def _link_fields(sample: list[Any], columns: list[Column], around: _Surroundings) -> dict[str, str]:
    """What the page bears out comes first: behind a headless site, a record's own link leads to the back office."""
    direct = max(LINK.ranked(columns), key=around.count_shown, default=None)
    shown = around.count_shown(direct) if direct else 0
    slugs = SLUG.ranked(columns)[:3]
    # A link, too, can be only the end of the address, on a site that lives in a folder.
    for column in [*slugs, direct] if direct and not shown else slugs:
        urls = links_by_slug(column, around.links)
        enough = len(urls) > shown and len(urls) >= min(len(sample), 2)
        if enough and (template := learn_template(sample, columns, urls, around.base)):
            return {"url_template": template}
    if direct and (shown or not around.shows_posts or direct.names[-1] != "slug"):
        return {"url_selector": direct.selector}
    if slugs and not around.shows_posts and fill_template(template := _guess(slugs[0], around), sample[0]):
        return {"url_template": template}
    return {}


def _guess(slugs: Column, around: _Surroundings) -> str:
    """Posts usually live under their listing, and a site's pages mirror its API: /api/posts and /posts/{slug}."""
    segments = [segment.partition(".")[0] for segment in urlsplit(around.url).path.split("/")]
    kept = [segment for segment in segments if segment and not _API_SEGMENT.fullmatch(segment)]
    if kept and slugs.filled[0].lstrip("/").startswith(f"{kept[0]}/"):
        kept = []
    folder = "".join(f"/{quote(segment, safe='%')}" for segment in kept)
    return "" if re.search(r"[{}]", slugs.path) else f"{folder}/{{{slugs.path}}}"


def _next_page(data: Any) -> str:
    for column in columns_of([data]):
        is_link = column.values[0].startswith(("http", "/", "?"))
        if is_link and "[" not in column.path and _NEXT_PAGE.fullmatch(".".join(column.names)):
            return column.selector
    return ""
