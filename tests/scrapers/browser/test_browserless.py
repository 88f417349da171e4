"""The sidecar's own answers. A stand-in gives those that the real one cannot be made to give on demand."""

import json

import pytest

from scrapers.browser.browserless import Browserless
from scrapers.browser.confinement import Confinement
from scrapers.browser.renderer import RenderError, RendererUnavailable, RenderRequest
from scrapers.browser.sidecar import Sidecar
from scrapers.net.errors import StatusError
from scrapers.net.proxy_address import ProxyAddress
from tests.support.parts import free_port
from tests.support.web import Reply

POST = "<article>Done</article>"


@pytest.fixture
def render(client, site):
    site["/"] = POST

    def renderer_at(url, token="t0ken", path="", address=None):
        renderer = Browserless(Sidecar(url, token, path), Confinement(client, address))
        return lambda: renderer.render(RenderRequest(site.url(), wait_for=("article",)))

    return renderer_at


def posted_to(server):
    return [hit.path.partition("?")[0] for hit in server.hits if hit.method == "POST"]


def test_a_wrong_path_falls_back_on_the_real_sidecar(render, browserless):
    assert POST in render(browserless.url, browserless.token, "/chrome/content")().page.text


def test_a_wrong_token_is_named(render, browserless):
    with pytest.raises(RendererUnavailable, match="SLASHFEED_BROWSERLESS_TOKEN"):
        render(browserless.url, "wrong")()


def test_a_sidecar_that_is_down_is_named_without_its_token(render):
    with pytest.raises(RendererUnavailable, match="unreachable") as raised:
        render(f"http://127.0.0.1:{free_port()}/?token=s3cret")()
    assert "s3cret" not in str(raised.value)


def test_the_working_path_is_remembered_until_it_answers_404(render, server):
    server["/content"] = POST
    attempt = render(server.url(), path="own")
    attempt()
    attempt()
    assert posted_to(server) == ["/own", "/chromium/content", "/content", "/content"]
    assert all(hit.headers["Authorization"] == "Bearer t0ken" and "t0ken" not in hit.path for hit in server.hits)

    server.hits.clear()
    server.routes = {"/chrome/content": POST}
    attempt()
    assert posted_to(server) == ["/content", "/own", "/chromium/content", "/chrome/content"]

    server.routes = {}
    with pytest.raises(RendererUnavailable, match="no path works"):
        attempt()


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (Reply("Too many requests", 429), RendererUnavailable, "full"),
        (Reply('"waitForFunction" is not allowed', 400), RendererUnavailable, "version 2"),
        (Reply("Bad gateway", 502), RendererUnavailable, "502"),
        (Reply("Request has timed out", 408), RenderError, "still loading"),
        (Reply("Target closed", 500), RenderError, "Target closed"),
        (Reply("<html><body></body></html>"), RenderError, "could not load"),
        (Reply(POST, headers={"X-Response-Code": "404"}), StatusError, "404"),
    ],
)
def test_each_failure_is_told_apart_and_tries_no_other_path(render, server, reply, error, message):
    server["/chromium/content"] = reply
    with pytest.raises(error, match=message):
        render(server.url())()
    assert posted_to(server) == ["/chromium/content"]


def test_a_page_that_came_past_the_proxy_is_not_accepted(render, server):
    server["/chromium/content"] = POST
    with pytest.raises(RendererUnavailable, match="SLASHFEED_BROWSER_PROXY"):
        render(server.url(), address=ProxyAddress())()


def pressure(**load):
    return json.dumps({"pressure": {"running": 0, "queued": 0, "maxConcurrent": 2, "reason": ""} | load})


@pytest.mark.parametrize(
    ("load", "message"),
    [({"reason": "memory"}, "memory"), ({"queued": 1}, "full"), ({"reason": "cpu", "running": 1}, "CPU")],
)
def test_a_sidecar_under_pressure_is_given_no_page(render, server, load, message):
    server["/pressure"] = pressure(**load)
    with pytest.raises(RendererUnavailable, match=message):
        render(server.url())()
    assert posted_to(server) == []


def test_an_idle_sidecar_on_a_busy_machine_still_renders(render, server):
    server["/pressure"], server["/chromium/content"] = pressure(reason="cpu"), POST
    assert POST in render(server.url())().page.text
