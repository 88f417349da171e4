"""Keeping the storage tidy: few files, and nothing in them that no page needs."""

import logging
import time
from collections import defaultdict
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from feeds.archive import files, wishes
from feeds.archive.store import CAPTURES_LOCK
from feeds.models import ArchiveRequest, Capture, WarcFile
from feeds.models.locks import serialized

logger = logging.getLogger(__name__)

# For this long nothing is removed that was just written, or that a backup or a download under way may still read.
GRACE = timedelta(hours=6)
# Small files are packed once there are this many, so that a new page does not rewrite the others each hour.
MIN_SMALL_FILES = 8
# A file is rewritten when this share of it is no longer needed.
MAX_WASTE = 0.25
# Well inside a task's time. What is left waits for the next hour.
MAX_SECONDS = 60
_MAX_FILES_IN_A_PACK = 500
# More than a file's warcinfo record, which no page needs.
_OPENING_BYTES = 1024


def prune_archive() -> None:
    """Raises StorageError."""
    wishes.drop_unstarred()
    wishes.drop_unwanted(ArchiveRequest.objects.filter(lease=None))
    wishes.catch_up()
    with serialized(CAPTURES_LOCK):
        Capture.objects.filter(pages=None, used_at__lt=timezone.now() - GRACE).only("pk").delete()
    _pack()
    _remove_emptied()


def _pack() -> None:
    deadline = time.monotonic() + MAX_SECONDS
    loose: dict[int, list[tuple[int, int]]] = defaultdict(list)
    wasteful = set()
    in_use = WarcFile.objects.annotate(needed=Sum("captures__length")).filter(needed__gt=0).order_by("pk")
    for key, owner_key, size, needed in in_use.values_list("pk", "owner_key", "size", "needed"):
        if is_wasteful := size - needed - _OPENING_BYTES > MAX_WASTE * size:
            wasteful.add(key)
        if is_wasteful or size < files.FILE_BYTES / 2:
            loose[owner_key].append((key, needed))
    for owner_key, candidates in loose.items():
        pack, total = [], 0
        for key, needed in candidates:
            pack.append(key)
            total += needed
            is_full = total >= files.FILE_BYTES or len(pack) >= _MAX_FILES_IN_A_PACK
            is_worth_it = len(pack) >= MIN_SMALL_FILES or not wasteful.isdisjoint(pack)
            if is_full or (key == candidates[-1][0] and is_worth_it):
                if time.monotonic() > deadline:
                    return
                try:
                    _rewrite(owner_key, pack)
                except files.StorageError as error:
                    # One lost file must not keep all the others from being tidied.
                    logger.error("%s", error)
                pack, total = [], 0


def _rewrite(owner_key: int, file_ids: list[int]) -> None:
    captures = Capture.objects.filter(file__in=file_ids).select_related("file").order_by("file", "offset")
    for file, places in files.write_files(owner_key, files.read_captures(list(captures))):
        with transaction.atomic():
            for capture, place in places.items():
                Capture.objects.filter(pk=capture.pk).update(file=file, offset=place.start)


def _remove_emptied() -> None:
    """Never a file that the database does not name: it may be another instance's, or that of a database set aside."""
    # One that was seen between being written and being put to use.
    WarcFile.objects.filter(emptied_at__isnull=False, captures__isnull=False).update(emptied_at=None)
    empty = WarcFile.objects.filter(captures=None)
    empty.filter(emptied_at=None).update(emptied_at=timezone.now())
    for file in empty.filter(emptied_at__lt=timezone.now() - GRACE):
        with files.storage_errors():
            default_storage.delete(file.name)
        file.delete()
