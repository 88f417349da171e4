"""Bringing a backup back. Until all of it has been read, nothing that was there is changed."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from feeds.models import User
from feeds.search import index
from slashfeed import environment
from slashfeed.backups import tables
from slashfeed.backups.writing import FORMAT

Progress = Callable[[int], None]
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, NotImplementedError, RuntimeError)


def restore_backup(path: Path, progress: Progress, *, overwrite: bool) -> None:
    with _opened(path) as (archive, manifest):
        key = archive.read("secret.key").decode()
        if environment.text("SLASHFEED_SECRET_KEY", key) != key:
            raise CommandError("SLASHFEED_SECRET_KEY is not the backup's key. Unset it, and the backup's is used.")
        if not overwrite and _holds_data():
            raise CommandError("This instance already has data. To replace all of it, add --overwrite.")
        with _empty_database():
            _load(archive, manifest, progress)
            _restore_blobs(archive)
        draft: Path = settings.DATA_DIR / "secret.key.new"
        draft.write_text(key)
        draft.replace(settings.DATA_DIR / "secret.key")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    try:
        archive = ZipFile(path)
        if archive.testzip():
            raise BadZipFile
        manifest = json.loads(archive.read("manifest.json"))
        is_newer = manifest["format"] > FORMAT
        for member in ("secret.key", *(f"tables/{name}.jsonl" for name in manifest["tables"])):
            archive.getinfo(member)
    except _DAMAGE:
        raise CommandError(f"{path} is damaged, or is not a SlashFeed backup. Use another copy.") from None
    with archive:
        known = MigrationExecutor(None).loader.graph.nodes
        if is_newer or any(tuple(key) not in known for key in manifest["migrations"]):
            raise CommandError(f"{path} was made by a newer version. Upgrade SlashFeed first.")
        yield archive, manifest


def _holds_data() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


@contextmanager
def _empty_database() -> Iterator[None]:
    """What is built inside takes the place of the database only if it is finished."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            for name in connection.introspection.table_names():
                if name.startswith(("feeds_", "django_", "auth_")):
                    cursor.execute(f'DROP TABLE IF EXISTS "{name}" CASCADE')
            yield
        return
    real = Path(connection.settings_dict["NAME"])
    draft = real.with_suffix(".restoring")
    try:
        _use_file(draft, emptied=True)
        yield
        _use_file(real, emptied=True)
        draft.replace(real)
    finally:
        _use_file(draft, emptied=True)
        _use_file(real, emptied=False)


def _use_file(path: Path, *, emptied: bool) -> None:
    # Closing the last connection folds its write-ahead log into the file.
    connection.close()
    connection.settings_dict["NAME"] = path
    for suffix in ("", "-wal", "-shm") if emptied else ():
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _load(archive: ZipFile, manifest: dict[str, Any], progress: Progress) -> None:
    """Into the tables as they were when the backup was made, which are then migrated as any database would be."""
    state = MigrationExecutor(connection).migrate([(app, name) for app, name in _latest(manifest["migrations"])])
    found = tables.tables_of(state.apps)
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # A migration in this transaction may have made some immediate.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for left, (name, table) in zip(range(len(found), 0, -1), found.items(), strict=True):
            progress(left)
            with archive.open(f"tables/{name}.jsonl") as lines:
                tables.load(table, manifest["tables"][name]["columns"], lines)
            tables.set_last_id(table, manifest["tables"][name]["last_id"])
        connection.check_constraints()
        if connection.vendor == "postgresql":
            # Tables with checks pending cannot be migrated.
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    call_command("migrate", verbosity=0, interactive=False)
    for _ in index.rebuild():
        pass


def _latest(migrations: list[list[str]]) -> list[tuple[str, str]]:
    """Of each app. Their names begin with their number."""
    return list(dict(sorted((app, name) for app, name in migrations)).items())


def _restore_blobs(archive: ZipFile) -> None:
    for member in archive.namelist():
        # A blob is never changed, so one of this name is this one.
        if member.startswith("blobs/") and not default_storage.exists(name := member.removeprefix("blobs/")):
            with archive.open(member) as blob:
                default_storage.save(name, File(blob))
