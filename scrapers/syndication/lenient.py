"""The reader for pieces whose very structure is broken: tags left open, prefixes never declared. It is feedparser."""

import io
from typing import Any

import feedparser

from scrapers.markup.links import absolute_url
from scrapers.syndication.draft import Draft, Kind, Link, Text
from scrapers.syndication.mend import mended


class LenientReader:
    def __init__(self, url: str, opening: str, closing: str) -> None:
        self._url, self._opening, self._closing = url, opening, closing

    def feed(self, frame: str) -> Draft:
        parsed = self._parse(frame)
        return self._draft(parsed.get("feed", {}), parsed)

    def item(self, source: str) -> Draft:
        parsed = self._parse(self._opening + source + self._closing)
        return self._draft(next(iter(parsed.get("entries", ())), {}), parsed)

    def _parse(self, xml: str) -> Any:
        # A stream, because feedparser tries bytes as the name of a file.
        stream = io.BytesIO(mended(xml).encode())
        # It is not told the feed's address, against which it would resolve ids as if they were links.
        headers = {"content-type": "application/xml; charset=utf-8"}
        try:
            return feedparser.parse(stream, response_headers=headers, resolve_relative_uris=False, sanitize_html=False)
        except ValueError, LookupError, TypeError, AttributeError, AssertionError:
            # It promises never to raise, but does on elements in places where it does not expect them.
            return {}

    def _draft(self, found: Any, parsed: Any) -> Draft:
        # A plain dict has none of the aliases and guesses that feedparser's own adds.
        stated = dict(found)
        atom = parsed.get("version", "").startswith("atom")
        links = [_link(link, link.get("href"), link.get("rel", "alternate")) for link in stated.get("links", ())]
        links += [_link(media, media.get("url"), "media") for media in stated.get("media_content", ())]
        images = [thumbnail.get("url") for thumbnail in stated.get("media_thumbnail", ())]
        image = stated.get("image")
        images += [image.get("href") if isinstance(image, dict) else image, stated.get("logo")]
        return Draft(
            guid=_string(stated.get("id")),
            guid_is_link=stated.get("guidislink", False),
            titles=self._texts([stated.get("title_detail")], Kind.TEXT if atom else Kind.UNSTATED, atom),
            links=links,
            contents=self._texts(stated.get("content", []), Kind.UNSTATED, atom),
            summaries=self._texts([stated.get("summary_detail")], Kind.UNSTATED, atom),
            authors=[_string(author.get("name") or author.get("email")) for author in stated.get("authors", ())],
            published=[_string(stated.get("published"))],
            updated=[_string(stated.get("updated")), _string(stated.get("created"))],
            images=[_string(image) for image in images],
            duration=_string(stated.get("itunes_duration")),
            icon=_string(stated.get("icon")),
            language=_string(stated.get("language")),
            ttl_minutes=_string(stated.get("ttl")),
            update_period=_string(stated.get("sy_updateperiod")),
            update_frequency=_string(stated.get("sy_updatefrequency")),
        )

    def _texts(self, details: list[Any], plain: Kind, atom: bool) -> list[Text]:
        """feedparser guesses the type where RSS states none, and calls it plain text where Atom states none."""
        texts = []
        for detail in details:
            if isinstance(detail, dict):
                kind = Kind.HTML if ("html" if atom else "xhtml") in detail.get("type", "") else plain
                # It writes XHTML's <br/> as a pair of tags, which HTML reads as two breaks.
                value = _string(detail.get("value")).replace("<br></br>", "<br>")
                texts.append(Text(value, kind, absolute_url(self._url, detail.get("base"))))
        return texts


def _link(attributes: Any, href: Any, rel: str) -> Link:
    media_type = attributes.get("type") or attributes.get("medium", "")
    size = attributes.get("length") or attributes.get("filesize", "")
    return Link(_string(href), rel, media_type, size, attributes.get("duration", ""))


def _string(value: object) -> str:
    """An element that feedparser does not know is text, or a dict if it has attributes."""
    return value if isinstance(value, str) else ""
