"""What a feed already has that could be one of its incoming items."""

from collections.abc import Sequence
from functools import cache

from django.db.models import Q

from feeds.models import Entry, Feed, Tombstone
from feeds.models.entry import IDENTITY_COLUMNS
from feeds.models.prepared import Prepared, slot, slots
from feeds.sources.identity import Identity

# With more changed items than this, it is cheaper to read all the feed's identities than to ask for the likely ones.
_MAX_LOOKUPS = 200


def likely_entries(feed: Feed, identities: Sequence[Identity]) -> list[tuple[int, ...]]:
    """Each is an id, a fingerprint and an identity. That of a tombstone has a negative id."""
    likely = {}
    if len(identities) <= _MAX_LOOKUPS:
        by_column = zip(IDENTITY_COLUMNS, zip(*identities, strict=True), strict=True)
        likely = {column: set(values) - {0} for column, values in by_column}
    rows = _query(Entry, bool(likely))(feed=feed.pk, **likely)
    if feed.has_tombstones:
        rows += [(-key, *rest) for key, *rest in _query(Tombstone, bool(likely))(feed=feed.pk, **likely)]
    return rows


@cache
def _query(model: type[Entry | Tombstone], narrowed: bool) -> Prepared:
    alike = Q(*(Q(**{f"{name}__in": slots(name)}) for name in IDENTITY_COLUMNS if narrowed), _connector=Q.OR)
    rows = model.objects.filter(alike, feed=slot("feed"))
    return Prepared(lambda: rows.values_list("pk", "fingerprint", *IDENTITY_COLUMNS))
