"""Runs a command against a throwaway PostgreSQL on loopback: `python -m tests.support.postgres pytest tests/feeds`."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.parts import free_port


def programs():
    """Debian and Ubuntu keep the server's programs off the PATH."""
    if found := shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None):
        return Path(found).parent
    sys.exit("Error: PostgreSQL's initdb was not found. Install the server, or put its programs on the PATH.")


@contextmanager
def throwaway_postgres():
    """Gives its URL. Nothing is synced to disk, and everything is removed afterwards."""
    folder_of_programs, port = programs(), free_port()
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="slashfeed-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [folder_of_programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=slashfeed", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off"
        run("pg_ctl", "start", "--log", f"{folder}/log", "-o", options)
        try:
            yield f"postgres://slashfeed@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def postgres_query(url, sql):
    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


def new_database(server_url):
    """The URL of an empty database on the same server."""
    name = f"instance_{secrets.token_hex(6)}"
    postgres_query(server_url, f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    with throwaway_postgres() as url:
        sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": url}).returncode)
