"""The filtering proxy: a browser's only way out, under the same guard as the HTTP client.

Each render has its own, with its own password, for as long as the render lasts. It also adds the feed's secrets to
requests for the feed's origin, because a browser would send them to every host.
"""

import secrets
import selectors
import socket
import ssl
import threading
from base64 import b64encode
from contextlib import ExitStack, suppress
from typing import Self

import httpx

from scrapers.net.client import MEGABYTE, Client
from scrapers.net.errors import FetchError
from scrapers.net.profile import Profile
from scrapers.net.proxy_address import ProxyAddress
from scrapers.net.proxy_request import BrowserRequest
from scrapers.net.proxy_tls import towards_browser
from scrapers.net.proxy_upstream import Upstream, port_of

# All that one page may download. Heavy news pages come to about 20 MB without their images.
MAX_BYTES = 100 * MEGABYTE
# Chromium opens at most 32 to a proxy, and WebSockets besides.
MAX_CONNECTIONS = 128
MAX_POSTS = 50
# For one read or write. A silent connection may stay for as long as the render does.
_STALL_SECONDS = 20
_CHUNK_BYTES = 65536
_TLS_HANDSHAKE = b"\x16"
_CHALLENGE = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="SlashFeed"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n'
)


class FilteringProxy:
    """A context manager. A request that it refuses, or cannot pass on, is hung up on: no status is ever made up."""

    username = "slashfeed"

    def __init__(self, client: Client, address: ProxyAddress, profile: Profile) -> None:
        """Raises OSError if there is no port to listen on."""
        self._upstream = Upstream(client.guard, client.proxy_url)
        self._profile = profile
        self._listener = address.listen()
        self._closing, self._closed = socket.socketpair()
        self._slots = threading.Semaphore(MAX_CONNECTIONS)
        self._bytes_left = MAX_BYTES
        self._failures: dict[tuple[str, int], FetchError] = {}
        self.url = address.url(self._listener.getsockname()[1])
        self.password = secrets.token_hex(16)
        self._login = b"Basic " + b64encode(f"{self.username}:{self.password}".encode())
        # If so, the browser must accept any certificate.
        self.opens_tls = bool(profile.secret_headers(profile.origin))
        self.was_used = False
        # The URL and body of each POST of JSON that could be read.
        self.posts: list[tuple[str, str]] = []

    def __enter__(self) -> Self:
        self._accepting = threading.Thread(target=self._accept, name="proxy", daemon=True)
        self._accepting.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()
        self._accepting.join()

    def failure(self, url: str) -> FetchError | None:
        """Why `url` did not load; else the latest failure, since a browser does not say where it was redirected."""
        failures = dict(self._failures)
        with suppress(httpx.InvalidURL, ValueError, KeyError):
            return failures[_server(httpx.URL(url))]
        return next(reversed(failures.values()), None)

    def tls_failure(self, url: str) -> FetchError | None:
        """A tunnel hides the browser's handshake, so this makes one of its own."""
        try:
            if (target := httpx.URL(url)).scheme == "https" and target.host:
                self._upstream.check_tls(target)
        except FetchError as error:
            return error
        except httpx.InvalidURL, ValueError:
            pass
        return None

    def _accept(self) -> None:
        with self._listener, self._closed, selectors.PollSelector() as waiting:
            waiting.register(self._listener, selectors.EVENT_READ)
            waiting.register(self._closed, selectors.EVENT_READ)
            while all(key.fileobj is self._listener for key, _ in waiting.select()):
                with suppress(OSError):
                    browser, _ = self._listener.accept()
                    if self._slots.acquire(blocking=False):
                        threading.Thread(target=self._serve, args=(browser, self._closed.dup()), daemon=True).start()
                    else:
                        browser.close()

    def _serve(self, browser: socket.socket, closed: socket.socket) -> None:
        # Either side may hang up or talk nonsense at any point, which costs only this connection.
        with suppress(OSError, ValueError, httpx.InvalidURL), ExitStack() as stack:
            stack.callback(self._slots.release)
            stack.enter_context(closed)
            stack.enter_context(browser).settimeout(_STALL_SECONDS)
            browser.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request = BrowserRequest.read(browser)
            if not secrets.compare_digest(request.header("proxy-authorization"), self._login):
                browser.sendall(_CHALLENGE)
                return
            self.was_used = True
            url = httpx.URL(f"https://{request.target}" if request.method == "CONNECT" else request.target)
            if url.scheme not in ("http", "https") or not url.host:
                return
            try:
                if request.method == "CONNECT":
                    self._tunnel(browser, url, closed)
                else:
                    self._forward(browser, request, url, "/" + "".join(request.target.split("/", 3)[3:]), closed)
            except FetchError as error:
                self._failures[_server(url)] = error

    def _tunnel(self, browser: socket.socket, url: httpx.URL, closed: socket.socket) -> None:
        established = b"HTTP/1.1 200 Connection established\r\n\r\n"
        if not self.opens_tls:
            with self._upstream.tunnel(url) as site:
                browser.sendall(established)
                self._relay(browser, site, closed, both_ways=True)
            return
        browser.sendall(established)
        if browser.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
            browser = towards_browser().wrap_socket(browser, server_side=True)
        else:
            url = url.copy_with(scheme="http", port=port_of(url))
        with browser:
            request = BrowserRequest.read(browser)
            self._forward(browser, request, url, request.target, closed)

    def _forward(
        self, browser: socket.socket, request: BrowserRequest, url: httpx.URL, target: str, closed: socket.socket
    ) -> None:
        headers = request.headers_for(url, self._profile, self._login)
        site, opening = self._upstream.request(request.method, url, target)
        if request.method == "POST" and b"json" in request.header("content-type") and len(self.posts) < MAX_POSTS:
            self.posts.append((f"{url.scheme}://{url.netloc.decode()}{target}", request.body.decode(errors="replace")))
        with site:
            site.sendall(opening.encode() + headers + request.body)
            self._relay(browser, site, closed, both_ways=request.upgrades)

    def _relay(self, browser: socket.socket, site: socket.socket, closed: socket.socket, *, both_ways: bool) -> None:
        """One way, it carries a single answer: a second request might be meant for another host."""
        unmarked = not both_ways
        with selectors.PollSelector() as waiting:
            for source, destination in ((closed, None), (browser, site if both_ways else None), (site, browser)):
                source.setblocking(False)
                waiting.register(source, selectors.EVENT_READ, (source, destination))
            while self._bytes_left > 0:
                for key, _ in waiting.select():
                    source, destination = key.data
                    try:
                        data = source.recv(_CHUNK_BYTES)
                    except ssl.SSLWantReadError, BlockingIOError:
                        continue
                    if not data or destination is None:
                        return
                    if unmarked and b"\n" in data:
                        data, unmarked = data.replace(b"\n", b"\nConnection: close\r\n", 1), False
                    self._bytes_left -= len(data)
                    destination.settimeout(_STALL_SECONDS)
                    destination.sendall(data)
                    destination.setblocking(False)

    @property
    def overflowed(self) -> bool:
        return self._bytes_left <= 0


def _server(url: httpx.URL) -> tuple[str, int]:
    return url.host, port_of(url)
