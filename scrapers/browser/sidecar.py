"""The HTTP API of a Browserless server, version 2."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx

from scrapers.browser.page_script import MAX_REPORT_LENGTH, too_large
from scrapers.browser.renderer import RendererUnavailable

KNOWN_PATHS = ("/chromium/content", "/content", "/chrome/content")
# For a connection, and for answers that need no browser.
QUICK_SECONDS = 4
# A character takes up to three bytes.
_MAX_BYTES = 3 * MAX_REPORT_LENGTH


class SidecarUnreachable(RendererUnavailable):
    pass


class WrongToken(RendererUnavailable):
    pass


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx.Headers
    text: str


@dataclass(frozen=True)
class Pressure:
    running: int
    queued: int
    max_running: int
    # Why it wants no more work: "full", "cpu" or "memory"; or "".
    reason: str


class Sidecar:
    """Its address is the operator's choice, and usually private, so its requests skip the guard and any proxy."""

    def __init__(self, url: str, token: str, first_path: str) -> None:
        self._url = httpx.URL(url)
        self._token = token or self._url.params.get("token", "")
        # Without a token or a password, so fit to show.
        self.address = f"{self._url.scheme}://{self._url.netloc.decode()}"
        self.paths = tuple(dict.fromkeys((f"/{first_path.strip('/')}", *KNOWN_PATHS) if first_path else KNOWN_PATHS))

    @cached_property
    def _http(self) -> httpx.Client:
        # No connection is kept, so none is shared after a fork.
        return httpx.Client(trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))

    def content(self, path: str, body: Mapping[str, object], query: Mapping[str, str], seconds: float) -> Answer:
        # With any other Accept it answers 404.
        return self._ask("POST", path, "text/html", seconds, body, query)

    def pressure(self) -> Pressure | None:
        """None from a hosted service, which keeps that to itself."""
        try:
            load = self._management("/pressure")["pressure"]
            return Pressure(int(load["running"]), int(load["queued"]), int(load["maxConcurrent"]), load["reason"])
        except LookupError, TypeError, ValueError:
            return None

    def version(self) -> str:
        return str(self._management("/meta").get("version", ""))

    def _management(self, path: str) -> dict[str, Any]:
        try:
            data = json.loads(self._ask("GET", path, "application/json", QUICK_SECONDS).text)
        except ValueError, WrongToken:
            return {}
        return data if isinstance(data, dict) else {}

    def _ask(
        self,
        method: str,
        path: str,
        accept: str,
        seconds: float,
        body: Mapping[str, object] | None = None,
        query: Mapping[str, str] | None = None,
    ) -> Answer:
        url = self._url.copy_with(path=self._url.path.rstrip("/") + path, params=query or {})
        headers = {"Accept": accept} | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
        timeout = httpx.Timeout(seconds, connect=QUICK_SECONDS)
        end, content = time.monotonic() + seconds, bytearray()
        try:
            with self._http.stream(method, url, headers=headers, json=body, timeout=timeout) as reply:
                for chunk in reply.iter_bytes():
                    content += chunk
                    if len(content) > _MAX_BYTES:
                        raise too_large()
                    if time.monotonic() > end:
                        raise httpx.ReadTimeout("")
        except httpx.LocalProtocolError, UnicodeError:
            raise WrongToken("SLASHFEED_BROWSERLESS_TOKEN has characters that cannot be sent.") from None
        except httpx.RequestError as error:
            reason = "no answer in time" if isinstance(error, httpx.TimeoutException) else str(error).split("] ")[-1]
            raise SidecarUnreachable(
                f"Browserless is unreachable at {self.address} ({reason.rstrip('.')}). "
                "Check that it is running, and SLASHFEED_BROWSERLESS_URL."
            ) from None
        if reply.status_code in (401, 403):
            raise WrongToken("Browserless refused a wrong token. Set SLASHFEED_BROWSERLESS_TOKEN to its TOKEN.")
        return Answer(reply.status_code, reply.headers, content.decode(errors="replace"))
