"""The form of the log, which keeps secrets out of it whoever writes the line."""

import logging
import re
import traceback
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError

from scrapers.errors import ScrapeError

HIDDEN = "…"
# An exception's message may quote whatever was being handled: a password, a cookie, a row. Those of these kinds
# speak of the code or the machine. Of any other, only the kind and the place are logged.
_TELLING = (AttributeError, ImportError, NameError, TypeError, ImproperlyConfigured, ScrapeError)
_OF_THE_DATABASE = (InterfaceError, OperationalError)
_SECRET_SETTINGS = ("SECRET_KEY", "BROWSERLESS_TOKEN", "METRICS_TOKEN", "OIDC_CLIENT_SECRET")
_SECRET_URLS = ("PROXY_URL", "BROWSERLESS_URL", "CDP_URL")
# Hiding a password like "slashfeed" would garble every traceback, and give it away by the gaps.
_SHORTEST_HIDDEN = 12
_URL = re.compile(r"://(?:[^\s/]*@)?(?P<host>[\w.:\[\]-]*)(?P<rest>\S*)")
# Gunicorn goes on to repeat the request.
_ECHO = re.compile(r"^(Error handling request|Invalid request from ip=\S*).*", re.DOTALL)
# django-q2 has a failed task's exception as text. Of that, this finds the frames and the kind.
_FRAME = re.compile(r'^  File ".*", line \d+, in \S+$|^[\w.]+(?:Error|Exception|Exit)\b', re.MULTILINE)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = _ECHO.sub(r"\1", record.getMessage())
        if path := getattr(getattr(record, "request", None), "path", ""):
            # Some paths are keys: the first account's link, a published feed, a signed image.
            match = record.request.resolver_match  # type: ignore[attr-defined]
            before, found, _ = message.rpartition(f": {path.encode('unicode_escape').decode()}")
            message = f"{before}: /{match.route if match else HIDDEN}" if found else message
        lines = [f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {message}"]
        if record.exc_info and record.exc_info[1]:
            lines += _traceback(record.exc_info[1])
        text = _URL.sub(lambda url: f"://{url['host']}{'/' + HIDDEN if url['rest'] else ''}", "\n".join(lines))
        for secret in _secrets():
            text = text.replace(secret, HIDDEN) if secret and len(secret) >= _SHORTEST_HIDDEN else text
        return text


def strip_failure(task: dict[str, Any], **kwargs: Any) -> None:
    """Before django-q2 logs a failed task, and stores it for the admin."""
    if not task.get("success", True):
        task["result"] = "\n".join(_FRAME.findall(task["result"]))


def _secrets() -> Iterator[str]:
    yield from (getattr(settings, name) for name in _SECRET_SETTINGS)
    yield from (unquote(urlsplit(url).password or "") for name in _SECRET_URLS if (url := getattr(settings, name)))
    yield settings.EMBEDDING.key
    yield settings.DATABASES["default"].get("PASSWORD", "")


def _traceback(last: BaseException) -> Iterator[str]:
    chain: list[BaseException] = []
    error: BaseException | None = last
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for error in reversed(chain):
        yield "Traceback (most recent call last):"
        yield "".join(traceback.format_tb(error.__traceback__)) + f"{type(error).__name__}: {_reason(error)}"


def _reason(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # A database quotes the statement and its values from the second line on.
    return str(error).partition("\n")[0] if isinstance(error, _TELLING + _OF_THE_DATABASE) else HIDDEN
