"""Which renderer the settings ask for."""

from contextlib import suppress
from dataclasses import dataclass, field

import httpx

from scrapers.browser.browserless import Browserless
from scrapers.browser.chromium import find_chromium
from scrapers.browser.confinement import Confinement
from scrapers.browser.driven import CdpBrowser, LocalChromium
from scrapers.browser.load import Machine
from scrapers.browser.renderer import Renderer, RendererUnavailable
from scrapers.browser.sidecar import Sidecar
from scrapers.extensions import RENDERERS
from scrapers.net.client import Client
from scrapers.net.proxy_address import ProxyAddress


@dataclass(frozen=True)
class RenderSettings:
    """Each field is the setting SLASHFEED_<NAME>."""

    renderer: str = "auto"
    browserless_url: str = ""
    browserless_token: str = field(default="", repr=False)
    browserless_path: str = "/chromium/content"
    cdp_url: str = field(default="", repr=False)
    browser_proxy: str = ""


def choose_renderer(settings: RenderSettings, client: Client) -> Renderer:
    """Starts nothing and makes no request. Raises RendererUnavailable when there is none."""
    choice = settings.renderer.strip().lower() or "auto"
    if choice == "auto":
        choice = "browserless" if settings.browserless_url else "cdp" if settings.cdp_url else "local"
    if choice == "off":
        raise RendererUnavailable("Rendering is turned off. To turn it on, change SLASHFEED_RENDERER.")
    if choice not in RENDERERS.paths:
        raise RendererUnavailable(f"SLASHFEED_RENDERER must be auto, {', '.join(RENDERERS.paths)} or off.")
    renderer: Renderer = RENDERERS.load(choice)(settings, client)
    return renderer


class ChosenBrowserless(Browserless):
    def __init__(self, settings: RenderSettings, client: Client) -> None:
        super().__init__(sidecar_of(settings), Confinement(client, proxy_address_of(settings)))


class ChosenCdp(CdpBrowser):
    def __init__(self, settings: RenderSettings, client: Client) -> None:
        _check_url("SLASHFEED_CDP_URL", settings.cdp_url, ("http", "https", "ws", "wss"))
        super().__init__(settings.cdp_url, Confinement(client, proxy_address_of(settings)), Machine())


class ChosenLocal(LocalChromium):
    def __init__(self, settings: RenderSettings, client: Client) -> None:
        if not (chromium := find_chromium()):
            raise RendererUnavailable(
                "There is no browser to render pages with. "
                "Run slashfeed install_browser, or set SLASHFEED_BROWSERLESS_URL."
            )
        # It runs inside the network, so its proxy is never off.
        super().__init__(chromium, Confinement(client, ProxyAddress()), Machine())


def sidecar_of(settings: RenderSettings) -> Sidecar:
    _check_url("SLASHFEED_BROWSERLESS_URL", settings.browserless_url, ("http", "https"))
    return Sidecar(settings.browserless_url, settings.browserless_token, settings.browserless_path)


def proxy_address_of(settings: RenderSettings) -> ProxyAddress | None:
    text = settings.browser_proxy.strip()
    try:
        return None if text.lower() == "off" else ProxyAddress.parse(text)
    except ValueError:
        raise RendererUnavailable("SLASHFEED_BROWSER_PROXY must be a host, host:port, an http URL or off.") from None


def _check_url(setting: str, url: str, schemes: tuple[str, ...]) -> None:
    if not url:
        raise RendererUnavailable(f"{setting} is not configured. Set it to the address of the browser.")
    with suppress(httpx.InvalidURL, UnicodeError):
        if (parsed := httpx.URL(url)).scheme in schemes and parsed.host and (parsed.port or 0) < 65536:
            return
    raise RendererUnavailable(f"{setting} must be an address that begins with {' or '.join(schemes)}.")
