"""Calling a bot check, a login or a consent wall by its name, rather than "403" or "no items"."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapers.errors import ScrapeError
from scrapers.markup.barriers import barrier
from scrapers.net.errors import StatusError
from scrapers.page import Page

# The statuses behind which bot checks and logins stand.
_REFUSALS = (401, 403, 429, 503)


def refuse_barrier(page: Page) -> None:
    if reason := barrier(page):
        raise ScrapeError(reason)


@contextmanager
def naming_barriers() -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        if error.status in _REFUSALS and (reason := barrier(error.page)):
            error.args = (f"The site answered {error.status}. {reason}",)
        raise
