"""The elements that may lead to a post: links, and headings that open a section of the page itself."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lxml.html import HtmlElement

from scrapers.listing.addresses import is_index_page, url_shape
from scrapers.listing.fields import href_of
from scrapers.listing.infer.outline import Outline
from scrapers.markup.links import absolute_url, url_key
from scrapers.markup.sections import HEADINGS
from scrapers.markup.selectors import select
from scrapers.markup.tree import parent_of

# The busiest front pages have about half as many links.
MAX_LEADS = 4_000

# With more, the fragments are the posts themselves.
_MAX_SPELLINGS = 4
_ITEMS = ("li", "dt", "tr", "article")
_SHARING = re.compile(
    r"(?:facebook|twitter|x|linkedin|pinterest|reddit)\.com/(?:share|intent|pin/create|submit)|\?share="
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg)(?:$|\?)", re.IGNORECASE)


@dataclass(frozen=True, eq=False, slots=True)
class Lead:
    element: HtmlElement
    # Empty for a section that has no anchor.
    url: str
    # Equal for leads to one post.
    key: str
    # Equal for addresses that one template would make.
    shape: str
    is_index: bool = False
    is_section: bool = False
    # The list around it, in whose other items are links like this one. Its card cannot be that large.
    ceiling: HtmlElement | None = None


def find_leads(outline: Outline) -> list[Lead]:
    return [*_without_detours(list(islice(_links(outline), MAX_LEADS))), *islice(_sections(outline), MAX_LEADS)]


def is_headline(lead: Lead) -> bool:
    """Whether it is a link in a heading, or around one."""
    link = lead.element
    return not lead.is_section and any(True for _ in chain(link.iterancestors(*HEADINGS), link.iter(*HEADINGS)))


def anchor_holder(heading: HtmlElement) -> HtmlElement | None:
    """The element whose id or name takes a browser to this heading."""
    parent, before = parent_of(heading), heading.getprevious()
    places = [heading, *heading.iterdescendants("a", "span")]
    if before is None or len(list(islice(parent.iterchildren(str(heading.tag)), 2))) == 1:
        places += [parent, parent_of(parent)] if before is None else [parent]
    if before is not None and before.tag == "a" and not before.text:
        places.append(before)
    return next((place for place in places if place.get("id") or (place.tag == "a" and place.get("name"))), None)


def _links(outline: Outline) -> Iterator[Lead]:
    document = outline.document
    own_key = url_key(document.page.url.partition("#")[0])
    known: dict[str, tuple[str, str, str, bool]] = {}
    links = select(outline.root, "xpath:descendant::*[self::a or @data-href or @data-url or @onclick]")
    ceilings = _ceilings(links)
    for link in links:
        href = href_of(link)
        if href.startswith("#") and not href.startswith(("#/", "#!")):
            continue
        if href not in known:
            url = absolute_url(document.base, href)
            known[href] = (url, url_key(url), url_shape(url), is_index_page(url))
        url, key, shape, is_index = known[href]
        is_here = key.startswith(own_key) and not key.startswith((own_key + "/", own_key + "!"))
        if url and not is_here and not _SHARING.search(url) and not _PICTURE.search(url):
            yield Lead(link, url, key, shape, is_index, ceiling=ceilings.get(link))


def _without_detours(leads: list[Lead]) -> list[Lead]:
    """Leave out links to the "#comments" or "#more" of a post that is also linked plainly."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for lead in leads:
        page, _, fragment = lead.key.partition("#")
        spellings[page].add(fragment)
    posts = {page for page, fragments in spellings.items() if "" in fragments and len(fragments) <= _MAX_SPELLINGS}
    return [lead for lead in leads if lead.key.endswith("#") or lead.key.partition("#")[0] not in posts]


def _ceilings(links: list[HtmlElement]) -> dict[HtmlElement, HtmlElement]:
    places = {}
    items: dict[tuple[HtmlElement, int], set[HtmlElement]] = defaultdict(set)
    for link in links:
        for depth, item in enumerate(islice(link.iterancestors(), 6)):
            if item.tag in _ITEMS:
                places[link] = (parent_of(item), depth)
                items[places[link]].add(item)
                break
    return {link: place[0] for link, place in places.items() if len(items[place]) > 1}


def _sections(outline: Outline) -> Iterator[Lead]:
    page_url = outline.document.page.url.partition("#")[0]
    for number, heading in enumerate(outline.root.iter(*HEADINGS, "summary")):
        if outline.sizes[heading]:
            holder = anchor_holder(heading)
            url = "" if holder is None else f"{page_url}#{holder.get('id') or holder.get('name')}"
            yield Lead(heading, url, f"#{number}", "#", is_section=True)
