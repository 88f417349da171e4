"""Letting a user's write go ahead of the workers'.

SQLite does not queue its writers: one that waits gets in only if it finds the lock free, which during an import is
seldom. So the workers queue on a file, and stand back while a request holds another. PostgreSQL needs none of this.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse

_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")
# A transaction that took this long to begin had to wait.
_DELAY_SECONDS = 0.002
# Whoever was kept waiting is likely to write again within this time.
_READING_SECONDS = 5
_LOCK = "users-first.lock"


def users_first(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware."""

    def announcing(request: HttpRequest) -> HttpResponse:
        with connection.execute_wrapper(_announce):
            return respond(request)

    return announcing if connection.vendor == "sqlite" else respond


@contextmanager
def after_users() -> Iterator[bool]:
    """Around a worker's transaction. Gives whether a user has just been kept waiting, so that it had best be short."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield False
        return
    with _locked("workers-turn.lock", fcntl.LOCK_EX):
        with _locked(_LOCK, fcntl.LOCK_EX) as file:
            last_delay = os.fstat(file.fileno())
        yield last_delay.st_size > 0 and abs(time.time() - last_delay.st_mtime) < _READING_SECONDS


def _announce(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    if connection.connection.in_transaction or not sql.startswith(_WRITES):
        return execute(sql, *arguments)
    with _locked(_LOCK, fcntl.LOCK_SH) as file:
        start = time.monotonic()
        result = execute(sql, *arguments)
        if time.monotonic() - start > _DELAY_SECONDS and sql.startswith("BEGIN"):
            file.truncate(1)
            os.utime(file.fileno())
        return result


@contextmanager
def _locked(name: str, manner: int) -> Iterator[IO[bytes]]:
    with (settings.DATA_DIR / name).open("ab") as file:
        fcntl.flock(file, manner)
        yield file
