"""The ways in which a request fails."""

from http import HTTPStatus

from scrapers.errors import ScrapeError
from scrapers.page import Page

_ADVICE = {
    401: "It wants a user name and password.",
    403: "It does not let SlashFeed in.",
    404: "Check the address: the page may have moved.",
    410: "It has been removed for good.",
    429: "It wants fewer requests.",
}


class FetchError(ScrapeError):
    """No usable answer came."""


class AddressRefused(FetchError):
    """The address is not one that SlashFeed may connect to."""


class StatusError(FetchError):
    """The site answered, but with an error. `page` is what it sent."""

    def __init__(self, status: int, page: Page, retry_after: float | None = None) -> None:
        phrase = f" {HTTPStatus(status).phrase}" if status in list(HTTPStatus) else ""
        advice = _ADVICE.get(status, "The trouble is on its side." if status >= 500 else "")
        super().__init__(f"The site answered {status}{phrase}. {advice}".strip())
        self.status = status
        self.page = page
        self.retry_after = retry_after
