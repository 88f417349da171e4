import gzip
import itertools
import ssl
import time
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import brotli
import pytest
import trustme

from scrapers.net.client import MEGABYTE, Client, Request
from scrapers.net.errors import FetchError, StatusError
from scrapers.net.profile import Profile
from tests.support.parts import free_port
from tests.support.web import Reply, redirect

PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": lambda data: brotli.compress(data, quality=1)}


@pytest.mark.parametrize("encoding", PACKERS)
def test_compressed_answers_are_unpacked(http, server, encoding):
    server["/"] = Reply(PACKERS[encoding](b"hello"), headers={"Content-Encoding": encoding})
    assert http.fetch(Request(server.url())).page.text == "hello"
    assert encoding in server.hits[0].headers["Accept-Encoding"]
    assert "SlashFeed/" in server.hits[0].headers["User-Agent"]


@pytest.mark.parametrize("encoding", PACKERS)
def test_the_size_limit_counts_unpacked_bytes(http, server, encoding):
    server["/"] = Reply(PACKERS[encoding](bytes(8 * MEGABYTE)), headers={"Content-Encoding": encoding})
    with pytest.raises(FetchError, match="limit of 1 MB"):
        http.fetch(Request(server.url(), max_bytes=MEGABYTE))


def test_an_endless_answer_is_cut_off(http, server):
    server["/"] = Reply(itertools.repeat(bytes(65536)))
    with pytest.raises(FetchError, match="limit of 1 MB"):
        http.fetch(Request(server.url(), max_bytes=MEGABYTE))


def test_a_dripping_answer_meets_the_deadline(http, server):
    server["/"] = Reply(time.sleep(0.05) or b"x" for _ in range(200))
    with pytest.raises(FetchError, match=r"within 0\.3 seconds"):
        http.fetch(Request(server.url(), seconds=0.3))


@pytest.mark.parametrize(
    ("first", "second", "moved_to"), [(301, 308, "/c"), (301, 302, "/b"), (302, 301, None), (307, 303, None)]
)
def test_only_leading_permanent_redirects_count_as_a_move(http, server, first, second, moved_to):
    server["/a"], server["/b"], server["/c"] = redirect("/b", first), redirect("c", second), "end"
    seen = []
    response = http.fetch(Request(server.url("/a")), seen.append)
    assert response.page.url == server.url("/c")
    assert response.moved_to == (server.url(moved_to) if moved_to else "")
    assert seen == [server.url(path) for path in ("/a", "/b", "/c")]


@pytest.mark.parametrize(
    ("location", "message"), [("/", "loop"), ("file:///nothing", "Only http"), ("http://[x/", "malformed")]
)
def test_bad_redirects_are_explained(http, server, location, message):
    server["/"] = redirect(location)
    with pytest.raises(FetchError, match=message):
        http.fetch(Request(server.url()))


def test_secrets_go_to_their_own_origin_alone(http, make_server):
    own, other = make_server(), make_server()
    own["/"], other["/"] = redirect(other.url()), "end"
    profile = Profile(own.origin, username="ü", password="p", cookies="a=1", headers=(("X-Key", "k"),))
    http.fetch(Request(own.url(), profile))
    names = ("Authorization", "Cookie", "X-Key")
    assert [own.hits[0].headers[name] for name in names] == ["Basic w7w6cA==", "a=1", "k"]
    assert [other.hits[0].headers[name] for name in names] == [None, None, None]


def test_a_cookie_lasts_for_one_chain_of_redirects(http, server):
    server["/a"], server["/b"] = Reply(status=302, headers={"Location": "/b", "Set-Cookie": "s=1"}), "end"
    http.fetch(Request(server.url("/a")))
    http.fetch(Request(server.url("/b")))
    assert [hit.headers["Cookie"] for hit in server.hits_on("/b")] == ["s=1", None]


def test_validators_go_back_byte_for_byte(http, server):
    server["/"] = Reply(headers={"ETag": 'W/"caf\xe9"', "Last-Modified": "yesterday", "Cache-Control": "max-age=90"})
    first = http.fetch(Request(server.url()))
    http.fetch(Request(server.url(), headers=first.validators.as_headers()))
    sent = server.hits[1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"], first.fresh_seconds) == ('W/"caf\xe9"', "yesterday", 90)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_read_in_both_forms(http, server, as_date):
    value = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True) if as_date else "600"
    server["/"] = Reply(status=429, headers={"Retry-After": value})
    with pytest.raises(StatusError, match="429 Too Many Requests") as caught:
        http.fetch(Request(server.url()))
    assert caught.value.retry_after == pytest.approx(600, abs=30)


def test_a_closed_port_is_explained(http):
    with pytest.raises(FetchError, match=r"Could not connect to 127\.0\.0\.1: Connection refused"):
        http.fetch(Request(f"http://127.0.0.1:{free_port()}/"))


def test_certificates_are_verified(http, make_server, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server = make_server(tls=context)
    server["/"] = "secure"
    with pytest.raises(FetchError, match=r"certificate of 127\.0\.0\.1 is not valid"):
        http.fetch(Request(server.url()))
    with authority.cert_pem.tempfile() as path:
        monkeypatch.setenv("SSL_CERT_FILE", path)
        assert Client(http.guard).fetch(Request(server.url())).page.text == "secure"
