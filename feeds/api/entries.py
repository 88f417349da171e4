"""A user's entries with their text, as every API and published feed presents them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, When

from feeds.models import EntryState, User
from feeds.models.prepared import Prepared, slot, slots
from feeds.reading.timeline import Labelling

# The largest key that the databases hold.
MAX_ID = 2**63 - 1

_HTML = Case(
    When(Q(subscription__full_text=True, entry__body__full_html__gt=""), then=F("entry__body__full_html")),
    When(entry__body__feed_html="", then=F("entry__body__full_html")),
    default=F("entry__body__feed_html"),
)


class ApiEntry(NamedTuple):
    """A tuple, because a first sync makes many thousands."""

    id: int
    subscription_id: int
    read: bool
    read_at: datetime | None
    changed_at: datetime
    starred: bool
    played_seconds: int
    # The stated date, but no later than the arrival.
    date: datetime
    arrived: datetime
    title: str
    author: str
    url: str
    summary: str
    image_url: str
    # Changes when the source edits the item.
    fingerprint: int
    # Each has the fields of scrapers.items.Enclosure.
    enclosures: list[dict[str, Any]]
    # Sanitised, with the original URLs. The full text, if the subscription wants it and it has been fetched.
    html: str


_COLUMNS: tuple[Any, ...] = (
    *("entry", "subscription", "read", "read_at", "changed_at", "starred", "played_seconds", "date"),
    *(f"entry__{name}" for name in ("arrived", "title", "author", "url", "summary", "image_url", "fingerprint")),
    "entry__body__enclosures",
    _HTML,
)


def read_entries(user: User, entry_ids: Sequence[int]) -> list[ApiEntry]:
    """In one query, and in the order given. Ids that are not the user's are passed over."""
    rows = _entries(user=user.pk, ids=entry_ids)
    found = {row[0]: ApiEntry._make(row) for row in rows}
    return [found[key] for key in dict.fromkeys(entry_ids) if key in found]


def label_names(user: User, entry_ids: Sequence[int]) -> defaultdict[int, list[str]]:
    """By the entry's id."""
    names = defaultdict(list)
    for entry_id, name in _labels(user=user.pk, ids=entry_ids):
        names[entry_id].append(name)
    return names


@Prepared
def _entries() -> QuerySet[Any, Any]:
    return EntryState.objects.filter(user=slot("user"), entry__in=slots("ids")).values_list(*_COLUMNS)


@Prepared
def _labels() -> QuerySet[Any, Any]:
    links = Labelling.objects.filter(label__user=slot("user"), entrystate__entry__in=slots("ids"))
    return links.order_by("label__name").values_list("entrystate__entry", "label__name")
