"""An httpx transport that connects only to checked addresses, and gives up at a deadline."""

import ssl
import time
from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any

import httpcore
import httpx

from scrapers.net.guard import Guard

# httpx times each read alone, so a server that drips one byte at a time would never time out.
deadline: ContextVar[float] = ContextVar("deadline")
# A host whose first address is dead, often IPv6, must leave time for the next.
CONNECT_SECONDS = 8
# httpcore scans every pooled connection at each request, so a larger pool is slower.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=4)


def guarded_transport(guard: Guard, proxy_url: str, tls: ssl.SSLContext | None) -> httpx.HTTPTransport:
    """With a proxy every connection goes to the proxy, which may be private: the caller checks each target."""
    transport = httpx.HTTPTransport(tls or True, limits=_LIMITS, proxy=proxy_url or None)
    # httpx has no public way to pass a backend. The guard's tests fail if this attribute goes.
    transport._pool._network_backend = _Backend(None if proxy_url else guard)
    return transport


def _time_left() -> float:
    left = deadline.get() - time.monotonic()
    if left <= 0:
        raise httpcore.ReadTimeout
    return left


class _Backend(httpcore.NetworkBackend):
    def __init__(self, guard: Guard | None) -> None:
        self._guard = guard
        self._sockets = httpcore.SyncBackend()

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        *others, last = self._guard.resolve(host, port) if self._guard else [host]
        for address in others:
            try:
                return _Stream(self._sockets.connect_tcp(address, port, min(CONNECT_SECONDS, _time_left())))
            except httpcore.ConnectError, httpcore.ConnectTimeout:
                continue
        return _Stream(self._sockets.connect_tcp(last, port, _time_left()))


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _time_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, _time_left()))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)

    def close(self) -> None:
        self._stream.close()
