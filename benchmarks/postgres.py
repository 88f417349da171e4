"""A throwaway PostgreSQL with its stock settings."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import psycopg

from benchmarks.processes import Command, daemon, free_port, program, run


@dataclass(frozen=True)
class Postgres:
    url: str
    process: psutil.Process

    def execute(self, statement: str) -> list[Any]:
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []


@contextmanager
def running_postgres(folder: Path) -> Iterator[Postgres]:
    # Debian keeps the server's programs off PATH.
    initdb = program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    folder.mkdir()
    options: dict[str, Any] = {"cwd": folder}
    if os.geteuid() == 0:
        options["user"] = "nobody"
        shutil.chown(folder, "nobody")
    password, port = secrets.token_hex(), free_port()
    (folder / "password").write_text(password)
    # Not SCRAM, whose deliberate slowness would be counted for each connection.
    run([initdb, "-D", "data", "-U", "bench", "-A", "md5", "--pwfile=password", "-E", "UTF8", "-N"], {}, **options)
    url = f"postgres://bench:{password}@127.0.0.1:{port}/postgres?sslmode=disable"
    command: Command = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
    with daemon(command, {}, folder / "postgres.log", lambda: _answers(url), **options) as process:
        yield Postgres(url, process)


def _answers(url: str) -> bool:
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
