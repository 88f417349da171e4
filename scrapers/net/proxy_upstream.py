"""The filtering proxy's connections to sites: checked by the guard, and through SLASHFEED_PROXY_URL if it is set."""

import socket
import ssl
from contextlib import suppress
from http.client import HTTPException, HTTPResponse

import httpx
from w3lib.http import basic_auth_header

from scrapers.net.errors import FetchError
from scrapers.net.guard import Guard
from scrapers.net.proxy_tls import towards_site
from scrapers.net.transport import CONNECT_SECONDS


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


class Upstream:
    def __init__(self, guard: Guard, proxy_url: str) -> None:
        self._guard = guard
        self._proxy = httpx.Proxy(proxy_url) if proxy_url else None

    def tunnel(self, url: httpx.URL) -> socket.socket:
        """A bare connection to the URL's host and port."""
        connection = self._connect(url)
        if not self._proxy:
            return connection
        host = url.raw_host.decode()
        authority = f"[{host}]:{port_of(url)}" if ":" in host else f"{host}:{port_of(url)}"
        with suppress(OSError, HTTPException), HTTPResponse(connection, method="CONNECT") as answer:
            connection.sendall(f"CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n{self._login()}\r\n".encode())
            answer.begin()
            if answer.status == 200:
                return connection
        connection.close()
        raise FetchError(f"Could not connect to {url.host} through SLASHFEED_PROXY_URL.")

    def request(self, method: str, url: httpx.URL, target: str) -> tuple[socket.socket, str]:
        """A connection for one request, and the lines with which to begin it."""
        if url.scheme == "https":
            return _secured(self.tunnel(url), url), f"{method} {target} HTTP/1.1\r\n"
        if self._proxy:
            return self._connect(url), f"{method} http://{url.netloc.decode()}{target} HTTP/1.1\r\n{self._login()}"
        return self._connect(url), f"{method} {target} HTTP/1.1\r\n"

    def check_tls(self, url: httpx.URL) -> None:
        """Only a handshake, and none inside a proxy's own TLS. Raises FetchError."""
        with self.tunnel(url) as connection:
            if not isinstance(connection, ssl.SSLSocket):
                _secured(connection, url).close()

    def _connect(self, url: httpx.URL) -> socket.socket:
        addresses = [(address, port_of(url)) for address in self._guard.resolve(url.raw_host.decode(), port_of(url))]
        proxy = self._proxy.url if self._proxy else None
        for address in [(proxy.host, port_of(proxy))] if proxy else addresses:
            try:
                connection = socket.create_connection(address, CONNECT_SECONDS)
            except OSError as error:
                reason = error.strerror or "it did not answer"
                continue
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return _secured(connection, proxy) if proxy and proxy.scheme == "https" else connection
        raise FetchError(f"Could not connect to {url.host}{' through SLASHFEED_PROXY_URL' if proxy else ''}: {reason}.")

    def _login(self) -> str:
        if not self._proxy or not self._proxy.auth:
            return ""
        return f"Proxy-Authorization: {basic_auth_header(*self._proxy.auth, encoding='utf-8').decode()}\r\n"


def _secured(connection: socket.socket, url: httpx.URL) -> socket.socket:
    with connection:
        if isinstance(connection, ssl.SSLSocket):
            raise FetchError("To render a feed that has secrets, SLASHFEED_PROXY_URL must be an http:// address.")
        try:
            return towards_site().wrap_socket(connection, server_hostname=url.raw_host.decode())
        except ssl.SSLCertVerificationError as error:
            raise FetchError(f"The security certificate of {url.host} is not valid ({error.verify_message}).") from None
        except OSError:
            raise FetchError(f"No secure connection to {url.host} could be made.") from None
