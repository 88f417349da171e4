"""Where a page can and cannot reach, on every renderer. All targets are this test's own listeners."""

import select
import socket
import ssl
from contextlib import ExitStack

import httpx
import pytest
import trustme

from scrapers.browser.confinement import Confinement
from scrapers.browser.page_script import LoadFailed
from scrapers.browser.renderer import RenderError, RendererUnavailable, RenderRequest
from scrapers.net import proxy_tls
from scrapers.net.errors import AddressRefused, FetchError
from scrapers.net.profile import Profile
from scrapers.net.proxy_address import ProxyAddress
from tests.scrapers.browser.side_by_side import render_all
from tests.support.chromium import OUT_OF_REACH
from tests.support.parts import wait_for
from tests.support.web import Reply, redirect

POST = "<article>Done</article>"
# Each kind of request goes to a port of its own, so that a leak is named.
ATTEMPTS = {
    "fetch": "fetch('http://HOST/', {mode: 'no-cors'})",
    "redirect": "fetch('/bounce?HOST', {mode: 'no-cors'})",
    "https": "fetch('https://HOST/', {mode: 'no-cors'})",
    "frame": "add('iframe').src = 'http://HOST/'",
    "script": "add('script').src = 'http://HOST/'",
    "beacon": "navigator.sendBeacon('http://HOST/', 'x')",
    "events": "new EventSource('http://HOST/')",
    "websocket": "new WebSocket('ws://HOST/')",
    "worker": "new Worker('/worker.js?HOST')",
    "service worker": "navigator.serviceWorker.register('/worker.js?HOST', {scope: '/HOST'})",
    "webrtc": "call(window, 'stun:HOST')",
    "webrtc over tcp": "call(window, 'turn:HOST?transport=tcp')",
    "webrtc in a frame": "call(add('iframe').contentWindow, 'stun:HOST')",
}
PAGE = """<body><script>
    const add = (name) => document.body.appendChild(document.createElement(name));
    async function call(scope, urls) {
      const peer = new scope.RTCPeerConnection({iceServers: [{urls, username: "u", credential: "p"}]});
      peer.createDataChannel("x");
      await peer.setLocalDescription();
    }
    for (const attempt of [ATTEMPTS]) Promise.resolve().then(attempt).catch(() => {});
    fetch("/arrived").then(() => setTimeout(() => add("article").append("Done"), 500));
    </script>"""


def request_for(url, **options):
    return RenderRequest(url, wait_for=("article",), **options)


@pytest.fixture
def listen():
    """A listener on `host` for each kind of request, with the script that makes it."""
    with ExitStack() as stack:

        def on(host):
            for kind, script in ATTEMPTS.items():
                listener = socket.socket(type=socket.SOCK_DGRAM if "stun:" in script else socket.SOCK_STREAM)
                stack.enter_context(listener).bind((host, 0))
                if listener.type == socket.SOCK_STREAM:
                    listener.listen()
                yield kind, listener, "() => " + script.replace("HOST", f"{host}:{listener.getsockname()[1]}")

        yield lambda host: list(on(host))


def arrivals(attempts):
    return {kind for kind, listener, _ in attempts if select.select([listener], [], [], 0)[0]}


def test_every_kind_of_request_reaches_a_permitted_host_and_none_a_private_one(renderer, site, listen):
    # Browserless listens on this private address, and would exempt it from the proxy.
    private, permitted = listen("127.0.0.1"), listen("127.0.0.3")
    expected = {kind for kind in ATTEMPTS if "webrtc" not in kind}
    site["/"] = PAGE.replace("ATTEMPTS", ", ".join(script for _, _, script in private + permitted))
    site["/bounce"] = lambda hit: redirect(f"http://{hit.path.partition('?')[2]}/")
    site["/worker.js"] = Reply("fetch(`http://${location.search.slice(1)}/`)", type="text/javascript")
    site["/arrived"] = lambda hit: wait_for(lambda: arrivals(permitted) >= expected) and "All"
    renderer.render(request_for(site.url()))
    assert arrivals(permitted) >= expected
    assert arrivals(private) == set()


def test_a_page_that_leads_somewhere_private_is_refused(renderer, site, make_server, tmp_path):
    private = make_server("127.0.0.9")
    (tmp_path / "secret.html").write_text(POST)
    file_url = (tmp_path / "secret.html").as_uri()
    site["/redirect"] = redirect(private.url())
    site["/https"] = redirect(private.url().replace("http", "https"))
    site["/script"] = f"<script>setTimeout(() => location.href = '{private.url()}', 200)</script>"
    site["/file"] = redirect(file_url)
    urls = [private.url(), file_url, *map(site.url, ("/redirect", "/https", "/script", "/file"))]
    requests = {url: request_for(url) for url in urls} | {"no rules": RenderRequest(site.url("/redirect"))}
    results = render_all(renderer, requests)
    assert isinstance(results.pop(site.url("/file")), RenderError)
    assert {url: type(error) for url, error in results.items()} == dict.fromkeys(results, AddressRefused)
    assert "SLASHFEED_ALLOW_NETWORKS" in str(results[site.url("/script")])
    assert private.hits == []


