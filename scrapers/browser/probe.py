"""Checks a Browserless sidecar without the internet: the page it renders travels in the request."""

import time
from dataclasses import dataclass

from scrapers.browser.browserless import launch_query, proxy_fields
from scrapers.browser.confinement import Confinement, unreached
from scrapers.browser.sidecar import Pressure, Sidecar
from scrapers.net.profile import ANONYMOUS

_SECONDS = 30
# Only a browser that runs the script produces the sum.
_PAGE = "<body><script>document.body.append(`rendered ${40 + 2}`)</script></body>"
_PROOF = "rendered 42"
_OUTCOMES = {200: "ran no script", 400: "rejected the request", 404: "not found", 408: "timed out", 429: "full"}


@dataclass(frozen=True)
class PathResult:
    path: str
    status: int
    renders: bool
    seconds: float

    @property
    def outcome(self) -> str:
        return "renders" if self.renders else _OUTCOMES.get(self.status, "failed")


@dataclass(frozen=True)
class Probe:
    version: str
    pressure: Pressure | None
    paths: tuple[PathResult, ...]

    @property
    def working_path(self) -> str:
        return next((result.path for result in self.paths if result.renders), "")


def probe(sidecar: Sidecar) -> Probe:
    """Raises SidecarUnreachable or WrongToken."""
    return Probe(sidecar.version(), sidecar.pressure(), tuple(_try(sidecar, path) for path in sidecar.paths))


def proxy_problem(sidecar: Sidecar, path: str, confinement: Confinement) -> str:
    """Why the sidecar's browser cannot use the filtering proxy, or "" if it can."""
    with confinement.open_proxy(ANONYMOUS) as proxy:
        # The proxy's own address is the one that is sure to need no internet. Being asked for it is enough.
        body = {"url": proxy.url, "gotoOptions": {"timeout": _SECONDS * 1000 // 3}, **proxy_fields(proxy)}
        sidecar.content(path, body, launch_query(proxy, _SECONDS), 2 * _SECONDS)
    return "" if proxy.was_used else str(unreached(proxy))


def _try(sidecar: Sidecar, path: str) -> PathResult:
    started = time.monotonic()
    answer = sidecar.content(path, {"html": _PAGE}, launch_query(None, _SECONDS), 2 * _SECONDS)
    return PathResult(path, answer.status, answer.status == 200 and _PROOF in answer.text, time.monotonic() - started)
