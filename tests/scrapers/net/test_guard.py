import socket
from ipaddress import ip_address

import pytest

from scrapers.net.client import Client, Request
from scrapers.net.errors import AddressRefused
from scrapers.net.guard import Guard
from scrapers.net.sites import origin_of, site_of
from tests.support.web import redirect

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.192 224.0.0.1
255.255.255.255 168.63.129.16 :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1
2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_are_not_permitted(address):
    assert not Guard().permits(ip_address(address))


@pytest.mark.parametrize("address", ["8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"])
def test_public_addresses_are_permitted(address):
    assert Guard().permits(ip_address(address))


def test_an_allowed_range_opens_that_range_only():
    guard = Guard.allowing("192.168.1.0/24, fd00::/8")
    assert [guard.permits(ip_address(a)) for a in ("192.168.1.9", "fd00::2", "192.168.2.9")] == [True, True, False]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelled(server, host):
    with pytest.raises(AddressRefused, match="SLASHFEED_ALLOW_NETWORKS"):
        Client(Guard()).fetch(Request(f"http://{host}:{server.port}/"))
    assert server.hits == []


def test_each_redirect_is_checked(make_server):
    public, private = make_server("127.0.0.2"), make_server("127.0.0.3")
    public["/"] = redirect(private.url())
    with pytest.raises(AddressRefused):
        Client(Guard.allowing("127.0.0.2/32")).fetch(Request(public.url()))
    assert (len(public.hits), private.hits) == (1, [])


def test_the_connection_goes_to_the_address_that_was_checked(make_server, monkeypatch):
    public = make_server("127.0.0.2")
    private = make_server("127.0.0.3", port=public.port)
    public["/"] = "public"
    answers, resolve = iter(["127.0.0.2", "127.0.0.3"]), socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: resolve(next(answers) if host == "flip.test" else host, *a, **k)
    )
    response = Client(Guard.allowing("127.0.0.2/32")).fetch(Request(f"http://flip.test:{public.port}/"))
    assert (response.page.text, private.hits) == ("public", [])


def test_a_private_proxy_carries_permitted_requests_only(make_server):
    proxy, site = make_server("127.0.0.3"), make_server("127.0.0.2")
    proxy[site.url("/feed")] = "through the proxy"
    client = Client(Guard.allowing("127.0.0.2/32"), proxy.origin)
    assert client.fetch(Request(site.url("/feed"))).page.text == "through the proxy"
    with pytest.raises(AddressRefused):
        client.fetch(Request(proxy.url("/")))
    assert (len(proxy.hits), site.hits) == (1, [])


@pytest.mark.parametrize(
    ("url", "site", "origin"),
    [
        ("https://a.b.example.co.uk:443/x", "example.co.uk", "https://a.b.example.co.uk"),
        ("http://me:pw@one.github.io:81", "one.github.io", "http://one.github.io:81"),
        ("http://127.0.0.2:8000/", "127.0.0.2", "http://127.0.0.2:8000"),
        ("http://[::1]/", "::1", "http://[::1]"),
        ("https://www.Bücher.example/", "xn--bcher-kva.example", "https://www.xn--bcher-kva.example"),
        ("http://[broken/", "", ""),
    ],
)
def test_site_and_origin(url, site, origin):
    assert (site_of(url), origin_of(url)) == (site, origin)
