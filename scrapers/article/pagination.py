"""The link to an article's next page. `rel="next"` cannot tell: blogs and manuals use it for the next post."""

import re

from lxml.html import HtmlElement

from scrapers.article.measure import text_of
from scrapers.markup.links import absolute_url, url_key

_PAGE = r"(?:page|paged|pagenum|page_num|pg|pagina|seite|strona)"
_FIRST_PAGE = re.compile(rf"(?:[/_-]{_PAGE}[/_-]?1(?=\.\w+\?|\?)|(?<=[?&]){_PAGE}=1(?=&|$))")


def next_page_url(root: HtmlElement, base: str, first_url: str, number: int) -> str:
    """A link whose address is that of the first page with nothing added but this page number, or ""."""
    first = _bare(_FIRST_PAGE.sub("", _key(first_url)))
    marker = re.compile(rf"(?:[/_-]{_PAGE}[/_-]?|/){number}(?=\.\w+\?|\?)|(?<=[?&]){_PAGE}={number}(?=&|$)")
    # "story-2" is as often another post with the same title, so here the link must be labelled with the number.
    loose_marker = re.compile(rf"[_,.-]p?{number}(?=\.\w+\?|\?)|(?<=[?&])p={number}(?=&|$)")
    for link in root.xpath(".//*[self::a or self::link][contains(@href, $number)]", number=str(number)):
        url = absolute_url(base, link.get("href"))
        key = _key(url)
        for pattern in (marker, loose_marker) if text_of(link) == str(number) else (marker,):
            if any(_bare(key[: found.start()] + key[found.end() :]) == first for found in pattern.finditer(key)):
                return url.partition("#")[0]
    return ""


def _key(url: str) -> str:
    return url_key(url.partition("#")[0]).removesuffix("#")


def _bare(key: str) -> str:
    path, _, query = key.partition("?")
    return f"{path}?{'&'.join(filter(None, query.split('&')))}"
