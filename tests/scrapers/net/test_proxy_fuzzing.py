import socket
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.scrapers.net.test_proxy import connect, get, open_proxy, send

PIECES = [
    "OPEN",
    "CLOSED",
    "http://",
    "https://",
    "ws://",
    "file://",
    "/",
    "@",
    "#",
    "?",
    "[",
    "]",
    ":",
    "\\",
    "%2f",
    "é",
]
HEADERS = ["", "Content-Length: -1\r\n", "Transfer-Encoding: x\r\n", "Origin: http://[\r\n", "Upgrade: é\r\n", ":\r\n"]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_no_request_crashes_the_proxy_or_reaches_a_refused_host(make_server, monkeypatch):
    permitted, refused, resolve = make_server("127.0.0.2"), make_server("127.0.0.3"), socket.getaddrinfo
    permitted["/"] = "Hello"
    with open_proxy() as proxy:
        ours = {(permitted.host, permitted.port), (refused.host, refused.port)}
        ours.add(("127.0.0.1", int(proxy.url.rpartition(":")[2])))

        def only_ours(host, port, *given, **named):
            """No generated address may cause a lookup, or a connection to anything else."""
            if (host, port) not in ours:
                raise socket.gaierror
            return resolve(host, port, *given, **named)

        monkeypatch.setattr(socket, "getaddrinfo", only_ours)

        @settings(suppress_health_check=list(HealthCheck))
        @given(
            st.sampled_from(["GET", "POST", "CONNECT"]),
            st.lists(st.sampled_from(PIECES), max_size=6),
            st.sampled_from(HEADERS),
        )
        def ask(method, pieces, header):
            target = "".join(pieces).replace("OPEN", f"{permitted.host}:{permitted.port}")
            with connect(proxy) as browser, suppress(ConnectionError):
                send(browser, proxy, f"{method} {target.replace('CLOSED', f'{refused.host}:{refused.port}')}", header)
                assert browser.recv(5) in (b"HTTP/", b"")

        ask()
        assert (get(proxy, permitted.url()).text, refused.hits) == ("Hello", [])
