import subprocess
import sys

import pytest

from scrapers.browser.choice import RenderSettings, choose_renderer
from scrapers.browser.renderer import RendererUnavailable

SIDECAR, CDP = "http://127.0.0.1:3000", "ws://127.0.0.1:9222"


@pytest.fixture
def programs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        (RenderSettings(browserless_url=SIDECAR, cdp_url=CDP), "browserless"),
        (RenderSettings(cdp_url=CDP), "cdp"),
        (RenderSettings(), "local"),
        (RenderSettings("local", browserless_url=SIDECAR), "local"),
    ],
)
def test_the_named_renderer_is_chosen_or_else_the_first_there_is(client, programs, settings, name):
    (programs / "chromium").touch(0o755)
    assert choose_renderer(settings, client).name == name


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (RenderSettings("off", browserless_url=SIDECAR), "turned off"),
        (RenderSettings("browserless"), "SLASHFEED_BROWSERLESS_URL is not configured"),
        (RenderSettings("cdp"), "SLASHFEED_CDP_URL is not configured"),
        (RenderSettings("firefox"), "must be auto"),
        (RenderSettings(browserless_url="browserless:3000"), "begins with http"),
        (RenderSettings(cdp_url=CDP, browser_proxy="socks5://app"), "SLASHFEED_BROWSER_PROXY must be"),
    ],
)
def test_what_is_missing_is_named(client, settings, message):
    with pytest.raises(RendererUnavailable, match=message):
        choose_renderer(settings, client)


@pytest.mark.skipif(sys.platform == "darwin", reason="a browser in /Applications would be found")
def test_without_a_browser_the_way_to_get_one_is_named(client, programs):
    with pytest.raises(RendererUnavailable, match="install_browser"):
        choose_renderer(RenderSettings(), client)


def test_choosing_does_not_import_playwright():
    code = (
        "import sys; from scrapers.browser.choice import *;"
        f"choose_renderer(RenderSettings(cdp_url={CDP!r}), None); sys.exit('playwright' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
