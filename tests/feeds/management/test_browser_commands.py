import io
import zipfile

import pytest
from django.core.management import call_command

from scrapers.errors import ScrapeError
from tests.support.browserless import browserless  # noqa: F401
from tests.support.chromium import OUT_OF_REACH
from tests.support.parts import free_port
from tests.support.web import Reply


@pytest.fixture
def sidecar(settings, request):
    running = request.getfixturevalue("browserless")
    settings.BROWSERLESS_URL, settings.BROWSERLESS_TOKEN = running.url, running.token


def test_the_probe_shows_each_path_the_version_and_the_load(sidecar, capsys):
    call_command("probe_browserless")
    lines = capsys.readouterr().out.splitlines()
    rows = {line.split()[0]: line.split(" ms  ")[1] for line in lines if line.startswith("/")}
    assert rows == {"/chromium/content": "renders", "/content": "renders", "/chrome/content": "not found"}
    assert {"Version: 2.70.1", "Load: 0 of 8 running, 0 queued", "Filtering proxy: reached"} <= set(lines)


def test_the_probe_warns_of_a_proxy_out_of_reach(sidecar, settings, capsys):
    settings.BROWSER_PROXY = OUT_OF_REACH
    call_command("probe_browserless")
    assert "SLASHFEED_BROWSER_PROXY" in capsys.readouterr().err


def test_the_probe_tells_its_failures_apart(sidecar, settings, server):
    server["/content"] = "A page, but from no browser"
    settings.BROWSERLESS_TOKEN = "other"
    for url, message in (
        (settings.BROWSERLESS_URL, "wrong token"),
        ("", "not configured"),
        (f"http://127.0.0.1:{free_port()}", "unreachable"),
        (server.url(), "no path works"),
    ):
        settings.BROWSERLESS_URL = url
        with pytest.raises(ScrapeError, match=message):
            call_command("probe_browserless")


@pytest.fixture
def no_browser(monkeypatch, tmp_path, server):
    monkeypatch.setattr("scrapers.browser.chromium._FULL_BROWSERS", ())
    monkeypatch.setattr("scrapers.browser.chromium._SHELLS", ())
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    for name in ("PLAYWRIGHT_DOWNLOAD_HOST", "PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST"):
        monkeypatch.setenv(name, server.origin)


def download_of(script):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for folder in ("linux64", "linux-arm64", "mac-x64", "mac-arm64"):
            entry = zipfile.ZipInfo(f"chrome-headless-shell-{folder}/chrome-headless-shell")
            entry.external_attr = 0o100755 << 16
            files.writestr(entry, f"#!/bin/sh\n{script}\n")
    return lambda hit: Reply(archive.getvalue(), type="application/zip")


def test_a_browser_is_downloaded_once(no_browser, server, capsys):
    server.answer = download_of("echo Chromium 1.2")
    call_command("install_browser")
    server.hits.clear()
    call_command("install_browser")
    assert capsys.readouterr().out.count("Found Chromium 1.2 at") == 2
    assert server.hits == []


@pytest.mark.slow
def test_a_browser_that_lacks_a_library_is_not_called_ready(no_browser, server):
    server.answer = download_of("echo libnss3.so: not found >&2; exit 127")
    with pytest.raises(ScrapeError, match=r"does not start \(libnss3"):
        call_command("install_browser")


@pytest.mark.slow
def test_a_failed_download_names_the_other_ways(no_browser):
    with pytest.raises(ScrapeError, match=r"could not be downloaded .*404.*apt-get.*SLASHFEED_BROWSERLESS_URL"):
        call_command("install_browser")
