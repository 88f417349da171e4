"""SlashFeed as an operator runs it: by its commands, with its defaults but for the wait between requests to a site."""

import secrets
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.clients import USER, Service
from benchmarks.processes import Cost, daemon, free_port, listening, measure, run

PROGRAM = Path(sys.executable).with_name("slashfeed")


class SlashFeed:
    name = "SlashFeed"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings = {
            "SLASHFEED_DATA_DIR": str(folder),
            "SLASHFEED_ALLOW_NETWORKS": "127.0.0.0/8",
            "SLASHFEED_SITE_INTERVAL": "0",
            "DJANGO_SUPERUSER_PASSWORD": secrets.token_hex(16),
        }
        self._command("migrate")
        self._command("createsuperuser", "--noinput", "--username", USER, "--email", "bench@example.org")

    def subscribe(self, opml: Path) -> None:
        self._command("import_opml", str(opml), "--user", USER)

    def refresh(self) -> Cost:
        return measure(lambda: self._command("refresh", "--all"))

    @contextmanager
    def serving(self) -> Iterator[Service]:
        token, port = self._command("api_token", USER).split()[-1], free_port()
        command, log = [str(PROGRAM), "web", "--bind", f"127.0.0.1:{port}"], self._folder / "web.log"
        with daemon(command, self._settings, log, lambda: listening("127.0.0.1", port), cwd=self._folder) as web:
            yield Service(f"http://127.0.0.1:{port}", token, (web,))

    def stored(self) -> list[tuple[str, str]]:
        with closing(sqlite3.connect(self._folder / "slashfeed.sqlite3")) as database:
            return database.execute("SELECT url, title FROM feeds_entry").fetchall()

    def _command(self, *arguments: str) -> str:
        # In the data folder, where no .env file of the user's is found.
        return run([PROGRAM, *arguments], self._settings, cwd=self._folder)
