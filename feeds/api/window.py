"""Which entries a sync client may have, and which it could have had at an earlier time.

A client fetches each entry once, so a new one is held back until its full text has been tried. Clients remember how
far they got, by id or by time, and would never come back for one that was passed over. So all that arrived after a
held entry waits with it: no longer than that entry does, and so never past its own five minutes.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import BigIntegerField, Exists, Func, OuterRef, Q, QuerySet
from django.utils import timezone

from feeds.models import Entry, EntryState, User
from feeds.models.prepared import Prepared, slot
from feeds.reading.timeline import shown
from feeds.sources.full_text import MAX_HOLD

# An entry is stamped a moment before it is committed, and a reply is dated a moment after it was read.
_OVERLAP = timedelta(seconds=1)


def ceiling(user: User) -> int:
    """The user's entries with lower ids are released."""
    # First, because an entry that arrives between the two queries may be one to hold.
    newest: int = max((key for (key,) in _newest()), default=0)
    return _first_held(timezone.now(), user) or newest + 1


def released(user: User, states: QuerySet[EntryState]) -> QuerySet[EntryState]:
    return states.filter(entry__lt=ceiling(user))


def new_since(user: User, states: QuerySet[EntryState], moment: datetime) -> QuerySet[EntryState]:
    """All that a sync at that moment cannot have brought, whatever their dates."""
    moment -= _OVERLAP
    new = Q(entry__arrived__gte=moment) | Q(subscription__created_at__gte=moment)
    # Anyone's, since the subscription that this user was waiting for may be gone by now.
    if first_held := _first_held(moment):
        new |= Q(entry__gte=first_held)
    # All of those were made lately, so this only spares the database a look at all the older ones.
    [(lowest,)] = _lowest_changed(user=user.pk, moment=moment - MAX_HOLD)
    return states.filter(new, entry__gte=lowest) if lowest else states.none()


def known_at(user: User, states: QuerySet[EntryState], moment: datetime | None) -> QuerySet[EntryState]:
    """What a sync at that moment could have brought, and so what "mark all read" may mark. None is now."""
    states = released(user, states)
    if moment is None:
        return states
    if first_held := _first_held(moment, user):
        states = states.filter(entry__lt=first_held)
    return states.filter(entry__arrived__lte=moment, subscription__created_at__lte=moment)


def _first_held(moment: datetime, user: User | None = None) -> int | None:
    span = {"moment": moment, "latest": moment + MAX_HOLD}
    # Asked for the least id, a database would walk the whole table in the order of its ids.
    return min(
        (key for (key,) in (_held_for(user=user.pk, **span) if user else _held_for_anyone(**span))), default=None
    )


def _held() -> QuerySet[Any, Any]:
    moment = slot("moment")
    return Entry.objects.filter(held_until__gt=moment, held_until__lte=slot("latest"), arrived__lte=moment).values_list(
        "pk"
    )


_held_for_anyone = Prepared(_held)


@Prepared
def _held_for() -> QuerySet[Any, Any]:
    return _held().filter(Exists(shown().filter(entry=OuterRef("pk"), user=slot("user"), subscription__full_text=True)))


@Prepared
def _lowest_changed() -> QuerySet[Any, Any]:
    changed = EntryState.objects.filter(user=slot("user"), changed_at__gte=slot("moment"))
    # Adding nothing keeps the database from walking the ids in order.
    return changed.values_list(Func("entry", template="MIN(%(expressions)s + 0)", output_field=BigIntegerField()))


@Prepared
def _newest() -> QuerySet[Any, Any]:
    return Entry.objects.order_by("-pk").values_list("pk")[:1]
