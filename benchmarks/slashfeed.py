"""SlashFeed as an operator runs it: `serve`, with its defaults but for the wait between requests to a site."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from benchmarks.postgres import Postgres, running_postgres
from benchmarks.processes import daemon, free_port, listening, run
from benchmarks.reader import Reader, user_names

PROGRAM = Path(sys.executable).with_name("slashfeed")


class SlashFeed(Reader):
    name = "SlashFeed"
    sign_in_page, unread_page, search_page = "/login/", "/", "/search/"

    def __init__(self, folder: Path, settings: Mapping[str, str], database: Postgres | None) -> None:
        self._port = free_port()
        super().__init__(f"http://127.0.0.1:{self._port}")
        self._folder, self._database = folder, database
        self._settings = {
            **settings,
            **({"DATABASE_URL": database.url} if database else {}),
            "SLASHFEED_DATA_DIR": str(folder),
            "SLASHFEED_ALLOW_NETWORKS": "127.0.0.0/8",
            "SLASHFEED_SITE_INTERVAL": "0",
        }

    @contextmanager
    def serving(self) -> Iterator[None]:
        command = [str(PROGRAM), "serve", "--bind", f"127.0.0.1:{self._port}"]
        start = time.perf_counter()
        with daemon(command, self._settings, self._folder / "serve.log", self._is_ready, cwd=self._folder) as server:
            self.ready_seconds = time.perf_counter() - start
            self.processes = [server, *([self._database.process] if self._database else [])]
            yield

    def command(self, *arguments: str) -> str:
        # In the data folder, where no .env file of the user's is found.
        return run([PROGRAM, *arguments], self._settings, cwd=self._folder)

    def add_users(self, count: int) -> None:
        self.tokens = self._inside("add_users", self.password, *user_names(count)).split()

    def refresh(self) -> None:
        self.call("PUT", "/v1/feeds/refresh")

    def stored(self) -> list[tuple[str, str]]:
        return [(url, title) for url, title in (line.split("\t") for line in self._inside("stored").splitlines())]

    def multiply(self, times: int) -> None:
        self._inside("multiply", str(times))
        self.command("reindex")

    def mark_all_unread(self) -> None:
        self._inside("mark_all_unread")

    def settle(self) -> None:
        if self._database:
            self._database.execute("VACUUM ANALYZE")

    def _inside(self, *arguments: str) -> str:
        script = Path(__file__).with_name("slashfeed_data.py")
        # Without -P, this folder's slashfeed.py would hide the package.
        return run([sys.executable, "-P", script, *arguments], self._settings, cwd=self._folder)

    def _is_ready(self) -> bool:
        if not listening("127.0.0.1", self._port):
            return False
        return httpx.get(f"{self.url}/healthcheck", timeout=None, trust_env=False, verify=False).is_success


@contextmanager
def running_slashfeed(folder: Path, on_postgres: bool, users: int, trust: Mapping[str, str]) -> Iterator[SlashFeed]:
    with ExitStack() as stack:
        database = stack.enter_context(running_postgres(folder / "postgres")) if on_postgres else None
        (folder / "data").mkdir()
        reader = SlashFeed(folder / "data", trust, database)
        stack.enter_context(reader.serving())
        reader.add_users(users)
        yield reader
