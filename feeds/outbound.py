"""This process's one HTTP client and one renderer, made from the settings when first needed."""

import os
import ssl
from functools import cache

import httpx
from django.conf import settings

from scrapers.browser.choice import RenderSettings, choose_renderer
from scrapers.browser.renderer import Renderer, RendererUnavailable
from scrapers.net.client import Client


@cache
def certificates() -> ssl.SSLContext:
    """Reading them takes 25 ms, so they outlast a fork."""
    return httpx.create_ssl_context()


@cache
def client() -> Client:
    return Client(settings.GUARD, settings.PROXY_URL, certificates())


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


def has_renderer() -> bool:
    try:
        renderer()
    except RendererUnavailable:
        return False
    return True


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
