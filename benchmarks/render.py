"""Polling a JavaScript listing: by a local render and by its learned endpoint, beside a plain call to Browserless.

Each figure is the CPU time of a whole process tree. The sample site's work is nobody's cost, and nor is the work of
calling Browserless. The pages that are timed are plain ones, which that call also gets right. Needs Linux.
"""

import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import httpx
import psutil

from benchmarks.processes import BenchmarkError, adopt_orphans, measure, program
from benchmarks.report import Results
from benchmarks.setup import Setup
from scrapers.browser.confinement import Confinement
from scrapers.browser.driven import IDLE_SECONDS, LocalChromium
from scrapers.browser.load import Machine
from scrapers.browser.renderer import DataRequest, Rendered, Renderer, RenderRequest
from scrapers.items import Item
from scrapers.listing.apply import apply_rules
from scrapers.listing.data.endpoint import Endpoint, learn_endpoint, read_endpoint
from scrapers.listing.rules import Rule
from scrapers.net.client import Client, Request
from scrapers.net.guard import Guard
from scrapers.net.proxy_address import ProxyAddress
from scrapers.page import Page
from tests.support.browserless import running_browserless
from tests.support.chromium import Running, chromium_path
from tests.support.spa import LISTINGS, POST_SELECTOR, POSTS, serve_listings
from tests.support.web import WebServer

OURS, PEER = "SlashFeed", "Browserless"
TIMED = ("react", "vue")
RULES = (Rule(POST_SELECTOR, title_selector="h2", url_selector="h2 a", date_selector="time@datetime"),)
# CPU time is counted in hundredths of a second, so the cheapest work is done many times.
RENDERS, ENDPOINT_POLLS = 2, 50


def run(setup: Setup) -> Results:
    site = WebServer()
    serve_listings(site)
    urls = [site.url(f"/{name}") for name in TIMED]
    results = Results((OURS, PEER))
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), adopt_orphans) as pool,
        # The full browser is what the Browserless image has.
        running_browserless(program("chromium"), preexec_fn=adopt_orphans) as full,
        running_browserless(chromium_path(), preexec_fn=adopt_orphans) as same,
    ):
        worker = psutil.Process(pool.submit(os.getpid).result())

        def ours(poll: Callable[[str], object], times: int) -> float:
            return _cost(lambda url: pool.submit(_repeat, poll, url, times).result(), urls, worker) / times

        def peer(sidecar: Running) -> float:
            return _cost(partial(_ask_browserless, sidecar), urls * RENDERS, psutil.Process(sidecar.pid))

        for name in LISTINGS:
            pool.submit(_poll_by_render, site.url(f"/{name}")).result()
        print(f"All {len(LISTINGS)} test pages are right", file=sys.stderr)
        for url in urls:
            pool.submit(_poll_by_endpoint, url).result()
        for sidecar in (full, same):
            _ask_browserless(sidecar, urls[0])
        for _ in range(setup.repeats):
            on_full, on_same = peer(full), peer(same)
            pool.submit(_close_browser).result()
            cold = ours(_poll_from_cold, 1)
            pool.submit(_poll_by_render, urls[0]).result()
            warm = ours(_poll_by_render, RENDERS)
            for row, ours_ms, peer_ms in (
                ("Local render", warm, on_full),
                ("Local render, Browserless on the same binary", warm, on_same),
                ("Local render that starts and ends its browser", cold, on_full),
                ("Learned endpoint", ours(_poll_by_endpoint, ENDPOINT_POLLS), on_full),
            ):
                print(f"{row}: {ours_ms:.1f} against {peer_ms:.0f} CPU ms", file=sys.stderr)
                results.add(f"{row}, CPU ms a poll", OURS, ours_ms)
                results.add(f"{row}, CPU ms a poll", PEER, peer_ms)
        time.sleep(IDLE_SECONDS + 5)
        if left := [child for child in worker.children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE]:
            raise BenchmarkError(f"{len(left)} processes are left while idle, such as {left[0].name()}.")
        print("No browser process is left while idle", file=sys.stderr)
    site.close()
    return results


def _cost(poll: Callable[[str], object], urls: list[str], tree: psutil.Process) -> float:
    def work() -> None:
        for url in urls:
            poll(url)
        # Both sides close their pages after they have answered.
        time.sleep(1)

    return measure(work, tree).cpu_seconds * 1000 / len(urls)


def _ask_browserless(sidecar: Running, url: str) -> None:
    reply = httpx.post(
        f"{sidecar.url}/content",
        json={"url": url, "gotoOptions": {"waitUntil": "networkidle2"}},
        headers={"Accept": "text/html", "Authorization": f"Bearer {sidecar.token}"},
        timeout=60,
        trust_env=False,
    )
    _check(url, apply_rules(Page.of_html(url, reply.text), RULES).items)


def _check(url: str, items: tuple[Item, ...]) -> None:
    found = [(Path(item.url).name, item.title, bool(item.published)) for item in items]
    if found != [(post["slug"], post["title"], True) for post in POSTS]:
        raise BenchmarkError(f"{url} gave {len(found)} posts, which are not the {len(POSTS)} that it has.")


# The rest runs in the worker process.


@cache
def _client() -> Client:
    return Client(Guard.allowing("127.0.0.1/32"))


@cache
def _renderer() -> Renderer:
    # A turn of its own, so that no other instance on this machine puts its renders off.
    return LocalChromium(chromium_path(), Confinement(_client(), ProxyAddress()), Machine(turn_file=Path(__file__)))


@cache
def _endpoint(url: str) -> Endpoint:
    rendered = _poll_by_render(url)
    if endpoint := learn_endpoint(apply_rules(rendered.page, RULES).items, rendered.data_requests, url, _fetch):
        return endpoint
    raise BenchmarkError(f"No endpoint was learned for {url}.")


def _fetch(request: DataRequest) -> Page:
    return _client().fetch(Request(request.url)).page


def _repeat(poll: Callable[[str], object], url: str, times: int) -> None:
    for _ in range(times):
        poll(url)


def _poll_by_render(url: str) -> Rendered:
    actions = LISTINGS[Path(url).name].actions
    rendered = _renderer().render(RenderRequest(url, wait_for=(POST_SELECTOR,), actions=actions))
    _check(url, apply_rules(rendered.page, RULES).items)
    return rendered


def _close_browser() -> None:
    _renderer().close()


def _poll_from_cold(url: str) -> None:
    _poll_by_render(url)
    _close_browser()


def _poll_by_endpoint(url: str) -> None:
    _check(url, read_endpoint(_endpoint(url), _fetch(_endpoint(url).request), url).items)
