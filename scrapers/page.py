"""A document, whether fetched, rendered or read from a file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from w3lib.encoding import html_to_unicode


@dataclass(frozen=True)
class Page:
    url: str
    body: bytes
    content_type: str = ""

    @classmethod
    def of_html(cls, url: str, html: str) -> Page:
        return cls(url, html.encode(errors="replace"), "text/html; charset=utf-8")

    @cached_property
    def text(self) -> str:
        return html_to_unicode(self.content_type, self.body, url=self.url)[1]

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()


# How code that needs more pages asks for them. The caller decides on pacing, robots.txt and secrets.
Fetch = Callable[[str], Page]
