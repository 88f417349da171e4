"""The filtering proxy, with httpx in place of a browser."""

import socket

import httpx
import pytest

from scrapers.net import proxy as proxy_module
from scrapers.net.client import Client
from scrapers.net.errors import AddressRefused
from scrapers.net.guard import Guard
from scrapers.net.profile import ANONYMOUS, Profile
from scrapers.net.proxy import FilteringProxy
from scrapers.net.proxy_address import ProxyAddress
from tests.support.parts import free_port
from tests.support.web import Reply

GUARD = Guard.allowing("127.0.0.2")


def open_proxy(profile=ANONYMOUS, proxy_url="", address=None):
    return FilteringProxy(Client(GUARD, proxy_url), address or ProxyAddress(), profile)


def get(proxy, url, password=None, **options):
    through = httpx.Proxy(proxy.url, auth=(proxy.username, password or proxy.password))
    return httpx.get(url, proxy=through, trust_env=False, **options)


def connect(proxy):
    url = httpx.URL(proxy.url)
    return socket.create_connection((url.host, url.port), 10)


def send(browser, proxy, line, headers=""):
    login = httpx.BasicAuth(proxy.username, proxy.password).auth_flow(httpx.Request("GET", proxy.url))
    password = next(login).headers["Authorization"]
    browser.sendall(f"{line} HTTP/1.1\r\nHost: x\r\nProxy-Authorization: {password}\r\n{headers}\r\n".encode())


@pytest.fixture
def site(make_server):
    site = make_server("127.0.0.2")
    site["/"] = "Hello"
    return site


def test_it_serves_its_own_render_alone_and_only_while_that_lasts(site):
    with open_proxy() as proxy, open_proxy() as other:
        assert httpx.get(site.url(), proxy=proxy.url, trust_env=False).status_code == 407
        assert get(proxy, site.url(), other.password).status_code == 407
        assert (site.hits, proxy.was_used) == ([], False)
        assert get(proxy, site.url("/?q=a%20b")).text == "Hello"
    assert [(hit.path, hit.headers["Proxy-Authorization"]) for hit in site.hits] == [("/?q=a%20b", None)]
    with pytest.raises(httpx.ConnectError):
        get(proxy, site.url())


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_private_address_is_hung_up_on_and_the_reason_kept(make_server, scheme):
    private = make_server("127.0.0.9")
    url = private.url().replace("http", scheme)
    with open_proxy() as proxy, pytest.raises(httpx.TransportError):
        get(proxy, url)
    assert isinstance(proxy.failure(url), AddressRefused)
    assert private.hits == []


def test_it_goes_out_through_the_clients_own_proxy_after_asking_the_guard(site, make_server):
    private = make_server("127.0.0.9")
    everywhere = Client(Guard.allowing("127.0.0.0/8"))
    with FilteringProxy(everywhere, ProxyAddress(), ANONYMOUS) as outer:
        outer_url = outer.url.replace("://", f"://{outer.username}:{outer.password}@")
        with open_proxy(proxy_url=outer_url) as proxy, connect(proxy) as browser:
            with pytest.raises(httpx.TransportError):
                get(proxy, private.url())
            assert not outer.was_used
            send(browser, proxy, f"CONNECT {site.host}:{site.port}")
            assert browser.recv(1000).startswith(b"HTTP/1.1 200")
            assert outer.was_used
            browser.sendall(b"GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
            assert browser.makefile("rb").read().endswith(b"Hello")
            outer.was_used = False
            assert get(proxy, site.url()).text == "Hello"
            assert outer.was_used


def test_another_sites_script_gets_no_secrets_added(site):
    with open_proxy(Profile(site.origin, cookies="session=s3cret")) as proxy:
        for origin in (site.origin, "http://127.0.0.3", "null"):
            get(proxy, site.url(), headers={"Origin": origin})
    assert [hit.headers["Cookie"] for hit in site.hits] == ["session=s3cret", None, None]


def test_a_websocket_of_the_feeds_origin_gets_the_secrets_and_stays_open():
    with socket.create_server(("127.0.0.2", 0)) as listener:
        authority = f"127.0.0.2:{listener.getsockname()[1]}"
        with open_proxy(Profile(f"http://{authority}", cookies="a=1")) as proxy, connect(proxy) as browser:
            send(browser, proxy, f"CONNECT {authority}")
            browser.recv(1000)
            browser.sendall(b"GET /live HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
            with listener.accept()[0] as site:
                assert b"Cookie: a=1\r\nConnection: Upgrade\r\n" in site.recv(1000)
                browser.sendall(b"ping")
                assert site.recv(4) == b"ping"


def test_an_endless_download_is_cut_off(site, monkeypatch):
    monkeypatch.setattr(proxy_module, "MAX_BYTES", 1_000_000)
    site["/endless"] = Reply(iter(lambda: b"x" * 65536, None))
    with open_proxy() as proxy:
        assert len(get(proxy, site.url("/endless")).content) < 2_000_000
    assert proxy.overflowed


def test_closing_ends_the_connections_that_are_open(site):
    with open_proxy() as proxy:
        browser = connect(proxy)
        send(browser, proxy, f"CONNECT {site.host}:{site.port}")
        assert browser.recv(1000).startswith(b"HTTP/1.1 200")
    with browser:
        assert browser.recv(1000) == b""


@pytest.mark.parametrize("line", ["GET /", "GET ftp://127.0.0.2/", "CONNECT [", "CONNECT 127.0.0.2:99999", "nonsense"])
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_malformed_request_costs_only_its_connection(site, line):
    with open_proxy() as proxy, connect(proxy) as browser:
        send(browser, proxy, line)
        assert browser.recv(1000) == b""
        assert get(proxy, site.url()).text == "Hello"


def test_renders_side_by_side_take_the_ports_after_a_fixed_one():
    address = ProxyAddress("127.0.0.4", free_port())
    with open_proxy(address=address) as first, open_proxy(address=address) as second:
        assert first.url == f"http://127.0.0.4:{address.port}"
        assert address.port < httpx.URL(second.url).port < address.port + 16


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("", "http://127.0.0.1:0"),
        ("app", "http://app:0"),
        ("localhost:3128", "http://127.0.0.1:3128"),
        ("http://slash_feed.lan:3128/", "http://slash_feed.lan:3128"),
        ("::1", "http://[::1]:0"),
        ("[::1]:3128", "http://[::1]:3128"),
    ],
)
def test_the_address_is_a_host_with_or_without_a_port_or_a_url(text, url):
    address = ProxyAddress.parse(text)
    assert address.url(address.port) == url


@pytest.mark.parametrize("text", ["https://app", "app:port", "app:70000", "a b", "app;direct", "http://app/x", ":80"])
def test_any_other_address_is_refused(text):
    with pytest.raises(ValueError):
        ProxyAddress.parse(text)
