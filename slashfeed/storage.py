"""Blobs on the local disk."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

# Inside the storage's folder, which may be a disk of its own: a file can be renamed only within one.
_DRAFTS = ".drafts"
# A draft this old was left by a crash.
_DRAFT_SECONDS = 24 * 3600


class WholeFileStorage(FileSystemStorage):
    """As on S3, a file is there whole or not at all, whenever a backup looks and whenever the machine stops."""

    def _save(self, name: str, content: File[Any]) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._drafts(), delete=False) as draft:
            try:
                draft.writelines(content.chunks())
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).replace(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
        return name

    def listdir(self, path: Any) -> tuple[list[str], list[str]]:
        """As on S3, a folder that was never written to is empty."""
        folders, files = super().listdir(path) if self.exists(path) else ([], [])
        return [name for name in folders if name != _DRAFTS], files

    def _drafts(self) -> Path:
        drafts = Path(self.path(_DRAFTS))
        drafts.mkdir(exist_ok=True)
        for left in drafts.iterdir():
            with suppress(FileNotFoundError):
                if left.stat().st_mtime < time.time() - _DRAFT_SECONDS:
                    left.unlink()
        return drafts
