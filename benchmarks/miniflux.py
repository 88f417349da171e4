"""The real Miniflux, on a PostgreSQL of its own."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.postgres import Postgres, running_postgres
from benchmarks.processes import BenchmarkError, Cost, daemon, free_port, listening, measure, run

CACHE = Path(__file__).parent.parent / ".cache" / "miniflux"
TUNING = {
    # With the default of one, it spends much of its time reconnecting.
    "DATABASE_MIN_CONNS": "20",
    "FETCHER_ALLOW_PRIVATE_NETWORKS": "1",
    "DISABLE_SCHEDULER_SERVICE": "1",
    "BATCH_SIZE": "100000",
    "LOG_LEVEL": "warning",
}


class Miniflux:
    name = "Miniflux"

    def __init__(self, folder: Path, program: Path, database: Postgres) -> None:
        self._folder, self._program, self._database = folder, program, database
        self._settings = {**TUNING, "DATABASE_URL": database.url}
        run([program, "-migrate"], self._settings)

    def subscribe(self, opml: Path) -> None:
        port, password = free_port(), secrets.token_hex(16)
        admin = {"CREATE_ADMIN": "1", "ADMIN_USERNAME": "bench", "ADMIN_PASSWORD": password}
        settings = {**self._settings, **admin, "LISTEN_ADDR": f"127.0.0.1:{port}"}
        with daemon([self._program], settings, self._folder / "miniflux.log", lambda: listening("127.0.0.1", port)):
            url = f"http://127.0.0.1:{port}/v1/import"
            reply = httpx.post(url, content=opml.read_bytes(), auth=("bench", password), timeout=None, trust_env=False)
        if reply.is_error:
            raise BenchmarkError(f"Miniflux refused the subscriptions: {reply.text}")

    def refresh(self) -> Cost:
        self._database.execute("UPDATE feeds SET next_check_at = now() - interval '1 minute'")
        return measure(lambda: run([self._program, "-refresh-feeds"], self._settings), self._database.process)

    def stored(self) -> list[tuple[str, str]]:
        return self._database.execute("SELECT url, title FROM entries")


@contextmanager
def running_miniflux(folder: Path, program: Path | None) -> Iterator[Miniflux]:
    if program and not os.access(program, os.X_OK):
        raise BenchmarkError(f"{program} is not a program. Give --miniflux the path of Miniflux's binary.")
    found = program or shutil.which("miniflux") or _download()
    with running_postgres(folder) as database:
        yield Miniflux(folder, Path(found).resolve(), database)


def _download() -> str:
    return run(["sh", Path(__file__).with_name("get-miniflux.sh"), CACHE], os.environ).strip()
