"""The one script that every renderer runs in the page, and the reading of its report."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from scrapers.browser.actions import actions_as_json
from scrapers.browser.renderer import DataRequest, Rendered, RenderError, RenderRequest
from scrapers.extensions import ACTIONS
from scrapers.markup.links import MAX_URL_LENGTH
from scrapers.net.errors import StatusError
from scrapers.page import Page

# Tall, because a virtualised list draws only the rows in view.
VIEWPORT_WIDTH, VIEWPORT_HEIGHT = 1280, 5000
# The largest real pages have a few MB of markup and some tens of thousands of elements.
MAX_REPORT_LENGTH = 16_000_000
MAX_ELEMENTS = 200_000
MAX_DATA_REQUESTS = 50
# The rest of a render's time is for starting the browser and taking the copy.
_SCRIPT_SHARE = 0.75
_MAX_REASON_LENGTH = 200
_PARTS = ("tree", "network", "waiting", "keeping", "scrolling", "actions")


class LoadFailed(RenderError):
    """The browser got no document. The proxy may know why."""

    def __init__(self, url: str, code: str) -> None:
        reason = f" ({code[:_MAX_REASON_LENGTH]})" if code else ""
        super().__init__(f"The browser could not load the page{reason}. Check that it opens in your own.")
        self.url, self.code = url, code


def too_large() -> RenderError:
    return RenderError("The page is too large to render. Try an address that lists fewer posts.")


def too_slow(seconds: float) -> RenderError:
    return RenderError(f"The page was still loading, or its script still running, after {seconds:g} seconds.")


def status_error(status: int, url: str, html: str, retry_after: float | None) -> StatusError:
    return StatusError(status, Page.of_html(url, html), retry_after if status in (429, 503) else None)


def source() -> str:
    """An expression that installs the script, once, and gives its functions. The earlier it runs the more it sees."""
    actions = "".join(f"{json.dumps(name)}: ({ACTIONS.load(name).script}\n)," for name in ACTIONS.paths)
    body = "\n".join([*map(_part, _PARTS), f"const ACTIONS = {{{actions}}};", _part("main")])
    return f'(window[Symbol.for("slashfeed")] ??= (() => {{\n{body}}})())'


@cache
def _part(name: str) -> str:
    return (Path(__file__).parent / "script" / f"{name}.js").read_text("utf-8")


def call(function: str, request: RenderRequest, seconds: float) -> str:
    """An expression that gives a promise."""
    plan = {
        "waitFor": request.wait_for,
        "actions": actions_as_json(request.actions),
        "milliseconds": seconds * _SCRIPT_SHARE * 1000,
        "maxLength": MAX_REPORT_LENGTH,
        "maxElements": MAX_ELEMENTS,
    }
    return f"{source()}.{function}({json.dumps(plan)})"


def read_report(text: str, request: RenderRequest, retry_after: float | None = None) -> Rendered:
    """The page's own scripts can tamper with the report, so nothing in it is taken on trust."""
    if not text:
        raise too_large()
    try:
        report = json.loads(text)
        url, status = _text(report.get("url") or request.url), int(report["status"])
        html = _text(report.get("html", ""))
        if status >= 400:
            raise status_error(status, url, html, retry_after)
        if "error" in report:
            raise LoadFailed(url, _text(report["error"]))
        if not _is_web_address(url):
            raise RenderError("The page went on to an address that is not http or https.")
        requests = (
            DataRequest(_text(made["url"]), made["body"] and _text(made["body"]))
            for made in report["requests"][:MAX_DATA_REQUESTS]
        )
        notes = (
            f"Action {index + 1} ({request.actions[index].kind}) {_text(reason)[:_MAX_REASON_LENGTH]}."
            for index, reason in report["failures"][: len(request.actions)]
        )
        on_the_web = tuple(made for made in requests if _is_web_address(made.url))
        return Rendered(Page.of_html(url, html), on_the_web, tuple(notes))
    except ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError:
        raise RenderError("The page's scripts got in the way of reading it.") from None


def _text(value: Any) -> str:
    """Without lone surrogates, which no database takes."""
    return str.encode(value, errors="replace").decode()


def _is_web_address(url: str) -> bool:
    return url.startswith(("http://", "https://")) and len(url) <= MAX_URL_LENGTH
