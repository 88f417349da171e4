"""What one address answered, with nothing secret left in it."""

import hashlib
import string
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import quote, urlsplit

from scrapers.markup.links import absolute_url
from scrapers.net.response import Response
from scrapers.net.sites import origin_of
from scrapers.page import Page

Fields = tuple[tuple[str, str], ...]

# Bodies are kept decoded, so these no longer describe them.
_RENAMED = ("content-encoding", "content-length", "transfer-encoding")
_FORMER = "X-Archive-Orig-"
# A list of what is kept, because sites hand out tokens under any name.
_KEPT = {
    *("content-type", "content-language", "content-disposition", "date", "last-modified", "etag", "server"),
    *("cache-control", "expires", "vary", "access-control-allow-origin"),
    *(_FORMER.lower() + name for name in _RENAMED),
}


@dataclass(frozen=True)
class Exchange:
    """Make one with `of`, which takes the secrets out."""

    url: str
    date: datetime
    status: int
    headers: Fields
    body: bytes
    # What the request said, where that is known.
    asked: Fields = ()
    # A page as a browser built it, which no server ever sent.
    is_rendered: bool = False
    # For its metadata record.
    notes: Fields = ()

    @classmethod
    def of(
        cls, url: str, date: datetime, status: int, headers: Iterable[tuple[str, str]], body: bytes, asked: Fields = ()
    ) -> Exchange:
        return cls(recorded_url(url), date, status, _kept(url, list(headers)), body, asked)

    @classmethod
    def of_rendered(cls, page: Page, date: datetime) -> Exchange:
        headers = _kept(page.url, [("Content-Type", page.content_type)])
        return cls(recorded_url(page.url), date, 200, headers, page.body, is_rendered=True)

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")

    @cached_property
    def page(self) -> Page:
        return Page(self.url, self.body, self.header("content-type"))

    @cached_property
    def key(self) -> str:
        """Equal where the same address gave the same answer, whenever that was."""
        digest = hashlib.sha256(f"{self.url} {self.status} {self.is_rendered} {self.header('location')}\n".encode())
        digest.update(self.body)
        return digest.hexdigest()[:32]


# The redirects that were followed, and last the answer.
Chain = tuple[Exchange, ...]


def chain_of(response: Response, asked: Fields) -> Chain:
    now = datetime.now(UTC)
    return tuple(
        Exchange.of(hop.page.url, now, hop.status, hop.headers.multi_items(), hop.page.body, asked)
        for hop in (*response.redirects, response)
    )


def recorded_url(url: str) -> str:
    """In ASCII, with no password and no fragment. Empty where it is no web address."""
    if not (url := absolute_url("", url)) or not (origin := origin_of(url)):
        return ""
    parts = urlsplit(url)
    target = (parts.path or "/") + ("?" + parts.query if parts.query else "")
    return origin + quote(target, safe="%/?:@!$&'()*+,;=[]|", errors="replace")


def header_value(value: str) -> str:
    return quote(" ".join(value.split()), safe=string.punctuation + " ", errors="replace")


def _kept(url: str, headers: list[tuple[str, str]]) -> Fields:
    was_renamed = any(name.lower() == _FORMER.lower() + "content-length" for name, value in headers)
    kept = []
    for name, value in headers:
        if name.lower() in _KEPT:
            kept.append((name.title(), header_value(value)))
        elif name.lower() in _RENAMED and not was_renamed:
            kept.append((_FORMER + name.title(), header_value(value)))
        elif name.lower() == "location":
            kept.append(("Location", recorded_url(absolute_url(url, value))))
    return tuple(kept)
