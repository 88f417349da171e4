"""The fast reader, for RSS, RDF and Atom that is well-formed or can be mended."""

import re
from base64 import b64decode
from contextlib import suppress
from functools import lru_cache
from html import escape

from lxml import etree

from scrapers.markup.links import absolute_url
from scrapers.syndication.draft import Draft, Kind, Link, Text
from scrapers.syndication.mend import mended

Element = etree._Element

_XML = "{http://www.w3.org/XML/1998/namespace}"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# Part of a namespace's address, and the prefix that it goes by here. The formats' own elements go by none.
_NAMESPACES = {
    "w3.org/2005/atom": "",
    "purl.org/atom/ns": "",
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/rss/1.0/modules/syndication": "sy:",
    "purl.org/dc/elements": "dc:",
    "purl.org/dc/terms": "dcterms:",
    "search.yahoo.com/mrss": "media:",
    "rssboard.org/media-rss": "media:",
    "itunes.com/dtds/podcast": "itunes:",
}
_OWN_PREFIXES = (None, "rss", "atom")
_KINDS = {"text": Kind.TEXT, "text/plain": Kind.TEXT, "html": Kind.HTML, "text/html": Kind.HTML}
_PREFIXED_TAG = re.compile(r"(</?)[\w.-]+:")
_EMPTY_TAG = re.compile(r"<(?!br\b)([\w-]+)((?:\s[^<>]*)?)/>")

# Elements, and the list in a draft that each adds to or the value that it sets.
_TEXTS = {
    "content": "contents", "content:encoded": "contents", "body": "contents", "xhtml:body": "contents",
    "fullitem": "contents", "description": "summaries", "summary": "summaries", "dc:description": "summaries",
    "media:description": "captions", "itunes:summary": "captions", "itunes:subtitle": "captions",
}  # fmt: skip
_DATES = {
    "pubdate": "published", "published": "published", "issued": "published", "dcterms:issued": "published",
    "dc:date": "updated", "updated": "updated", "modified": "updated", "dcterms:modified": "updated",
    "created": "updated", "dcterms:created": "updated", "dcterms:date": "updated", "date": "updated",
}  # fmt: skip
_VALUES = {
    "id": "guid", "itunes:duration": "duration", "icon": "icon", "language": "language", "dc:language": "language",
    "ttl": "ttl_minutes", "sy:updateperiod": "update_period", "sy:updatefrequency": "update_frequency",
}  # fmt: skip


