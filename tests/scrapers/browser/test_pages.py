"""Odd and failing pages, on every renderer."""

import json

import lxml.html
import pytest

from scrapers.browser.actions import parse_actions
from scrapers.browser.renderer import DataRequest, RenderError, RenderRequest
from scrapers.net.errors import FetchError, StatusError
from scrapers.net.profile import USER_AGENT
from tests.scrapers.browser.conftest import KINDS
from tests.scrapers.browser.side_by_side import render_all
from tests.support.parts import free_port
from tests.support.web import Reply, redirect

POST = '<article><a href="/one">The first post</a></article>'


def request_for(site, path, *actions):
    return RenderRequest(site.url(path), wait_for=("article",), actions=parse_actions(list(actions)))


def texts(rendered, selector):
    return [element.text_content() for element in lxml.html.fromstring(rendered.page.text).cssselect(selector)]


def test_the_sites_own_failures_are_reported_as_such(renderer, site):
    site["/busy"] = Reply("<p>Slow down</p>", 429, headers={"Retry-After": "120"})
    site["/silent"] = Reply("", 503)
    site["/locked"] = Reply("Who is it?", 401, headers={"WWW-Authenticate": 'Basic realm="x"'})
    site["/onwards"] = "<script>location.replace('/missing')</script>"
    statuses = {"/missing": 404, "/busy": 429, "/silent": 503, "/locked": 401, "/onwards": 404}
    requests = {path: request_for(site, path) for path in statuses}
    closed = f"http://127.0.0.2:{free_port()}/"
    requests |= {"closed": RenderRequest(closed), "no rules": RenderRequest(site.url("/silent"))}
    results = render_all(renderer, requests)

    assert isinstance(results["closed"], FetchError)
    assert "Could not connect to 127.0.0.2" in str(results.pop("closed"))
    found = {path: error.status if isinstance(error, StatusError) else error for path, error in results.items()}
    assert found == statuses | {"no rules": 503}
    assert "Slow down" in results["/busy"].page.text
    # Browserless passes on none of the site's headers.
    assert results["/busy"].retry_after == (None if renderer.name == "browserless" else 120)
    assert not any(hit.headers["Authorization"] for hit in site.hits)


def test_the_page_comes_as_it_is_with_the_requests_it_made(renderer, site):
    site["/old"] = redirect("/new")
    site["/api"] = Reply("{}", type="application/json")
    site["/new"] = """<!doctype html><noscript>Turn on JavaScript</noscript><main></main><script>
        document.cookie = "seen=1";
        const xhr = new XMLHttpRequest();
        xhr.open("GET", "/api?xhr");
        xhr.onload = async () => {
          await fetch("/api", {method: "POST", headers: {"Content-Type": "application/json"}, body: '{"page": 1}'});
          document.querySelector("main").innerHTML = "<article>Grüße --&gt; 世界 &amp; co</article>";
        };
        xhr.send();
        </script>"""
    rendered = renderer.render(request_for(site, "/old"))
    assert rendered.page.url == site.url("/new")
    assert texts(rendered, "article, noscript") == ["Grüße --> 世界 & co"]
    assert set(rendered.data_requests) == {
        DataRequest(site.url("/api?xhr")),
        DataRequest(site.url("/api"), '{"page": 1}'),
    }

    renderer.render(request_for(site, "/new"))
    visits = [(hit.headers["User-Agent"], hit.headers["Cookie"]) for hit in site.hits_on("/new")]
    assert visits == [(USER_AGENT, None)] * 2


def test_actions_run_in_order_and_one_that_fails_stops_no_other(renderer, site):
    site["/clicks"] = f"""{POST}<ol></ol><div id="wall">Subscribe!</div>
        <button class="each">a</button><button class="each">b</button><button class="each">c</button>
        <button id="again">again</button><script>
        let count = 0;
        const log = (text) => document.querySelector("ol").insertAdjacentHTML("beforeend", `<li>${{text}}</li>`);
        onclick = ({{target}}) => target.matches("button") && log(`<a href="/${{++count}}">${{target.innerText}}</a>`);
        </script>"""
    site["/gate"] = lambda hit: (
        POST if hit.headers["Cookie"] else "<button onclick='document.cookie=`ok=1`; location.reload()'>Enter</button>"
    )
    site["/tabs"] = """<button role="tab">1</button><button role="tab">2</button><article><p></p></article><script>
        onclick = ({target}) => document.querySelector("p").innerText = `What tab ${target.innerText} has to say`;
        </script>"""
    site["/pager"] = f'{POST}<a id="next" href="/gate">Next</a>'
    results = render_all(
        renderer,
        {
            "missing": request_for(site, "/pager", {"kind": "click", "selector": "#none"}),
            "clicks": request_for(
                site,
                "/clicks",
                {"kind": "wait", "selector": "#again"},
                {"kind": "click", "selector": "p:contains(x)"},
                {"kind": "click", "selector": "xpath://button[text()='c']"},
                {"kind": "click_all", "selector": ".each"},
                {"kind": "click_repeatedly", "selector": "#again", "limit": 2},
                {"kind": "dismiss", "selector": "#wall"},
            ),
            "reload": request_for(site, "/gate", {"kind": "click", "selector": "button"}),
            "tabs": request_for(site, "/tabs", {"kind": "expand_tabs"}),
            "leaves": request_for(site, "/pager", {"kind": "click_repeatedly", "selector": "#next"}),
        },
    )
    assert texts(results["clicks"], "li, #wall") == ["c", "a", "b", "c", "again", "again"]
    assert texts(results["reload"], "article") == ["The first post"]
    assert texts(results["tabs"], "p") == ["What tab 1 has to say", "What tab 2 has to say"]
    assert results["leaves"].page.url == site.url("/pager")
    assert {name: result.notes for name, result in results.items()} == {
        "missing": ("Action 1 (click) found nothing that matches.",),
        "clicks": ("Action 2 (click) has a selector that the browser rejects.",),
        "reload": (),
        "tabs": (),
        "leaves": ("Action 1 (click_repeatedly) brought nothing new.",),
    }


@pytest.mark.parametrize("kind", KINDS)
def test_an_endless_script_or_a_huge_page_costs_one_attempt(make_renderer, kind, site):
    site["/endless"] = "<script>for (;;);</script>"
    site["/huge"] = f"{POST}<script>document.body.dataset.filler = {json.dumps('x' * 20)}.repeat(1e6)</script>"
    site["/fine"] = POST
    with pytest.raises(RenderError, match="after 3 seconds"):
        make_renderer(kind, seconds=3).render(request_for(site, "/endless"))
    renderer = make_renderer(kind)
    with pytest.raises(RenderError, match="too large"):
        renderer.render(request_for(site, "/huge"))
    assert texts(renderer.render(request_for(site, "/fine")), "article") == ["The first post"]
