"""Reading and writing OPML, the file in which readers exchange subscriptions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

from lxml import etree

from scrapers.errors import ScrapeError
from scrapers.listing.rules import Rules
from scrapers.markup.links import absolute_url
from scrapers.markup.text import one_line, shorten, without_controls
from scrapers.page import Page
from scrapers.syndication.opml_settings import OWN_PREFIX, settings_as_attributes, with_settings
from scrapers.syndication.opml_tags import Tag, outline_tags
from scrapers.syndication.outline import FolderPath, Outline

# Both are room for twice the 10,000 feeds that an instance is measured with, each with rules or in two folders.
MAX_OPML_BYTES = 20_000_000
MAX_TAGS = 50_000
# People nest two or three deep.
MAX_FOLDER_DEPTH = 20
NAMESPACE = "urn:slashfeed:opml"

_FEED_TYPES = ("rss", "atom", "rdf", "feed", "jsonfeed")
_OPML = re.compile(r"<(?:\w{1,20}:)?(?:opml|outline)\b", re.IGNORECASE)
_OPML_END = re.compile(r"</(?:\w{1,20}:)?opml|<opml[^<>]*/>", re.IGNORECASE)
_FEED_SCHEME = re.compile(r"^(?:feed|itpc|pcast):(?://)?", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?://)?([\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?].*)?)")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")


class OpmlError(ScrapeError):
    """The file as a whole cannot be read."""


@dataclass(frozen=True)
class Opml:
    # In the order of the file, each feed once.
    outlines: tuple[Outline, ...]
    # A sentence for each line that could not be read, beginning with its number.
    problems: tuple[str, ...] = ()


def read_opml(body: bytes) -> Opml:
    if len(body) > MAX_OPML_BYTES:
        raise OpmlError(f"The file is larger than {MAX_OPML_BYTES // 10**6} MB. Split it, and import each part.")
    text = Page("", body).text
    if not _OPML.search(text):
        raise OpmlError("This is not an OPML file. Export your subscriptions as OPML, and unpack it if it is zipped.")
    whole = bool(_OPML_END.search(text))
    found: dict[tuple[str, Rules], tuple[Outline, set[FolderPath]]] = {}
    problems = []
    # A feed that has children is no folder, and stands here as "".
    above: list[str] = []
    tags = list(islice(outline_tags(text), MAX_TAGS + 1))
    if len(tags) > MAX_TAGS:
        raise OpmlError(f"The file has more than {MAX_TAGS:,} outline tags. Split it, and import each part.")
    # A file typed by hand may leave its feeds' tags open, as HTML allows.
    left_open = sum(tag.has_children for tag in tags) > sum(tag.attributes is None for tag in tags) and whole
    for tag in tags:
        if tag.attributes is None:
            del above[-1:]
            continue
        outline = _outline(tag.attributes)
        if outline:
            folders = found.setdefault((outline.url, outline.rules), (outline, set()))[1]
            folders.update(filter(None, [tuple(filter(None, above)), *_categories(tag.attributes)]))
        elif problem := _problem(tag, tag.attributes):
            problems.append(f"Line {tag.line}: {problem}")
        if tag.has_children and not (outline and left_open):
            above.append("" if outline else _title(tag.attributes))
        if len(above) > MAX_FOLDER_DEPTH:
            raise OpmlError(
                f"Line {tag.line}: folders nest more than {MAX_FOLDER_DEPTH} deep. Is an </outline> missing?"
            )
    if not whole:
        problems.append(
            f"Line {len(text.splitlines())}: the file breaks off, so feeds may be missing. Export it again."
        )
    outlines = (replace(outline, folders=tuple(sorted(folders))) for outline, folders in found.values())
    return Opml(tuple(outlines), tuple(problems))


def write_opml(outlines: Iterable[Outline], title: str = "SlashFeed subscriptions") -> str:
    """A feed stands in each of its folders. A password in an address is left out."""
    root = etree.Element("opml", version="2.0", nsmap={OWN_PREFIX: NAMESPACE})
    etree.SubElement(etree.SubElement(root, "head"), "title").text = one_line(title)
    parents = {FolderPath(): etree.SubElement(root, "body")}

    def parent(path: FolderPath) -> etree._Element:
        if path not in parents:
            name = one_line(path[-1])
            parents[path] = etree.SubElement(parent(path[:-1]), "outline", text=name, title=name)
        return parents[path]

    for outline in outlines:
        attributes = _attributes(outline)
        for path in outline.folders or [()]:
            etree.SubElement(parent(path), "outline", attributes)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


def _attributes(outline: Outline) -> dict[str, str]:
    url, site_url = (_CREDENTIALS.sub("", address, count=1) for address in (outline.url, outline.site_url))
    attributes = {"type": "rss", "text": outline.title, "title": outline.title, "xmlUrl": url}
    attributes |= {"htmlUrl": site_url} if site_url else {}
    attributes |= settings_as_attributes(outline)
    return {
        name.replace(f"{OWN_PREFIX}:", f"{{{NAMESPACE}}}"): without_controls(value)
        for name, value in attributes.items()
    }


def _outline(attributes: dict[str, str]) -> Outline | None:
    if not (url := _web_url(_address(attributes))):
        return None
    return with_settings(Outline(url, _title(attributes), _web_url(attributes.get("htmlurl", ""))), attributes)


def _address(attributes: dict[str, str]) -> str:
    is_feed = attributes.get("type", "").lower() in _FEED_TYPES
    return attributes.get("xmlurl") or (attributes.get("url", "") if is_feed else "")


def _web_url(address: str) -> str:
    address = _FEED_SCHEME.sub("", address)
    bare = _BARE_HOST.fullmatch(address)
    return absolute_url("", f"https://{bare[1]}" if bare else address)


def _title(attributes: dict[str, str]) -> str:
    return one_line(attributes.get("title") or attributes.get("text", ""))


def _categories(attributes: dict[str, str]) -> list[FolderPath]:
    """OPML separates categories by commas, and their levels by slashes."""
    paths = (category.split("/") for category in attributes.get("category", "").split(",") if category)
    return [tuple(filter(None, map(one_line, path)))[:MAX_FOLDER_DEPTH] for path in paths]


def _problem(tag: Tag, attributes: dict[str, str]) -> str:
    """Why an outline that is no feed may have been meant as one."""
    name = f"“{shorten(title, 80)}”" if (title := _title(attributes)) else "an outline"
    if _address(attributes):
        return f"the address of {name} is not an http or https address."
    if not tag.intact and not tag.has_children:
        return f"{name} is damaged, and no address could be read from it. Add that feed by hand."
    meant = attributes.get("type", "").lower() in _FEED_TYPES or "url" in attributes or attributes.get("htmlurl")
    if meant and not tag.has_children:
        return f"{name} has no feed address (xmlUrl). Add it by its site's address."
    if "frss:opmlurl" in attributes:
        return f"FreshRSS kept {name} up to date from another OPML file. Here it stays as it is now."
    return ""
