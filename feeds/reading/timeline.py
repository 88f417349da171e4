"""Which entries a list shows, a page at a time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, Self

from django.db.models import Exists, Func, OuterRef, Q, QuerySet
from django.utils import timezone

from feeds.models import EntryState, Folder, Label, Subscription, User
from feeds.models.prepared import Prepared, slot, slots, written_out
from feeds.reading.folders import Membership, with_descendants
from feeds.reading.origins import Origin, origin_columns
from feeds.reading.stories import once, sources_of

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_OWN_COLUMNS = ("entry", "read", "starred", "date", "entry__title", "entry__summary", "entry__url")

Labelling = EntryState.labels.through


class Stream(StrEnum):
    UNREAD = "unread"
    TODAY = "today"
    STARRED = "starred"
    ALL = "all"


Scope = Stream | Subscription | Folder | Label


@dataclass(frozen=True, slots=True, order=True)
class Place:
    """Where an entry stands in every list. Its text is a cursor, which stays true while entries come and go."""

    date: datetime
    entry_id: int

    def __str__(self) -> str:
        return f"{(self.date - _EPOCH) // _MICROSECOND}_{self.entry_id}"

    @classmethod
    def parse(cls, cursor: str) -> Self:
        """Raises ValueError."""
        moment, key = map(int, cursor.split("_"))
        if not 0 <= key < 2**63:
            raise ValueError(cursor)
        try:
            return cls(_EPOCH + moment * _MICROSECOND, key)
        except OverflowError:
            raise ValueError(cursor) from None


@dataclass(frozen=True, slots=True)
class Row:
    entry_id: int
    read: bool
    starred: bool
    date: datetime
    title: str
    summary: str
    url: str
    origin: Origin
    story: int | None = None
    # The other subscriptions that carry that story.
    also: tuple[Origin, ...] = ()


def shown() -> QuerySet[EntryState]:
    """Everyone's states that belong in lists and counts. All of those start here."""
    return EntryState.objects.filter(hidden=False)


def states_in(user: User, scope: Scope) -> QuerySet[EntryState]:
    """In no order. A subscription, folder or label must be the user's own: see access.py."""
    # Naming the user where it adds nothing would tempt the database to walk all their entries.
    match scope:
        case Subscription():
            return shown().filter(subscription=scope)
        case Folder():
            inside = shown().filter(subscription__in=subscriptions_in(scope))
            return once(inside, among=inside)
        case Label():
            return shown().filter(pk__in=Labelling.objects.filter(label=scope).values("entrystate"))
        case Stream.UNREAD:
            return states_in(user, Stream.ALL).filter(read=False)
        case Stream.TODAY:
            return states_in(user, Stream.ALL).filter(date__gte=midnight())
        case Stream.STARRED:
            return shown().filter(user=user, starred=True)
        case Stream.ALL:
            return once(shown().filter(user=user), among=shown())


def midnight() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0, fold=0)


def subscriptions_in(folder: Folder) -> QuerySet[Any, Any]:
    return Membership.objects.filter(folder__in=with_descendants(folder)).values("subscription")


_last_state = Prepared(lambda: EntryState.objects.values_list(Func("pk", function="MAX")))


def high_water() -> int:
    """States that are made from now on have greater ids, whatever their entries' dates."""
    return _last_state()[0][0] or 0


def arrived_since(states: QuerySet[EntryState], mark: int) -> int:
    """How many of them were made after that high water. It starts from the new rows, which are few."""
    return EntryState.objects.filter(Exists(states.filter(pk=OuterRef("pk"))), pk__gt=mark).count()


def places(
    states: QuerySet[EntryState], limit: int, after: Place | None = None, *, oldest_first: bool = False
) -> list[Place]:
    beyond, sign = ("gt", "") if oldest_first else ("lt", "-")
    if after:
        past = Q(**{f"date__{beyond}": after.date}) | Q(**{f"entry__{beyond}": after.entry_id})
        states = states.filter(past, **{f"date__{beyond}e": after.date})
    ordered = states.order_by(f"{sign}date", f"{sign}entry_id")
    return [Place(*row) for row in ordered.values_list("date", "entry")[:limit]]


@Prepared
def _rows() -> QuerySet[Any, Any]:
    states = EntryState.objects.filter(user=slot("user"), entry__in=slots("ids"))
    return states.values_list(*_OWN_COLUMNS, *origin_columns("subscription__"), "story")


def rows_of(user: User, entry_ids: list[int]) -> list[Row]:
    """In the order given."""
    found, own = _rows(user=user.pk, ids=entry_ids), _OWN_COLUMNS
    sources, rows = sources_of(row[-1] for row in found), {}
    for *row, story in found:
        origin = Origin.of(*row[len(own) :])
        also = tuple(other for other in sources[story] if other != origin)
        rows[row[0]] = Row(*row[: len(own)], origin=origin, story=story, also=also)  # type: ignore[misc]
    return [rows[key] for key in entry_ids if key in rows]


def states_of(user: User, entry_ids: list[int]) -> QuerySet[EntryState]:
    """Ids that are not the user's are passed over."""
    return EntryState.objects.filter(user=user, entry__in=written_out(entry_ids))
