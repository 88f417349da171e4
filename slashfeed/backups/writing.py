"""Making a backup, while the server runs."""

import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from slashfeed.backups import tables
from slashfeed.backups.blobs import blob_names

FORMAT = 1
# One to go back to, and one more in case the fault is noticed only after another upgrade.
KEPT_BEFORE_MIGRATION = 2


def write_backup(path: Path, progress: Callable[[int], None]) -> None:
    """An earlier file of that name is replaced only by a whole new one."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".slashfeed-") as folder:
        draft = Path(folder) / "backup"
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _write(archive, progress)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def copy_before_migrating() -> Path | None:
    """A plain copy of an SQLite database that is about to be changed."""
    executor = MigrationExecutor(connection)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if connection.vendor != "sqlite" or not pending or not executor.loader.applied_migrations:
        return None
    folder: Path = settings.DATA_DIR / "before-migration"
    folder.mkdir(exist_ok=True)
    draft, path = folder / "unfinished", folder / f"{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        draft.unlink(missing_ok=True)
        raise CommandError(f"The database could not be copied to {folder} before migrating: {error}.") from None
    draft.replace(path)
    for old in sorted(folder.glob("*.sqlite3"))[:-KEPT_BEFORE_MIGRATION]:
        old.unlink()
    return path


def _write(archive: ZipFile, progress: Callable[[int], None]) -> None:
    loader = MigrationExecutor(connection).loader
    applied = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
    if not applied:
        raise CommandError(f"There is nothing to back up in {settings.DATA_DIR}. Check SLASHFEED_DATA_DIR.")
    found = tables.tables_of(loader.project_state(applied).apps)
    # Blobs before the rows and again after them: one that those rows name is then there at least one of the times.
    copied = _write_blobs(archive, set())
    described = {}
    with tables.one_moment():
        for left, (name, table) in zip(range(len(found), 0, -1), found.items(), strict=True):
            progress(left)
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                member.writelines(tables.dump(table))
            described[name] = {"columns": tables.columns_of(table), "last_id": tables.last_id(table)}
    _write_blobs(archive, copied)
    archive.writestr("secret.key", settings.SECRET_KEY)
    archive.writestr("manifest.json", json.dumps({"format": FORMAT, "migrations": applied, "tables": described}))


def _write_blobs(archive: ZipFile, copied: set[str]) -> set[str]:
    for name in set(blob_names()) - copied:
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as blob,
            archive.open(f"blobs/{name}", "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(blob, member)
            copied.add(name)
    return copied
