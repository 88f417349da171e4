"""A successful answer, and what its headers say about asking again."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from scrapers.page import Page

_MAX_AGE = re.compile(r"(?<![\w-])max-age=\"?(\d{1,10})", re.IGNORECASE)


@dataclass(frozen=True)
class Validators:
    """Latin-1, so that the bytes go back exactly as they came."""

    etag: str = ""
    last_modified: str = ""

    def as_headers(self) -> dict[str, bytes]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value.encode("latin-1") for name, value in headers.items() if value}


@dataclass(frozen=True)
class Response:
    status: int
    page: Page
    headers: httpx.Headers
    # The end of the run of permanent redirects with which the chain began, or "" if it began with none.
    moved_to: str = ""
    # Those that led here, in order.
    redirects: tuple[Response, ...] = ()

    @property
    def not_modified(self) -> bool:
        return self.status == 304

    @property
    def validators(self) -> Validators:
        raw = {name.lower(): value.decode("latin-1") for name, value in self.headers.raw}
        return Validators(raw.get(b"etag", ""), raw.get(b"last-modified", ""))

    @property
    def fresh_seconds(self) -> int:
        """For how long Cache-Control says that asking again is pointless."""
        found = _MAX_AGE.search(self.headers.get("cache-control", ""))
        return int(found[1]) if found else 0


def retry_after(headers: httpx.Headers) -> float | None:
    """Retry-After in seconds from now, whether it is written in seconds or as a date."""
    value = headers.get("retry-after", "").strip()
    if value.isascii() and value.isdigit():
        return float(value)
    try:
        until = parsedate_to_datetime(value)
    except ValueError, OverflowError:
        return None
    return max(0.0, (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
