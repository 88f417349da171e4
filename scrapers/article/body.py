"""From a page's tree to the element that holds its article and nothing else."""

from urllib.parse import unquote, urlsplit

from lxml.html import Element, HtmlElement

from scrapers.article.article import Hints
from scrapers.article.clutter import remove_named
from scrapers.article.core import Survey, find_core
from scrapers.article.edges import trim_edges
from scrapers.article.growth import grow
from scrapers.article.measure import letters
from scrapers.article.metadata import Metadata
from scrapers.article.shapes import remove_shaped, remove_signups, remove_titled
from scrapers.article.strays import gather_strays
from scrapers.markup.sections import HEADINGS, section_of
from scrapers.markup.text import plain_text


def find_body(body: HtmlElement, url: str, metadata: Metadata, hints: Hints) -> HtmlElement:
    """`body` must be prepared, and is taken apart on the way."""
    teaser = plain_text(hints.teaser)
    section = _linked_section(body, url, hints.title)
    body = body if section is None else section
    survey = Survey.of(body, metadata.titles)
    core = find_core(body, survey, (teaser, metadata.description)) if section is None else section
    remove_signups(body, core, survey)
    remove_named(body, core, survey)
    remove_shaped(body, core, survey, url)
    container = grow(core, body, survey)
    remove_titled(container)
    gather_strays(container, body, survey, metadata.image_url, teaser)
    trim_edges(container, metadata.titles, teaser)
    return container


def _linked_section(body: HtmlElement, url: str, title: str) -> HtmlElement | None:
    """An entry of a changelog links to its own heading on a page that holds all the others too."""
    name = unquote(urlsplit(url).fragment)
    for target in body.xpath("(.//*[@id=$name])[1]", name=name) if name and title else ():
        heading = next(target.iter(*HEADINGS), None)
        if heading is None or heading.tag == "h1" or letters(title) not in letters(heading.text_content()):
            return None
        if parts := list(section_of(heading) if heading is target else target):
            section = Element("div")
            section.extend(parts)
            return section
    return None
