"""Which entries are still to be embedded. While search by meaning is off, nothing here touches the database."""

from collections.abc import Collection

from django.conf import settings
from django.db import connection
from django.utils import timezone

from feeds.models import EmbeddingRequest, Lease
from feeds.models.prepared import listed
from scrapers.extensions import EMBEDDERS
from scrapers.markup.fingerprints import fingerprint

# It takes the entry from any worker that has it, which has read its former text.
_ANEW = "UPDATE SET due_at = excluded.due_at, lease_id = NULL, failures = 0"


def is_on() -> bool:
    return EmbeddingRequest.is_in_use()


def current_model() -> int:
    """Vectors can be compared only if this was the same when they were made."""
    embedder = settings.EMBEDDER
    parts = (embedder, EMBEDDERS.added.get(embedder, ""), settings.EMBEDDING.model, settings.EMBEDDING.file)
    return fingerprint("\n".join(parts))


def request(entry_ids: Collection[int]) -> None:
    if is_on() and entry_ids:
        _insert(f"id IN ({listed(entry_ids)})", _ANEW)


def request_all() -> None:
    _insert("true", _ANEW)


def request_missing() -> None:
    """Those that came while it was off, and all of them once the model has changed."""
    if is_on():
        EmbeddingRequest.objects.exclude(lease=None).exclude(lease__in=Lease.objects.all()).update(lease=None)
        embedded = f"SELECT 1 FROM feeds_embedding WHERE entry_id = feeds_entry.id AND model = {current_model():d}"
        _insert(f"NOT EXISTS ({embedded})", "NOTHING")


def _insert(condition: str, on_conflict: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO feeds_embeddingrequest (entry_id, site, due_at, failures, suspect) "
            f"SELECT id, '', %s, 0, false FROM feeds_entry WHERE {condition} ON CONFLICT (entry_id) DO {on_conflict}",
            [connection.ops.adapt_datetimefield_value(timezone.now())],
        )
