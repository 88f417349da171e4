"""One page, in a browser context of its own. Importing this imports Playwright."""

import re
from base64 import b64decode

import httpx
from playwright.async_api import Browser, BrowserContext, Error, Page, ProxySettings, Response, Route

from scrapers.browser import page_script
from scrapers.browser.confinement import NO_BYPASS
from scrapers.browser.page_script import LoadFailed
from scrapers.browser.renderer import Rendered, RenderRequest
from scrapers.net.proxy import FilteringProxy
from scrapers.net.response import retry_after

# A browser that we did not start has none of our flags, and its WebRTC would go past the proxy.
_NO_WEBRTC = (
    "for (const name of Object.getOwnPropertyNames(window)) if (/^(webkit)?RTC/.test(name)) delete window[name]"
)
_MEDIA = re.compile(r"^[^?#]*\.(?:avif|gif|jpe?g|png|webp|mp3|mp4|ogg|webm|otf|ttf|woff2?)(?:[?#]|$)", re.IGNORECASE)
_ONE_PIXEL = b64decode("R0lGODlhAQABAAAAACH5BAEAAAAALAAAAAABAAEAAAIBAAA=")
_NET_ERROR = re.compile(r"net::(ERR_\w+)")


async def new_context(browser: Browser, request: RenderRequest, proxy: FilteringProxy | None) -> BrowserContext:
    route = None
    if proxy:
        route = ProxySettings(server=proxy.url, bypass=NO_BYPASS, username=proxy.username, password=proxy.password)
    return await browser.new_context(
        proxy=route,
        ignore_https_errors=bool(proxy and proxy.opens_tls),
        user_agent=request.profile.user_agent,
        viewport={"width": page_script.VIEWPORT_WIDTH, "height": page_script.VIEWPORT_HEIGHT},
        accept_downloads=False,
        reduced_motion="reduce",
    )


async def read(context: BrowserContext, request: RenderRequest, seconds: float) -> Rendered:
    await context.add_init_script(f"{_NO_WEBRTC};\n{page_script.source()}")
    await context.route(_MEDIA, _stand_in)
    page = await context.new_page()
    documents: list[Response] = []

    def note(response: Response) -> None:
        if response.request.is_navigation_request() and response.frame == page.main_frame:
            documents.append(response)

    page.on("response", note)
    try:
        await page.goto(request.url, wait_until="commit", timeout=0)
    except Error as error:
        if "Download is starting" in error.message:
            raise LoadFailed(request.url, "it is a file to download") from None
        if not (failed := _NET_ERROR.search(error.message)):
            raise
        if documents and documents[-1].status >= 400:
            # For an error status with no body, the browser shows a page of its own.
            raise page_script.status_error(documents[-1].status, request.url, "", _retry_after(documents)) from None
        raise LoadFailed(request.url, failed[1]) from None
    return page_script.read_report(await _report(page, request, seconds), request, _retry_after(documents))


async def _report(page: Page, request: RenderRequest, seconds: float) -> str:
    # Checked again where the page cannot tamper with the check.
    fits = f'typeof text === "string" && text.length <= {2 * page_script.MAX_REPORT_LENGTH}'
    report = page_script.call("report", request, seconds)
    script = f'async () => {{ const text = await {report}; return {fits} ? text : "" }}'
    while True:
        try:
            return str(await page.evaluate(script))
        except Error as error:
            # After a redirect by script, the next document is read instead.
            if "Execution context was destroyed" not in error.message:
                raise


def _retry_after(documents: list[Response]) -> float | None:
    return retry_after(httpx.Headers(documents[-1].headers, encoding="utf-8")) if documents else None


async def _stand_in(route: Route) -> None:
    """An image that failed to load would make many pages swap its address for a placeholder's."""
    if route.request.resource_type in ("image", "media", "font"):
        await route.fulfill(body=_ONE_PIXEL, content_type="image/gif")
    else:
        await route.continue_()
