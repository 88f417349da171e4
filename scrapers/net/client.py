"""The one client for every request to a site."""

import io
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from urllib.parse import urljoin

import httpx

from scrapers.markup.links import MAX_URL_LENGTH
from scrapers.net.errors import AddressRefused, FetchError, StatusError
from scrapers.net.guard import Guard
from scrapers.net.profile import ANONYMOUS, Profile
from scrapers.net.response import Response, retry_after
from scrapers.net.transport import deadline, guarded_transport
from scrapers.page import Page

MEGABYTE = 1024 * 1024
# The largest podcast feeds pass 10 MB.
MAX_BYTES = 32 * MEGABYTE
MAX_SECONDS = 30
MAX_REDIRECTS = 10
_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_KEEPS_METHOD = (307, 308)


@dataclass(frozen=True)
class Request:
    url: str
    profile: Profile = ANONYMOUS
    # Sent at every hop, so nothing secret belongs here.
    headers: Mapping[str, str | bytes] = field(default_factory=dict)
    # With a body, the request is a POST.
    body: bytes | None = None
    max_bytes: int = MAX_BYTES
    seconds: float = MAX_SECONDS


class Client:
    """Safe to share between threads. It keeps no cookies from one request to the next."""

    def __init__(self, guard: Guard, proxy_url: str = "", tls: ssl.SSLContext | None = None) -> None:
        self.guard = guard
        self.proxy_url = proxy_url
        self._transport = guarded_transport(guard, proxy_url, tls)

    def close(self) -> None:
        self._transport.close()

    def fetch(self, request: Request, before_hop: Callable[[str], None] | None = None) -> Response:
        """Follow redirects one by one, to a 2xx or a 304; anything else raises.

        `before_hop` sees each URL first, and may wait or raise. Its time does not count against the request.
        """
        url, body, seconds = request.url, request.body, request.seconds
        moved_to, permanent = "", True
        cookies = httpx.Cookies()
        redirects: tuple[Response, ...] = ()
        for _ in range(MAX_REDIRECTS + 1):
            target = _checked(url)
            if before_hop:
                before_hop(url)
            started = time.monotonic()
            deadline.set(started + seconds)
            reply, content = self._send(request, target, body, cookies)
            seconds -= time.monotonic() - started
            status = reply.status_code
            if status not in _REDIRECTS or "location" not in reply.headers:
                page = Page(url, content, reply.headers.get("content-type", ""))
                if status >= 300 and status != 304:
                    raise StatusError(status, page, retry_after(reply.headers) if status in (429, 503) else None)
                return Response(status, page, reply.headers, moved_to, redirects)
            redirects += (Response(status, Page(url, b""), reply.headers),)
            cookies.extract_cookies(reply)
            url = _redirect_target(url, reply.headers["location"])
            body = body if status in _KEEPS_METHOD else None
            if permanent := permanent and status in _PERMANENT:
                moved_to = url
        raise FetchError(f"The address redirects more than {MAX_REDIRECTS} times. It may be caught in a loop.")

    def _send(
        self, request: Request, url: httpx.URL, body: bytes | None, cookies: httpx.Cookies
    ) -> tuple[httpx.Response, bytes]:
        if self.proxy_url:
            self.guard.resolve(url.raw_host.decode(), url.port or 0)
        headers = httpx.Headers({"Accept": "*/*", "Accept-Encoding": "gzip, deflate, br"}, encoding="utf-8")
        for more in ({"User-Agent": request.profile.user_agent}, request.profile.secret_headers(str(url))):
            headers.update(httpx.Headers(more, encoding="utf-8"))
        headers.update(request.headers)  # type: ignore[arg-type]
        sent = httpx.Request("GET" if body is None else "POST", url, headers=headers, content=body, cookies=cookies)
        try:
            with closing(self._transport.handle_request(sent)) as reply:
                reply.request = sent
                return reply, b"" if reply.status_code in _REDIRECTS else _read(reply, request.max_bytes)
        except httpx.TimeoutException:
            raise FetchError(f"{url.host} did not finish answering within {request.seconds:g} seconds.") from None
        except httpx.LocalProtocolError:
            # Its text quotes the header, which may be a secret.
            raise FetchError("A header of this feed cannot be sent. Check it for stray characters.") from None
        except httpx.TransportError as error:
            raise FetchError(_explain(error, url.host, proxied=bool(self.proxy_url))) from None


def _checked(url: str) -> httpx.URL:
    if len(url) > MAX_URL_LENGTH:
        raise FetchError(f"The address is longer than {MAX_URL_LENGTH} characters.")
    try:
        target = httpx.URL(url)
        host = target.host
    except httpx.InvalidURL, UnicodeError:
        raise FetchError("The address is malformed. Check it for stray characters.") from None
    if target.scheme not in ("http", "https") or not host:
        raise AddressRefused("Only http and https addresses can be fetched.")
    if not 0 < (target.port or 80) < 65536:
        raise FetchError("The address has an impossible port number.")
    return target


def _redirect_target(url: str, location: str) -> str:
    try:
        return urljoin(url, location)
    except ValueError:
        raise FetchError("The site redirects to a malformed address.") from None


def _read(reply: httpx.Response, limit: int) -> bytes:
    raw = io.BytesIO()
    for chunk in reply.iter_raw():
        raw.write(chunk)
        if raw.tell() > limit:
            break
    return decoded(raw.getvalue(), reply.headers.get("content-encoding", ""), limit)


def decoded(content: bytes, encoding: str, limit: int) -> bytes:
    """A body without its Content-Encoding."""
    if content and len(content) <= limit and encoding:
        # httpx inflates each chunk whole. urllib3 stops at a size, which is what defuses a compression bomb.
        import urllib3

        try:
            packed = urllib3.HTTPResponse(io.BytesIO(content), {"content-encoding": encoding}, preload_content=False)
            content = packed.read(limit + 1)
        except urllib3.exceptions.DecodeError:
            raise FetchError("The site sent compressed data that is damaged.") from None
    if len(content) > limit:
        raise FetchError(f"The answer is larger than the limit of {limit / MEGABYTE:g} MB.")
    return content


def _explain(error: httpx.TransportError, host: str, *, proxied: bool) -> str:
    reason = str(error) or "the connection was closed"
    if "CERTIFICATE_VERIFY_FAILED" in reason:
        return f"The security certificate of {host} is not valid ({reason.partition('failed: ')[2].split(' (')[0]})."
    route = " through SLASHFEED_PROXY_URL" if proxied else ""
    if isinstance(error, httpx.ConnectError | httpx.ProxyError):
        return f"Could not connect to {host}{route}: {reason.rpartition('] ')[2]}."
    return f"The answer from {host}{route} broke off: {reason.rpartition('] ')[2].rstrip('.')}."
