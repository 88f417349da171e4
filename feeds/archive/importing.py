"""Turning the pages of WARC files into entries. They are one user's word, so they go on that user's shelf."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from feeds.archive.store import store_captures, store_page
from feeds.archive.wishes import pages_of
from feeds.models import Entry, Feed, User
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.sources.ingest import add_new, prepare
from feeds.sources.starred import shelf_of
from scrapers.archive.copying import Copy
from scrapers.archive.framing import Damage, NotWarc
from scrapers.archive.reading import read_warc
from scrapers.archive.spool import Spool
from scrapers.archive.unpacking import unpack
from scrapers.errors import ScrapeError
from scrapers.net.client import MEGABYTE

# Pages are held in memory until there are this many, or they are this large, and are then stored together.
BATCH = 200
BATCH_BYTES = 16 * MEGABYTE

# Hears a sentence about each thing that is left out.
Warn = Callable[[str], None]


@dataclass
class WarcCounts:
    added: int = 0
    known: int = 0
    # Pages in which no article was found.
    empty: int = 0
    damaged: int = 0
    # Files that could not be opened, or are no WARC.
    unread: int = 0


def import_warc(
    user: User, paths: Sequence[Path], warn: Warn, progress: Callable[[int], None] = lambda left: None
) -> WarcCounts:
    """Makes no request. `progress` hears how many pages are left."""
    counts = WarcCounts()
    # Not in the system's temporary folder, which is often held in memory.
    with tempfile.TemporaryDirectory(prefix="import-", dir=settings.DATA_DIR) as folder:
        try:
            with closing(Spool(Path(folder, "spool"))) as spool:
                for path in paths:
                    _read(path, spool, counts, warn)
                for batch in _batches(_copies(user, spool, counts, warn, progress)):
                    added = _shelve(user, batch)
                    counts.added += added
                    counts.known += len(batch) - added
                    batch.clear()
        except sqlite3.OperationalError as error:
            raise ScrapeError(f"Cannot unpack into {settings.DATA_DIR}: {error}. Make room there.") from None
    return counts


def _read(path: Path, spool: Spool, counts: WarcCounts, warn: Warn) -> None:
    try:
        with path.open("rb") as file:
            for record in read_warc(file):
                if isinstance(record, Damage):
                    counts.damaged += 1
                    which = f" ({record.url})" if record.url else ""
                    warn(f"{path}: damaged record at byte {record.offset}{which}. {record.reason}")
                else:
                    spool.add(record)
    except (OSError, NotWarc) as error:
        counts.unread += 1
        warn(f"Cannot read {path}. {getattr(error, 'strerror', None) or error}".removesuffix(".") + ".")


def _copies(
    user: User, spool: Spool, counts: WarcCounts, warn: Warn, progress: Callable[[int], None]
) -> Iterator[Copy]:
    total = spool.page_count()
    for done, visit in enumerate(spool.pages()):
        progress(total - done)
        try:
            copy = unpack(spool, visit)
        except ScrapeError as error:
            counts.empty += 1
            warn(f"No article in {visit[-1].url}. {error}")
            continue
        if pages_of(user).filter(key=copy.page.key).exists():
            counts.known += 1
        else:
            yield copy


def _batches(copies: Iterator[Copy]) -> Iterator[list[Copy]]:
    batch, size = [], 0
    for copy in copies:
        batch.append(copy)
        size += sum(len(exchange.body) for exchange in copy.exchanges)
        if len(batch) >= BATCH or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _shelve(user: User, copies: list[Copy]) -> int:
    """Returns how many were new. Two visits that found the same text at an address are one entry."""
    prepared = prepare(Feed(feed_type=Feed.Type.IMPORTED), [copy.item for copy in copies])
    distinct = {(one.identity.url, one.identity.text): (copy, one) for copy, one in zip(copies, prepared, strict=True)}
    with serialized(ENTRIES_LOCK):
        shelf = shelf_of(user)
    shelved = Entry.objects.filter(feed=shelf, url_hash__in={url for url, text in distinct}, archived__isnull=False)

    def unknown() -> list[tuple[int, int]]:
        known = set(shelved.values_list("url_hash", "text_hash"))
        return [key for key in distinct if key not in known]

    capture_ids = store_captures(shelf, [distinct[key][0] for key in unknown()])
    with serialized(ENTRIES_LOCK):
        # Asked again, in case another import of the same file has got there first.
        new = [distinct[key] for key in unknown()]
        entry_ids = add_new(shelf, [one for copy, one in new], in_backlog=True)
        for entry_id, (copy, _) in zip(entry_ids, new, strict=True):
            store_page(entry_id, copy, capture_ids, html="", for_stars=False)
    return len(new)
