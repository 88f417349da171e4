"""Failures that a user can meet. The message says what happened and what to do."""


class ScrapeError(Exception):
    """An attempt failed."""


class Deferred(ScrapeError):
    """Nothing went wrong with the feed, but it cannot be tried for `seconds` more: a busy site, a sidecar down."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds
