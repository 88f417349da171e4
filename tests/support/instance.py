"""SlashFeed as an operator runs it: real commands and a real `serve`, on a data folder of its own."""

import hashlib
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

import httpx
import psutil

from tests.support.cache import cache_folder
from tests.support.parts import free_port, wait_for
from tests.support.postgres import new_database, postgres_query

PASSWORD = "a long test password"
_COMMAND = [sys.executable, "-m", "slashfeed"]
_ROOT = Path(__file__).parents[2]


class Instance:
    """On SQLite, or on a database of its own where the tests run on PostgreSQL."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.log = self.folder / "serve.log"
        self.database = self.folder / "data" / "slashfeed.sqlite3"
        self.url = f"http://127.0.0.1:{free_port()}"
        self.process = None
        self._parts = []
        ours = ("SLASHFEED_", "DJANGO_", "DATABASE_URL")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
            "SLASHFEED_DATA_DIR": str(self.folder / "data"),
            "SLASHFEED_ALLOW_NETWORKS": "127.0.0.0/8",
            "SLASHFEED_SITE_INTERVAL": "0",
            "SLASHFEED_RENDER_INTERVAL": "0",
            "SLASHFEED_RENDERER": "off",
            "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
            **settings,
        }
        if "DATABASE_URL" not in settings and (shared := os.environ.get("TEST_DATABASE_URL")):
            self.env["DATABASE_URL"] = new_database(shared)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        try:
            if self.process and self.process.poll() is None:
                self.stop()
        finally:
            for part in self._parts:
                part.kill()
                part.wait()
            for process in self.processes():
                with suppress(psutil.Error):
                    process.kill()

    def run(self, *arguments, input=None, check=True):
        command = [*_COMMAND, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, input=input, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def migrate(self):
        """On SQLite it copies a database that is already migrated, which saves seconds."""
        if self.env.get("DATABASE_URL"):
            self.run("migrate")
        else:
            self.database.parent.mkdir(exist_ok=True)
            shutil.copy(migrated_database(), self.database)

    def add_user(self, name="admin"):
        self.run("createsuperuser", "--noinput", "--username", name, "--email", "")

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [*_COMMAND, *arguments]
            self._parts.append(subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log))
        return self._parts[-1]

    def serve(self):
        self.process = self.start("serve", "--bind", self.url.removeprefix("http://"))
        wait_for(lambda: self.process.poll() is not None or self.is_healthy())
        assert self.process.poll() is None, self.log.read_text()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def is_healthy(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthcheck", trust_env=False).status_code == 200
        return False

    def setup_link(self):
        return re.search(r"http\S+/setup/\S+", self.log.read_text())[0]

    def processes(self):
        """All that work in this instance's folder, orphans included."""
        found = psutil.process_iter(["cwd", "status"])
        return [p for p in found if p.info["cwd"] == str(self.folder) and p.info["status"] != psutil.STATUS_ZOMBIE]

    def query(self, sql):
        if url := self.env.get("DATABASE_URL"):
            return postgres_query(url, sql)
        with closing(sqlite3.connect(self.database, timeout=60)) as database, database:
            return database.execute(sql).fetchall()


def migrated_database():
    """An empty SQLite file, made by the real `migrate` whenever the migrations, or the models' triggers, change."""
    ours = [path.read_text() for part in ("migrations", "models") for path in sorted(_ROOT.glob(f"*/{part}/*.py"))]
    digest = hashlib.sha256(repr([ours, version("django"), version("django-q2")]).encode()).hexdigest()[:12]
    with cache_folder("databases") as folder:
        if not (kept := folder / f"{digest}.sqlite3").exists():
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                maker = Instance(scratch, DATABASE_URL="")
                maker.run("migrate")
                maker.query("PRAGMA wal_checkpoint(TRUNCATE)")
                maker.database.rename(kept)
    return kept
