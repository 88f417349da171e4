"""Writing Atom (RFC 4287)."""

from lxml import etree

from feeds.api.channel import Channel, Post
from scrapers.markup.text import without_controls

ATOM_TYPE = "application/atom+xml; charset=utf-8"
_NAMESPACE = "http://www.w3.org/2005/Atom"


def write_atom(channel: Channel) -> bytes:
    feed = etree.Element(f"{{{_NAMESPACE}}}feed", nsmap={None: _NAMESPACE})
    _add(feed, "id", channel.id)
    _add(feed, "title", channel.title)
    _add(feed, "updated", channel.updated.isoformat(timespec="seconds"))
    _add(feed, "link", rel="self", href=channel.url)
    _add(feed, "generator", "SlashFeed")
    for post in channel.posts:
        _fill(_add(feed, "entry"), post)
    return etree.tostring(feed, xml_declaration=True, encoding="utf-8")


def _fill(element: etree._Element, post: Post) -> None:
    entry = post.entry
    _add(element, "id", post.id)
    _add(element, "title", entry.title)
    for name in ("published", "updated"):
        _add(element, name, entry.date.isoformat(timespec="seconds"))
    _add(_add(element, "author"), "name", entry.author or post.source)
    if entry.url:
        _add(element, "link", rel="alternate", type="text/html", href=entry.url)
    for one in entry.enclosures:
        _add(element, "link", rel="enclosure", href=one["url"], type=one["mime_type"], length=str(one["size"] or ""))
    for category in post.categories:
        _add(element, "category", term=category.term, label=category.label, scheme=category.scheme)
    _add(element, "content", entry.html, type="html")


def _add(parent: etree._Element, name: str, text: str = "", **attributes: str) -> etree._Element:
    stated = {key: without_controls(value) for key, value in attributes.items() if value}
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", stated)
    element.text = without_controls(text) or None
    return element