@pytest.fixture
def make_tls(monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    proxy_tls.towards_site.cache_clear()

    def make(trusted=True):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (authority if trusted else trustme.CA()).issue_cert("127.0.0.2", "127.0.0.3").configure_cert(context)
        return context

    yield make
    proxy_tls.towards_site.cache_clear()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_feeds_secrets_reach_its_own_origin_alone(renderer, make_server, make_tls, scheme):
    tls = make_tls() if scheme == "https" else None
    own, other_port, other_host = (make_server(f"127.0.0.{n}", tls=tls) for n in (2, 2, 3))
    own["/away"] = redirect(other_host.url("/redirected"))
    other_host["/ask"] = Reply("", 401, headers={"WWW-Authenticate": 'Basic realm="x"'})
    urls = ["/api", "/away", other_port.url(), other_host.url("/ask")]
    own["/"] = Reply(
        f"""<body><script>const options = {{mode: "no-cors", credentials: "include"}};
        Promise.allSettled({urls}.map((url) => fetch(url, options))).then(
        () => document.body.innerHTML = "{POST}")</script>""",
        headers={"Set-Cookie": "visit=new"},
    )
    profile = Profile(own.origin, "Agent/1", "ann", "pw", "session=s3cret; visit=old", (("X-Key", "k3y"),))
    assert POST in renderer.render(request_for(own.url(), profile=profile)).page.text

    def secrets(hit):
        return hit.headers["Authorization"], hit.headers["X-Key"], hit.headers["Cookie"]

    assert secrets(own.hits[0]) == ("Basic YW5uOnB3", "k3y", "session=s3cret; visit=old")
    assert secrets(own.hits_on("/api")[0]) == ("Basic YW5uOnB3", "k3y", "session=s3cret; visit=new")
    # The site's own cookie goes to every port of its host, as in any browser.
    assert {secrets(hit) for hit in other_port.hits} == {(None, None, "visit=new")}
    assert {secrets(hit) for hit in other_host.hits} == {(None, None, None)}
    assert other_host.hits_on("/redirected")[0].headers["User-Agent"] == "Agent/1"


def test_a_bad_certificate_fails_with_secrets_and_without(renderer, make_server, make_tls):
    site = make_server("127.0.0.2", tls=make_tls(trusted=False))
    with_secrets = request_for(site.url(), profile=Profile(site.origin, cookies="session=s3cret"))
    results = render_all(renderer, {"with": with_secrets, "without": request_for(site.url())})
    assert isinstance(results["with"], FetchError)
    assert "certificate" in str(results["with"])
    # Browserless does not pass on the browser's code, so there the proxy's own handshake names the cause.
    cause = "certificate of 127.0.0.2 is not valid" if renderer.name == "browserless" else "ERR_CERT_AUTHORITY_INVALID"
    assert cause in str(results["without"])
    assert site.hits == []


def test_a_failure_is_not_blamed_on_another_request_of_the_browser(client, site, make_server):
    private = make_server("127.0.0.9")

    def visit(proxy):
        login = f"//{proxy.username}:{proxy.password}@"
        with pytest.raises(httpx.TransportError):
            httpx.get(private.url(), proxy=proxy.url.replace("//", login))
        raise LoadFailed(site.url(), "ERR_CERT_DATE_INVALID")

    with pytest.raises(LoadFailed, match="ERR_CERT_DATE_INVALID"):
        Confinement(client, ProxyAddress()).render(RenderRequest(site.url()), visit)


@pytest.mark.parametrize("kind", ["cdp", pytest.param("browserless", marks=pytest.mark.slow)])
def test_a_browser_that_cannot_reach_the_proxy_renders_only_with_it_off(make_renderer, kind, site):
    site["/"] = POST
    with pytest.raises(RendererUnavailable, match="SLASHFEED_BROWSER_PROXY"):
        make_renderer(kind, ProxyAddress(OUT_OF_REACH)).render(request_for(site.url()))
    assert site.hits == []

    hosted = make_renderer(kind, None)
    assert POST in hosted.render(request_for(site.url())).page.text
    with pytest.raises(RenderError, match="SLASHFEED_BROWSER_PROXY"):
        hosted.render(request_for(site.url(), profile=Profile(site.origin, cookies="session=s3cret")))
