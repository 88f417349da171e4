"""What every renderer takes, gives and raises."""

from dataclasses import dataclass
from typing import Protocol

from scrapers.browser.actions import Action
from scrapers.errors import Deferred, ScrapeError
from scrapers.net.profile import ANONYMOUS, Profile
from scrapers.page import Page

# Long enough for a sidecar to restart or a burst of work to pass.
UNAVAILABLE_SECONDS = 60
# With the wait for a turn and the tidying up, a render stays under a minute.
RENDER_SECONDS = 42


class RenderError(ScrapeError):
    """An attempt to render failed."""


class RendererUnavailable(Deferred):
    """No page can be rendered now, through no fault of the page."""

    def __init__(self, message: str, seconds: float = UNAVAILABLE_SECONDS) -> None:
        super().__init__(message, seconds)


@dataclass(frozen=True)
class RenderRequest:
    url: str
    profile: Profile = ANONYMOUS
    # The posts' selectors. With none that a browser can evaluate, or none that match, the settled page is returned.
    wait_for: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class DataRequest:
    """A fetch or XMLHttpRequest that the page made: a GET, or with a body a POST of JSON."""

    url: str
    body: str | None = None


@dataclass(frozen=True)
class Rendered:
    # Its URL is the one after all redirects, those by script included.
    page: Page
    data_requests: tuple[DataRequest, ...] = ()
    # A sentence for each action that failed.
    notes: tuple[str, ...] = ()


class Renderer(Protocol):
    """Safe to share between threads, and to create before a fork."""

    name: str

    def render(self, request: RenderRequest) -> Rendered:
        """Ends within a minute. Raises RenderError, RendererUnavailable, StatusError or AddressRefused."""

    def close(self) -> None: ...
