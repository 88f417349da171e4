"""Putting copies into the archive, and taking them out."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import islice

from django.utils import timezone

from feeds.archive.files import read_captures, write_files
from feeds.archive.wishes import pages_of
from feeds.models import ArchivedPage, Capture, Feed, User
from feeds.models.locks import serialized
from scrapers.archive.copying import Copy
from scrapers.archive.framing import NotWarc
from scrapers.archive.reading import Answer, read_warc
from scrapers.archive.writing import records_of, warcinfo
from scrapers.page import Page

# Keeps a capture from being pruned just as a new page takes it up.
CAPTURES_LOCK = "captures"
_CHUNK = 500


def store_captures(feed: Feed, copies: Iterable[Copy]) -> dict[str, int]:
    """Call it outside any transaction. Returns the id of each exchange's capture, by the exchange's key."""
    exchanges = {f"{feed.pk}:{exchange.key}": exchange for copy in copies for exchange in copy.exchanges}
    ids: dict[str, int] = {}
    keys = iter(exchanges)
    while chunk := list(islice(keys, _CHUNK)):
        with serialized(CAPTURES_LOCK):
            known = Capture.objects.filter(key__in=chunk)
            known.update(used_at=timezone.now())
            ids.update(known.values_list("key", "pk"))
    new = ((key, records_of(exchange)) for key, exchange in exchanges.items() if key not in ids)
    for file, places in write_files(feed.owner_id or 0, new):
        rows = (Capture(file=file, key=key, offset=at.start, length=len(at)) for key, at in places.items())
        ids.update((capture.key, capture.pk) for capture in Capture.objects.bulk_create(rows))
    return {exchange.key: ids[key] for key, exchange in exchanges.items()}


def store_page(entry_id: int, copy: Copy, capture_ids: Mapping[str, int], *, html: str, for_stars: bool) -> None:
    page = ArchivedPage.objects.create(
        entry_id=entry_id,
        taken_at=copy.page.date,
        key=copy.page.key,
        for_stars=for_stars,
        html=html,
        pictures={url: capture_ids[exchange.key] for url, exchange in copy.pictures.items()},
    )
    page.captures.add(*(capture_ids[exchange.key] for exchange in copy.exchanges))


def content_of(capture: Capture) -> Page | None:
    """None where its record is damaged. Raises StorageError."""
    [(_, records)] = read_captures([capture])
    with suppress(NotWarc):
        if isinstance(record := next(read_warc(BytesIO(records)), None), Answer):
            return record.exchange.page
    return None


def export_warc(user: User, filename: str) -> Iterator[bytes]:
    """A .warc.gz file, piece by piece. Raises StorageError."""
    yield warcinfo(filename)
    links = ArchivedPage.captures.through.objects.filter(archivedpage__in=pages_of(user))
    captures = Capture.objects.filter(pk__in=links.values("capture")).select_related("file").order_by("pk")
    yield from (records for capture, records in read_captures(captures.iterator(_CHUNK)))
