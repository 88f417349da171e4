"""The life of the local browser, and a running one that goes away."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from scrapers.browser.confinement import Confinement
from scrapers.browser.driven import CdpBrowser
from scrapers.browser.renderer import RenderError, RendererUnavailable, RenderRequest
from tests.scrapers.browser.conftest import LOOPBACK
from tests.support.chromium import IdleMachine, chromium_path, process_tree
from tests.support.parts import free_port, wait_for

POST = "<article>Done</article>"
ENDLESS = "<script>const xhr = new XMLHttpRequest(); xhr.open('GET', '/stuck', false); xhr.send(); for (;;);</script>"
WORKER = """
import sys
from scrapers.browser.choice import RenderSettings, choose_renderer
from scrapers.browser.load import Machine
from scrapers.browser.renderer import RenderRequest
from scrapers.net.client import Client
from scrapers.net.guard import Guard
Machine.is_busy = lambda machine: False
choose_renderer(RenderSettings("local"), Client(Guard.allowing("127.0.0.2"))).render(RenderRequest(sys.argv[1]))
"""


def request_for(site, path="/"):
    site["/"], site["/endless"] = POST, ENDLESS
    return RenderRequest(site.url(path), wait_for=("article",))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def started():
    """Playwright's Node process that began during the test, and all below it."""
    before = set(psutil.Process().children())

    def tree():
        [node] = [child for child in psutil.Process().children() if child not in before and is_alive(child)]
        return [node, *node.children(recursive=True)]

    return tree


def test_the_browser_has_none_of_our_secrets_and_ends_when_idle(make_renderer, site, started, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://ann:s3cret@db/feeds")
    seen = {}

    def look(hit):
        seen["processes"] = processes = started()
        seen["environment"], seen["flags"] = processes[1].environ(), " ".join(processes[1].cmdline())
        return POST

    site["/look"] = look
    renderer = make_renderer("local", idle_seconds=0.3)
    renderer.render(request_for(site, "/look"))
    assert "PATH" in seen["environment"]
    assert "s3cret" not in str(seen["environment"])
    assert ("--no-sandbox" in seen["flags"]) == (os.geteuid() == 0)
    wait_for(lambda: not any(map(is_alive, seen["processes"])))
    assert POST in renderer.render(request_for(site)).page.text


@pytest.mark.parametrize("victims", [slice(1, None), slice(0, 1)], ids=["browser", "playwright"])
def test_a_crash_costs_one_attempt(make_renderer, site, started, victims):
    renderer = make_renderer("local")
    with ThreadPoolExecutor(1) as pool:
        attempt = pool.submit(renderer.render, request_for(site, "/endless"))
        wait_for(lambda: site.hits_on("/stuck"))
        processes = started()
        for process in processes[victims]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        with pytest.raises(RenderError, match="crashed"):
            attempt.result()
    assert POST in renderer.render(request_for(site)).page.text
    renderer.close()
    wait_for(lambda: not any(map(is_alive, processes)))


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["alone", "with its group"])
def test_a_killed_worker_leaves_no_process(site, kill):
    chromium_path()
    command = [sys.executable, "-c", WORKER, request_for(site, "/endless").url]
    with process_tree(command, start_new_session=True, stderr=subprocess.DEVNULL) as worker:
        wait_for(lambda: site.hits_on("/stuck"))
        processes = worker.children(recursive=True)
        kill(worker.pid, signal.SIGKILL)
        assert len(processes) > 2
        wait_for(lambda: not any(map(is_alive, processes)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_starts_a_browser_of_its_own(make_renderer, site):
    renderer, request = make_renderer("local"), request_for(site)
    renderer.render(request)
    worker = multiprocessing.get_context("fork").Process(target=renderer.render, args=(request,), daemon=True)
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0
    assert len(site.hits_on("/")) == 2


def test_a_browser_that_does_not_start_is_no_fault_of_the_page(make_renderer, site, tmp_path):
    with pytest.raises(RendererUnavailable, match="install_browser"):
        make_renderer("local", executable=tmp_path / "gone").render(request_for(site))


def test_a_cdp_browser_that_is_down_is_named_without_its_token(client, site):
    renderer = CdpBrowser(f"ws://127.0.0.1:{free_port()}/?token=s3cret", Confinement(client, LOOPBACK), IdleMachine())
    with pytest.raises(RendererUnavailable, match="SLASHFEED_CDP_URL") as raised:
        renderer.render(request_for(site))
    renderer.close()
    assert "s3cret" not in str(raised.value)
