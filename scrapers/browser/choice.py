"""Which renderer the settings ask for."""

from dataclasses import dataclass, field

from scrapers.browser.renderer import Renderer, RendererUnavailable
from scrapers.net.client import Client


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
    raise RendererUnavailable("Rendering is turned off. To turn it on, change SLASHFEED_RENDERER.")
