"""The real Miniflux, on a PostgreSQL of its own."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.clients import USER, Service, fever_key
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
        self._secret = secrets.token_hex(16)
        run([program, "-migrate"], self._settings)

    @contextmanager
    def serving(self) -> Iterator[Service]:
        # Only its pages can turn these on. A key spares it the cost of checking a password at every request.
        self._database.execute(
            f"UPDATE integrations SET fever_enabled = true, fever_token = '{fever_key(self._secret)}', "
            f"googlereader_enabled = true, googlereader_username = '{USER}', "
            "googlereader_password = (SELECT password FROM users)"
        )
        self._database.execute(
            f"INSERT INTO api_keys (user_id, token, description) SELECT id, '{self._secret}', '' FROM users"
        )
        # As it would be by itself, in time.
        self._database.execute("VACUUM ANALYZE")
        with self._running() as service:
            yield service

    def subscribe(self, opml: Path) -> None:
        with self._running() as service:
            url, auth = f"{service.url}/v1/import", (USER, service.secret)
            reply = httpx.post(url, content=opml.read_bytes(), auth=auth, timeout=None, trust_env=False)
        if reply.is_error:
            raise BenchmarkError(f"Miniflux refused the subscriptions: {reply.text}")

    def refresh(self) -> Cost:
        self._database.execute("UPDATE feeds SET next_check_at = now() - interval '1 minute'")
        return measure(lambda: run([self._program, "-refresh-feeds"], self._settings), self._database.process)

    def stored(self) -> list[tuple[str, str]]:
        return self._database.execute("SELECT url, title FROM entries")

    @contextmanager
    def _running(self) -> Iterator[Service]:
        port, log = free_port(), self._folder / "miniflux.log"
        admin = {"CREATE_ADMIN": "1", "ADMIN_USERNAME": USER, "ADMIN_PASSWORD": self._secret}
        settings = {**self._settings, **admin, "LISTEN_ADDR": f"127.0.0.1:{port}"}
        with daemon([self._program], settings, log, lambda: listening("127.0.0.1", port)) as web:
            yield Service(f"http://127.0.0.1:{port}", self._secret, (web, self._database.process))


@contextmanager
def running_miniflux(folder: Path, program: Path | None) -> Iterator[Miniflux]:
    if program and not os.access(program, os.X_OK):
        raise BenchmarkError(f"{program} is not a program. Give --miniflux the path of Miniflux's binary.")
    found = program or shutil.which("miniflux") or _download()
    with running_postgres(folder) as database:
        yield Miniflux(folder, Path(found).resolve(), database)


def _download() -> str:
    return run(["sh", Path(__file__).with_name("get-miniflux.sh"), CACHE], os.environ).strip()
