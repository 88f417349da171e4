"""A reader that is running, web server and workers. Both speak Miniflux's API, and are driven through it."""

import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import unescape
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.clients import USER
from benchmarks.processes import BenchmarkError, family

_HIDDEN_FIELD = re.compile(r'<input type="hidden" name="([^"]+)" value="([^"]*)"')


class Reader(ABC):
    name: str
    # The paths of its pages.
    sign_in_page: str
    unread_page: str
    search_page: str

    def __init__(self, url: str) -> None:
        self.url = url
        self.password = secrets.token_hex(16)
        # One for each user. The first is USER's.
        self.tokens: list[str] = []
        # With its database's.
        self.processes: list[psutil.Process] = []

    @abstractmethod
    def refresh(self) -> None:
        """Have the workers poll every feed. It returns at once."""

    @abstractmethod
    def stored(self) -> list[tuple[str, str]]:
        """The URL and title of every entry, once for each user who has it."""

    @abstractmethod
    def multiply(self, times: int) -> None:
        """Copy every entry to earlier dates, inside the database: Miniflux would take half an hour to fetch so many."""

    @abstractmethod
    def mark_all_unread(self) -> None: ...

    @abstractmethod
    def settle(self) -> None:
        """Do now what its database would do by itself in time."""

    def follow(self, opml: Path) -> None:
        """Every user imports the file, and its feeds are polled. It returns before they are."""
        for token in self.tokens:
            self.call("POST", "/v1/import", token, content=opml.read_bytes())

    def call(self, method: str, path: str, token: str = "", **options: Any) -> httpx.Response:
        with self.client(token) as http:
            return checked(http.request(method, path, **options))

    def client(self, token: str = "") -> httpx.Client:
        # Miniflux would spend time on compressing, which SlashFeed leaves to a reverse proxy.
        headers = {"Accept-Encoding": "identity", "X-Auth-Token": token or self.tokens[0]}
        return httpx.Client(base_url=self.url, headers=headers, timeout=None, trust_env=False, verify=False)

    @contextmanager
    def browser(self) -> Iterator[httpx.Client]:
        """Signed in, for pages as well as for the API."""
        with self.client() as http:
            form = checked(http.get(self.sign_in_page)).text
            hidden = {name: unescape(value) for name, value in _HIDDEN_FIELD.findall(form)}
            action = re.search(r'<form[^>]* action="([^"]+)"', form)
            http.post(
                action[1] if action else self.sign_in_page, data={**hidden, "username": USER, "password": self.password}
            )
            checked(http.get(self.unread_page))
            yield http

    def megabytes(self) -> float:
        """The proportional set size of all its processes."""
        total = 0
        for process in (member for parent in self.processes for member in family(parent)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total / 2**20


def checked(reply: httpx.Response) -> httpx.Response:
    if not reply.is_success:
        raise BenchmarkError(f"{reply.request.method} {reply.url} answered {reply.status_code}: {reply.text[:300]}")
    return reply


def user_names(count: int) -> list[str]:
    return [USER, *(f"{USER}{number}" for number in range(1, count))]
