"""Keeps a render behind the filtering proxy, whichever renderer does it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import httpx

from scrapers.browser.page_script import MAX_DATA_REQUESTS, LoadFailed, too_large
from scrapers.browser.renderer import DataRequest, Rendered, RenderError, RendererUnavailable, RenderRequest
from scrapers.net.client import Client
from scrapers.net.errors import AddressRefused, FetchError
from scrapers.net.profile import Profile
from scrapers.net.proxy import FilteringProxy
from scrapers.net.proxy_address import ProxyAddress
from scrapers.net.proxy_upstream import port_of

# Without this, Chromium goes to loopback directly.
NO_BYPASS = "<-loopback>"
# A failure at the proxy never looks like these. If it has one too, that is of another request, such as Chromium's own.
_BROWSERS_OWN_FINDINGS = ("ERR_CERT_", "ERR_TOO_MANY_REDIRECTS", "ERR_UNSAFE_")
# For a browser that we start.
BROWSER_FLAGS = (
    # WebRTC would send UDP past the proxy. Chromium knows the first name, its headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    # Unlike a blocked request, this does not make a page swap its images for placeholders.
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--autoplay-policy=user-gesture-required",
    # A script that hoards memory crashes its tab, not the machine.
    "--js-flags=--max-old-space-size=512",
)


@dataclass(frozen=True)
class Confinement:
    client: Client
    # None for a hosted browser, which is outside the network and cannot reach a proxy inside it.
    address: ProxyAddress | None

    def render(self, request: RenderRequest, visit: Callable[[FilteringProxy | None], Rendered]) -> Rendered:
        self._check(request.url)
        if self.address is None:
            if request.profile.secret_headers(request.profile.origin):
                raise RenderError(
                    "This feed has a password, cookies or headers, which only the filtering proxy can keep from "
                    "other sites. It cannot be rendered while SLASHFEED_BROWSER_PROXY is off."
                )
            return visit(None)
        with self.open_proxy(request.profile) as proxy:
            try:
                rendered = visit(proxy)
            except RenderError as error:
                if proxy.overflowed:
                    raise too_large() from None
                if not isinstance(error, LoadFailed):
                    raise
                raise (_cause(error, proxy) if proxy.was_used else unreached(proxy)) from None
        if not proxy.was_used:
            raise unreached(proxy)
        if proxy.overflowed:
            raise too_large()
        return _with_posts(rendered, proxy.posts)

    def open_proxy(self, profile: Profile) -> FilteringProxy:
        try:
            return FilteringProxy(self.client, self.address or ProxyAddress(), profile)
        except OSError as error:
            raise RendererUnavailable(
                f"The filtering proxy cannot listen: {error.strerror}. Check SLASHFEED_BROWSER_PROXY."
            ) from None

    def _check(self, url: str) -> None:
        """The proxy would refuse it too, but only after a browser had been started."""
        try:
            target = httpx.URL(url)
        except httpx.InvalidURL, UnicodeError:
            raise RenderError("The address is malformed. Check it for stray characters.") from None
        if target.scheme not in ("http", "https") or not target.raw_host:
            raise AddressRefused("Only http and https addresses can be rendered.")
        self.client.guard.resolve(target.raw_host.decode(), port_of(target))


def unreached(proxy: FilteringProxy) -> RendererUnavailable:
    return RendererUnavailable(
        f"The browser did not reach SlashFeed's filtering proxy at {proxy.url}. Set SLASHFEED_BROWSER_PROXY to the "
        "name by which the browser can reach this machine, or to off for a hosted browser outside your network."
    )


def _cause(failed: LoadFailed, proxy: FilteringProxy) -> RenderError | FetchError:
    if failed.code.startswith(_BROWSERS_OWN_FINDINGS):
        return failed
    # The headless shell has no error pages, so a script in it learns no code.
    return proxy.failure(failed.url) or (None if failed.code else proxy.tls_failure(failed.url)) or failed


def _with_posts(rendered: Rendered, posts: list[tuple[str, str]]) -> Rendered:
    """Of a request made before the script came, the page knows only the address. The proxy may have seen its body."""
    requests: list[DataRequest] = []
    for made in rendered.data_requests:
        requests += [DataRequest(url, body) for url, body in posts if made == DataRequest(url)] or [made]
    return replace(rendered, data_requests=tuple(dict.fromkeys(requests))[:MAX_DATA_REQUESTS])
