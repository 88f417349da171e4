"""The real Miniflux, on a PostgreSQL of its own."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.clients import USER, fever_key
from benchmarks.postgres import Postgres, running_postgres
from benchmarks.processes import BenchmarkError, daemon, free_port, listening, run
from benchmarks.reader import Reader, user_names

CACHE = Path(__file__).parent.parent / ".cache" / "miniflux"
TUNING = {
    # With the default of one, it spends much of its time reconnecting.
    "DATABASE_MIN_CONNS": "20",
    "FETCHER_ALLOW_PRIVATE_NETWORKS": "1",
    "DISABLE_SCHEDULER_SERVICE": "1",
    "BATCH_SIZE": "100000",
    "LOG_LEVEL": "warning",
}


class Miniflux(Reader):
    name = "Miniflux"
    sign_in_page, unread_page, search_page = "/", "/unread", "/search"

    def __init__(self, url: str, database: Postgres) -> None:
        super().__init__(url)
        self._database = database

    def add_users(self, count: int) -> None:
        # A key spares it the cost of checking a password at every request. Only its pages can turn on the rest.
        self._database.execute(
            f"INSERT INTO api_keys (user_id, token, description) SELECT id, '{self.password}', '' FROM users; "
            f"UPDATE integrations SET fever_enabled = true, fever_token = '{fever_key(self.password)}', "
            f"googlereader_enabled = true, googlereader_username = '{USER}', "
            "googlereader_password = (SELECT password FROM users)"
        )
        self.tokens = [self.password]
        for name in user_names(count)[1:]:
            key = self.call("POST", "/v1/users", json={"username": name, "password": self.password}).json()["id"]
            self.tokens.append(f"{self.password}{key}")
            values = f"{key}, '{self.tokens[-1]}', ''"
            self._database.execute(f"INSERT INTO api_keys (user_id, token, description) VALUES ({values})")

    def follow(self, opml: Path) -> None:
        super().follow(opml)
        self.refresh()

    def refresh(self) -> None:
        self._database.execute("UPDATE feeds SET next_check_at = now() - interval '1 minute'")
        for token in self.tokens:
            self.call("PUT", "/v1/feeds/refresh", token)

    def stored(self) -> list[tuple[str, str]]:
        return self._database.execute("SELECT url, title FROM entries")

    def multiply(self, times: int) -> None:
        ask = self._database.execute
        changed = {
            "hash": "md5(hash || copy)",
            "url": "url || '/' || copy",
            "published_at": "published_at - copy * interval '1 year'",
        }
        described = "SELECT column_name FROM information_schema.columns WHERE table_name = 'entries'"
        columns = [name for (name,) in ask(described) if name != "id"]
        # Building the search index anew is many times quicker than adding to it.
        indexes = ask("SELECT indexname, indexdef FROM pg_indexes WHERE tablename = 'entries' AND indexdef ~ ' gin '")
        statements = [
            *(f"DROP INDEX {name}" for name, _ in indexes),
            f"INSERT INTO entries ({', '.join(columns)}) SELECT {', '.join(changed.get(it, it) for it in columns)} "
            f"FROM generate_series(1, {times - 1}) AS copy, entries",
            "SET maintenance_work_mem = '1GB'",
            *(definition for _, definition in indexes),
        ]
        ask("; ".join(statements))

    def mark_all_unread(self) -> None:
        self._database.execute("UPDATE entries SET status = 'unread'")

    def settle(self) -> None:
        self._database.execute("VACUUM ANALYZE")


@contextmanager
def running_miniflux(folder: Path, program: Path | None, users: int, trust: Mapping[str, str]) -> Iterator[Miniflux]:
    if program and not os.access(program, os.X_OK):
        raise BenchmarkError(f"{program} is not a program. Give --miniflux the path of Miniflux's binary.")
    found, port = Path(program or shutil.which("miniflux") or _download()).resolve(), free_port()
    with running_postgres(folder / "postgres") as database:
        reader = Miniflux(f"http://127.0.0.1:{port}", database)
        settings = {
            **TUNING,
            **trust,
            "DATABASE_URL": database.url,
            "RUN_MIGRATIONS": "1",
            "LISTEN_ADDR": f"127.0.0.1:{port}",
            "CREATE_ADMIN": "1",
            "ADMIN_USERNAME": USER,
            "ADMIN_PASSWORD": reader.password,
        }
        with daemon([found], settings, folder / "miniflux.log", lambda: listening("127.0.0.1", port)) as server:
            reader.processes = [server, database.process]
            reader.add_users(users)
            yield reader


def _download() -> str:
    return run(["sh", Path(__file__).with_name("get-miniflux.sh"), CACHE], os.environ).strip()