class StrictReader:
    """Reads the pieces of one document. Each method gives None for a piece that is not XML."""

    def __init__(self, url: str, opening: str, closing: str) -> None:
        self._url, self._opening, self._closing = url, opening, closing
        # The pieces have no DTD, so there are no entities to expand or fetch. libxml2 refuses deep nesting itself.
        self._parser = etree.XMLParser(remove_comments=True, remove_pis=True, collect_ids=False)

    def feed(self, frame: str) -> Draft | None:
        root = self._parse(frame)
        if root is None:
            return None
        channel = next((child for child in root if _name(child) == "channel"), root)
        draft = self._draft(channel, "" if channel is root else self._base(root, ""))
        draft.language = draft.language or root.get(f"{_XML}lang", "")
        return draft

    def item(self, source: str) -> Draft | None:
        element = self._parse(self._opening + source + self._closing)
        if element is None:
            return None
        base = ""
        for _ in range(self._closing.count("<")):
            base, element = self._base(element, base), element[0]
        draft = self._draft(element, base)
        draft.guid = draft.guid or element.get(f"{_RDF}about", "")
        return draft

    def _parse(self, xml: str) -> Element | None:
        for repair in (str, mended):
            with suppress(etree.XMLSyntaxError):
                return etree.fromstring(repair(xml).encode(errors="replace"), self._parser)
        return None

    def _base(self, element: Element, inherited: str) -> str:
        own = element.get(f"{_XML}base")
        return (absolute_url(inherited or self._url, own) or inherited) if own else inherited

    def _draft(self, element: Element, inherited: str) -> Draft:
        draft = Draft(base=self._base(element, inherited))
        spare = Draft()
        atom = str(element.tag).endswith(("entry", "feed"))
        for child in _children(element):
            name = _name(child)
            if name in _TEXTS:
                getattr(draft, _TEXTS[name]).append(self._text(child, draft.base))
            elif name in _DATES:
                getattr(draft, _DATES[name]).append(child.text or "")
            elif name in _VALUES:
                setattr(draft, _VALUES[name], getattr(draft, _VALUES[name]) or _words(child))
            elif name == "title" and len(child):
                draft.titles.append(Text(_words(child), Kind.TEXT))
            elif name == "title":
                draft.titles.append(self._text(child, "", Kind.TEXT if atom else Kind.UNSTATED))
            else:
                self._note(name, child, draft, spare)
        draft.titles += spare.titles
        draft.links += spare.links
        draft.authors = draft.authors or spare.authors
        return draft

    def _note(self, name: str, child: Element, draft: Draft, spare: Draft) -> None:
        """`spare` takes what counts only after the format's own element for the same thing."""
        get = child.get
        match name:
            case "link" if get("href") is None:
                draft.links.append(Link(_words(child), base=self._base(child, draft.base)))
            case "link":
                spare.links.append(self._link(child, draft, "href", get("rel", "").strip().lower() or "alternate"))
            case "enclosure":
                draft.links.append(self._link(child, draft, "url", "enclosure"))
            case "media:content":
                draft.links.append(self._link(child, draft, "url", "media"))
            case "guid":
                draft.guid = _words(child)
                draft.guid_is_link = (get("isPermaLink") or get("ispermalink", "")).lower() != "false"
            case "dc:title" | "media:title":
                spare.titles.append(self._text(child, ""))
            case "dc:creator":
                draft.authors.append(_words(child))
            case "author":
                draft.authors.append(_part(child, "name") or _part(child, "email") or (child.text or ""))
            case "itunes:author":
                spare.authors.append(_words(child))
            case "media:thumbnail" | "itunes:image" | "image" | "logo":
                address = get("url") or get("href") or get(f"{_RDF}resource") or _part(child, "url")
                draft.images.append(address or child.text or "")

    def _link(self, element: Element, draft: Draft, attribute: str, rel: str) -> Link:
        get = element.get
        media_type = (get("type") or get("medium", "")).strip().lower()
        size = get("length") or get("fileSize", "")
        return Link(get(attribute, ""), rel, media_type, size, get("duration", ""), self._base(element, draft.base))

    def _text(self, element: Element, inherited: str, default: Kind = Kind.UNSTATED) -> Text:
        base, stated = self._base(element, inherited), element.get("type", "").lower()
        if len(element):
            return Text(_markup(element), Kind.HTML, base)
        value = element.text or ""
        if element.get("mode") == "base64":
            with suppress(ValueError):
                value = b64decode(value).decode(errors="replace")
        elif stated.startswith(("image/", "audio/", "video/")):
            value = ""
        return Text(value.strip(), _KINDS.get(stated, Kind.UNSTATED if stated else default), base)


def _name(element: Element) -> str:
    """Lower case, with the usual prefix whichever the document chose."""
    return _usual_name(str(element.tag), element.prefix)


@lru_cache(maxsize=1024)
def _usual_name(tag: str, prefix: str | None) -> str:
    namespace, _, local = tag.lower().rpartition("}")
    written = "" if prefix in _OWN_PREFIXES else f"{prefix}:"
    return next((usual for part, usual in _NAMESPACES.items() if part in namespace), written) + local


def _children(element: Element) -> list[Element]:
    """Media RSS may put its elements in a group or in one another."""
    children = []
    for child in element:
        children.append(child)
        if len(child) and _name(child) in ("media:group", "media:content"):
            children += _children(child)
    return children


def _words(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def _part(element: Element, name: str) -> str:
    return next((_words(child) for child in element if _name(child) == name), "")


def _markup(element: Element) -> str:
    """The XHTML inside the element as HTML, without the <div> in which Atom wraps it."""
    first = element[0]
    alone = len(element) == 1 and not (element.text or "").strip() and not (first.tail or "").strip()
    if alone and str(first.tag).rpartition("}")[2] == "div":
        element = first
    inner = "".join(etree.tostring(child, encoding="unicode") for child in element)
    # To an HTML parser, <iframe/> or <a/> would never end.
    return (
        escape(element.text or "", quote=False) + _EMPTY_TAG.sub(r"<\1\2></\1>", _PREFIXED_TAG.sub(r"\1", inner))
    ).strip()
