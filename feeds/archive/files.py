"""WARC files in the storage. Each is written once and whole."""

import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from feeds.models import Capture, WarcFile
from scrapers.archive.writing import warcinfo
from scrapers.errors import Deferred
from scrapers.net.client import MEGABYTE

FOLDER = "warc"
# A file is closed at this size. Larger ones would cost more to rewrite when pages in them are dropped.
FILE_BYTES = 64 * MEGABYTE
# Each try fetches the page and its pictures again.
_RETRY_SECONDS = 15 * 60


class StorageError(Deferred):
    """The disk is full, the bucket is out of reach, or a file is gone."""


def write_files[T](owner_key: int, parts: Iterable[tuple[T, bytes]]) -> Iterator[tuple[WarcFile, dict[T, range]]]:
    """Each file once it is stored, and where in it each part's records are. Call it outside any transaction."""
    waiting = iter(parts)
    for first in waiting:
        name = f"{timezone.now():%Y%m%d%H%M%S}-{secrets.token_hex(6)}.warc.gz"
        places = {}
        with tempfile.SpooledTemporaryFile(MEGABYTE) as draft:
            size = draft.write(warcinfo(name))
            for label, records in chain([first], waiting):
                with storage_errors():
                    places[label] = range(size, size := size + draft.write(records))
                if size >= FILE_BYTES:
                    break
            draft.seek(0)
            # The row first: if this process dies, it is what lets the file be pruned.
            file = WarcFile.objects.create(name=f"{FOLDER}/{name}", size=size, owner_key=owner_key)
            with storage_errors():
                default_storage.save(file.name, File(draft))
        yield file, places


def read_captures(captures: Iterable[Capture]) -> Iterator[tuple[Capture, bytes]]:
    """They come with their files, and are best in the order of those."""
    for name, in_file in groupby(captures, lambda capture: capture.file.name):
        with storage_errors():
            file = default_storage.open(name)
        with file:
            for capture in in_file:
                with storage_errors():
                    records = _read_part(file, capture.offset, capture.length)
                yield capture, records


def _read_part(file: File[bytes], offset: int, length: int) -> bytes:
    # To seek in a file on S3 would download the whole of it.
    if remote := getattr(file, "obj", None):
        part: bytes = remote.get(Range=f"bytes={offset}-{offset + length - 1}")["Body"].read()
    else:
        file.seek(offset)
        part = file.read(length)
    if len(part) != length:
        raise OSError(f"{file.name} is cut short")
    return part


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    # Each kind of storage has exceptions of its own.
    except Exception as error:
        advice = "Check the disk, or the SLASHFEED_S3 settings."
        raise StorageError(
            f"The archive's storage failed: {str(error).rstrip('.')}. {advice}", _RETRY_SECONDS
        ) from error
