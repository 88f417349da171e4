import json
import sqlite3
import zipfile
from contextlib import closing

import httpx
import pytest

from tests.support.factories import rss
from tests.support.instance import Instance
from tests.support.web import Reply, WebServer

SQLITE = {"DATABASE_URL": ""}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A backup taken while the server ran, with a password-protected feed, a star, a token and a blob."""
    site = WebServer()
    site["/feed"] = lambda hit: rss("café", "tea") if hit.headers["Authorization"] else Reply(status=401)
    with Instance(tmp_path_factory.mktemp("original"), SLASHFEED_ARCHIVE="off") as original:
        original.migrate()
        original.serve()
        original.add_user()
        original.run("subscribe", site.url("/feed").replace("//", "//me:s3cret@"), "--user", "admin")
        original.query("UPDATE feeds_entrystate SET starred = true WHERE entry_id = 2")
        token = original.run("api_token", "admin").stdout.split()[-1]
        (original.folder / "data/blobs/deep").mkdir(parents=True)
        (original.folder / "data/blobs/deep/one").write_bytes(b"\0blob")
        original.run("backup", "backup.zip")
        assert "Stop it first" in original.run("restore", "backup.zip", "--overwrite", check=False).stderr
    yield original.folder / "backup.zip", token, site
    site.close()


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_everything_comes_back_on_either_database(made, tmp_path, request, database):
    backup, token, site = made
    url = request.getfixturevalue("postgres_url") if database == "postgresql" else ""
    with Instance(tmp_path, DATABASE_URL=url, SLASHFEED_ARCHIVE="off") as moved:
        assert moved.run("restore", backup).stdout == "Restored 1 user, 1 feed and 2 entries.\n"
        assert (tmp_path / "data/blobs/deep/one").read_bytes() == b"\0blob"
        assert "--overwrite" in moved.run("restore", backup, check=False).stderr
        moved.query("UPDATE feeds_entrystate SET starred = false")
        moved.run("restore", backup, "--overwrite")

        # The sealed password still opens the feed, and new ids follow the old ones.
        honest = site.routes["/feed"]
        site["/feed"] = lambda hit: rss("milk", "café", "tea") if hit.headers["Authorization"] else Reply(status=401)
        assert "1 new entry, 0 put off, 0 failed" in moved.run("refresh", "--all").stdout
        site["/feed"] = honest
        assert moved.query("SELECT id FROM feeds_entry WHERE title = 'milk'") == [(3,)]

        moved.serve()
        found = httpx.get(f"{moved.url}/v1/entries?search=cafe", headers={"X-Auth-Token": token}, trust_env=False)
        assert [(entry["title"], entry["starred"]) for entry in found.json()["entries"]] == [("café", True)]


def test_a_damaged_or_newer_file_is_rejected_and_changes_nothing(made, tmp_path):
    whole, target = made[0].read_bytes(), Instance(tmp_path, **SQLITE)
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    with zipfile.ZipFile(made[0]) as original, zipfile.ZipFile(tmp_path / "newer", "w") as newer:
        at = original.getinfo("tables/feeds_entry.jsonl").header_offset + 120
        for name in original.namelist():
            manifest = json.loads(original.read("manifest.json"))
            manifest["migrations"].append(["feeds", "9999_future"])
            newer.writestr(name, json.dumps(manifest) if name == "manifest.json" else original.read(name))
    (tmp_path / "flipped").write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
    for name, cause in (("cut", "damaged"), ("flipped", "damaged"), ("newer", "newer version"), ("none", "No such")):
        refused = target.run("restore", name, check=False)
        assert (refused.returncode, cause in refused.stderr, refused.stderr.count("\n")) == (1, True, 1), refused.stderr
    assert not list((tmp_path / "data").glob("*.sqlite3"))


@pytest.mark.slow
def test_an_older_database_is_copied_before_serve_migrates_it_and_its_backup_restores(tmp_path):
    (tmp_path / "old").mkdir(), (tmp_path / "new").mkdir()
    with Instance(tmp_path / "old", **SQLITE) as old:
        old.run("migrate", "feeds", "0002")
        old.query("INSERT INTO feeds_robotsfile VALUES ('https://example.org', 'kept', '2026-01-01 00:00:00')")
        old.run("backup", tmp_path / "old.zip")
        old.serve()
        [copy] = (old.folder / "data/before-migration").iterdir()
        with closing(sqlite3.connect(copy)) as before:
            assert before.execute("SELECT count(*) FROM django_migrations WHERE app = 'feeds'").fetchone() == (2,)
    new = Instance(tmp_path / "new", **SQLITE)
    new.run("restore", tmp_path / "old.zip")
    assert new.query("SELECT text FROM feeds_robotsfile") == [("kept",)]
    new.run("migrate", "--check")
