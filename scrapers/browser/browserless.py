"""Rendering through a Browserless sidecar."""

import json
import re
import time

from scrapers.browser import page_script
from scrapers.browser.confinement import BROWSER_FLAGS, NO_BYPASS, Confinement
from scrapers.browser.page_script import LoadFailed, too_slow
from scrapers.browser.renderer import RENDER_SECONDS, Rendered, RenderError, RendererUnavailable, RenderRequest
from scrapers.browser.sidecar import Answer, Sidecar
from scrapers.listing.rules import DATA_PREFIX
from scrapers.net.errors import StatusError
from scrapers.net.proxy import FilteringProxy
from scrapers.page import Page

# Time in its queue does not count towards the sidecar's own limit.
QUEUE_SECONDS = 10
FULL_SECONDS = 20
# A burst, such as another browser starting, passes within this.
_CPU_SECONDS = 3
# A page that polls never goes idle.
_IDLE_MILLISECONDS = 6000
_REPORT = re.compile(r"<!--slashfeed:([^>]*)-->")
_TAGS = re.compile(r"<[^<>]*>")


class Browserless:
    name = "browserless"

    def __init__(self, sidecar: Sidecar, confinement: Confinement, seconds: float = RENDER_SECONDS) -> None:
        self._sidecar = sidecar
        self._confinement = confinement
        self._seconds = seconds
        self._working_path = sidecar.paths[0]

    def render(self, request: RenderRequest) -> Rendered:
        return self._confinement.render(request, lambda proxy: self._visit(request, proxy))

    def close(self) -> None:
        """It holds nothing between renders."""

    def _visit(self, request: RenderRequest, proxy: FilteringProxy | None) -> Rendered:
        end = time.monotonic() + self._seconds + QUEUE_SECONDS
        self._check_pressure()
        body, query = _body(request, self._seconds) | proxy_fields(proxy), launch_query(proxy, self._seconds)
        for path in dict.fromkeys((self._working_path, *self._sidecar.paths)):
            answer = self._sidecar.content(path, body, query, max(end - time.monotonic(), 1))
            # The site's own 404 comes as a 200.
            if answer.status != 404:
                self._working_path = path
                return self._read(answer, request)
        raise no_path_works(self._sidecar)

    def _check_pressure(self) -> None:
        end = time.monotonic() + _CPU_SECONDS
        # Its CPU figure is the whole machine's, so one page at a time goes ahead however busy that is.
        while (load := self._sidecar.pressure()) and load.reason == "cpu" and load.running:
            if time.monotonic() >= end:
                raise RendererUnavailable("Browserless is short of CPU. The page waits its turn.", FULL_SECONDS)
            time.sleep(0.5)
        if load and load.reason == "memory":
            raise RendererUnavailable("Browserless is short of memory.")
        if load and (load.queued or load.reason == "full"):
            raise _full()

    def _read(self, answer: Answer, request: RenderRequest) -> Rendered:
        if answer.status != 200:
            raise self._failure(answer)
        if report := _REPORT.search(answer.text):
            return page_script.read_report(report[1], request)
        # The script did not finish, and this is the document as it stood.
        page = Page.of_html(answer.headers.get("x-response-url", request.url), answer.text)
        status = answer.headers.get("x-response-code", "")
        if status.isdecimal() and int(status) >= 400:
            raise StatusError(int(status), page)
        if not _TAGS.sub("", answer.text).strip():
            raise LoadFailed(request.url, "")
        return Rendered(page, notes=("The page did not settle, so it was read as it stood.",))

    def _failure(self, answer: Answer) -> RenderError | RendererUnavailable:
        said = " ".join(answer.text[:200].split())
        if answer.status == 429:
            return _full()
        if answer.status == 400:
            return RendererUnavailable(f"Browserless rejected the request ({said}). SlashFeed needs its version 2.")
        if answer.status not in (408, 500):
            return RendererUnavailable(f"{self._sidecar.address} answered {answer.status}. Is Browserless running?")
        if answer.status == 408 or re.search("timeout|timed out|exceeded", said, re.IGNORECASE):
            return too_slow(self._seconds)
        return RenderError(f"Browserless failed on this page: {said}")


def no_path_works(sidecar: Sidecar) -> RendererUnavailable:
    return RendererUnavailable(
        f"{sidecar.address} answers, but no path works (tried {', '.join(sidecar.paths)}). "
        "Check SLASHFEED_BROWSERLESS_URL and SLASHFEED_BROWSERLESS_PATH, and that it is Browserless version 2."
    )


def launch_query(proxy: FilteringProxy | None, seconds: float) -> dict[str, str]:
    flags = list(BROWSER_FLAGS)
    if proxy:
        # Browserless adds its own host to the first of these two flags. Chromium obeys the last.
        flags += [f"--proxy-server={proxy.url}", *[f"--proxy-bypass-list={NO_BYPASS}"] * 2]
    launch = {"args": flags, "acceptInsecureCerts": bool(proxy and proxy.opens_tls)}
    return {"timeout": str(round(seconds * 1000)), "launch": json.dumps(launch)}


def proxy_fields(proxy: FilteringProxy | None) -> dict[str, object]:
    return {"authenticate": {"username": proxy.username, "password": proxy.password}} if proxy else {}


def _body(request: RenderRequest, seconds: float) -> dict[str, object]:
    """Flags keep images and fonts out. With rejectResourceTypes, a worker's first request sometimes never leaves."""
    script = f"async () => {page_script.call('reportInDocument', request, seconds)}"
    body: dict[str, object] = {
        "url": request.url,
        "userAgent": {"userAgent": request.profile.user_agent},
        "viewport": {"width": page_script.VIEWPORT_WIDTH, "height": page_script.VIEWPORT_HEIGHT},
        "waitForFunction": {"fn": script, "polling": 100, "timeout": round(seconds * 1000)},
        # A failed load would be a bare 500. This way the script runs on Chromium's error page, and reports the cause.
        "bestAttempt": True,
    }
    if not all(selector.startswith(DATA_PREFIX) for selector in request.wait_for):
        # Waiting for no event starts the script as soon as there is a document.
        return body | {"gotoOptions": {"waitUntil": [], "timeout": round(seconds * 1000)}}
    # The script may come too late to see a slow request begin, and has no posts to look for.
    return body | {"gotoOptions": {"waitUntil": "networkidle0", "timeout": _IDLE_MILLISECONDS}}


def _full() -> RendererUnavailable:
    return RendererUnavailable("Browserless is full. The page waits its turn.", FULL_SECONDS)
