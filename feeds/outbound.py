"""This process's one HTTP client and one renderer, made from the settings when first needed."""

import os
from functools import cache

from django.conf import settings

from scrapers.browser.choice import RenderSettings, choose_renderer
from scrapers.browser.renderer import Renderer
from scrapers.net.client import Client


@cache
def client() -> Client:
    return Client(settings.GUARD, settings.PROXY_URL)


def render_settings() -> RenderSettings:
    return RenderSettings(
        renderer=settings.RENDERER,
        browserless_url=settings.BROWSERLESS_URL,
        browserless_token=settings.BROWSERLESS_TOKEN,
        browserless_path=settings.BROWSERLESS_PATH,
        cdp_url=settings.CDP_URL,
        browser_proxy=settings.BROWSER_PROXY,
    )


@cache
def renderer() -> Renderer:
    """Raises RendererUnavailable, saying what is missing, where there is none."""
    return choose_renderer(render_settings(), client())


def close() -> None:
    if renderer.cache_info().currsize:
        renderer().close()
    if client.cache_info().currsize:
        client().close()
    _forget()


def _forget() -> None:
    renderer.cache_clear()
    client.cache_clear()


# A child must not share its parent's sockets.
os.register_at_fork(after_in_child=_forget)
