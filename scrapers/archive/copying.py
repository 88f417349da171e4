"""A page together with what it shows, whether that comes from its site or from a file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from lxml.html import HtmlElement

from scrapers.archive.exchange import Chain, Exchange, recorded_url
from scrapers.article.documents.formats import Format, format_of
from scrapers.errors import ScrapeError
from scrapers.items import Item
from scrapers.markup.images import SRCSET_CANDIDATE, image_source
from scrapers.markup.links import absolute_url, without_tracking
from scrapers.markup.tree import base_url, parse_html
from scrapers.net.client import MEGABYTE
from scrapers.page import Page

# A long photo essay. At a request a second, more would not fit in a task's time.
MAX_PICTURES = 100
# Style sheets, and the pictures around the article. Only a replay of the whole page shows them.
MAX_TRIMMINGS = 20
# No more is added to a copy that has reached this size.
MAX_COPY_BYTES = 40 * MEGABYTE
# Other sizes of a picture that are tried when it cannot be had.
_STAND_INS = 2

# Raises ScrapeError.
Get = Callable[[str], Chain]


@dataclass(frozen=True)
class Copy:
    page: Exchange
    # Its `content` is the article, or empty where none was found.
    item: Item
    # The page's too.
    exchanges: tuple[Exchange, ...]
    # By the addresses under which the article names them.
    pictures: Mapping[str, Exchange]
    # Why each of the other pictures is missing.
    failures: tuple[ScrapeError, ...]


class Copier:
    """Makes one copy."""

    def __init__(self, get_page: Get, get_part: Get) -> None:
        self._get_page, self._get_part = get_page, get_part
        self._kept: dict[str, Exchange] = {}
        self._parts: dict[str, Exchange | ScrapeError] = {}

    def keep(self, chain: Chain) -> Exchange:
        self._kept |= {exchange.key: exchange for exchange in chain}
        return chain[-1]

    def page(self, url: str) -> Exchange:
        self._check_room()
        return self.keep(self._get_page(url))

    def further_page(self, url: str) -> Page:
        return self.page(url).page

    def finish(self, page: Exchange, item: Item, other_texts: Iterable[str] = ()) -> Copy:
        """Adds the pictures of the item and of `other_texts`, which are sanitised HTML, and then the page's."""
        root = parse_html(page.page.text if format_of(page.page) is Format.HTML else "")
        base = base_url(root, page.url)
        sizes = {without_tracking(absolute_url(base, image_source(image))): image for image in root.iter("img")}
        pictures, failures = {}, []
        named = [*(url for text in (item.content, *other_texts) for url in _pictures_in(text)), item.image_url]
        for url in _distinct("", named)[:MAX_PICTURES]:
            found = self._part(url)
            for other in _distinct(base, _sizes_of(sizes[url]))[:_STAND_INS] if url in sizes else ():
                if isinstance(found, ScrapeError) and isinstance(stand_in := self._part(other), Exchange):
                    found = stand_in
            if isinstance(found, Exchange):
                pictures[url] = found
            else:
                failures.append(found)
        trimmings = [*root.xpath("//link[contains(@rel, 'stylesheet')]/@href"), *root.xpath("//img/@src")]
        for url in [url for url in _distinct(base, trimmings) if url not in self._parts][:MAX_TRIMMINGS]:
            self._part(url)
        published = item.published.isoformat() if item.published else ""
        notes = (
            ("via", recorded_url(item.url)),
            ("title", item.title),
            ("author", item.author),
            ("published", published),
        )
        self._kept[page.key] = page = replace(page, notes=notes)
        return Copy(page, item, tuple(self._kept.values()), pictures, tuple(failures))

    def _part(self, url: str) -> Exchange | ScrapeError:
        if url not in self._parts:
            try:
                self._check_room()
                chain = self._get_part(url)
                if not chain[-1].body or format_of(chain[-1].page) is Format.HTML:
                    raise ScrapeError("The address does not give a picture.")
                self._parts[url] = self.keep(chain)
            except ScrapeError as error:
                self._parts[url] = error
        return self._parts[url]

    def _check_room(self) -> None:
        if sum(len(exchange.body) for exchange in self._kept.values()) >= MAX_COPY_BYTES:
            raise ScrapeError(f"The copy has reached the limit of {MAX_COPY_BYTES // MEGABYTE} MB.")


def _pictures_in(html: str) -> list[str]:
    return [str(url) for url in parse_html("<body>" + html).xpath("//img/@src | //video/@poster")]


def _sizes_of(image: HtmlElement) -> list[str]:
    """Nothing for a picture that a script loads, whose `src` is only a placeholder."""
    candidates = [url for url, *size in SRCSET_CANDIDATE.findall(image.get("srcset", ""))]
    return [image.get("src", ""), *candidates] if candidates else []


def _distinct(base: str, links: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (absolute_url(base, link) for link in links))))
