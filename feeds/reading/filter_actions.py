"""What a filter can do. Another action is a field of Filter, a row of ACTIONS, and its place in templates/filters."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from feeds.models import EntryState, Filter
from feeds.notifications.events import announce_entries
from feeds.reading import marks

# Under the number of parameters that SQLite takes in one statement.
_CHUNK = 5000


@dataclass(frozen=True, slots=True, eq=False)
class Action:
    # The attribute of Filter that turns it on. `perform` gets its value after the states.
    setting: str
    perform: Callable[[QuerySet[EntryState], Any], object]
    # Entries that it leaves alone when their full text matches, because the user has made up their own mind by then.
    settled: Q | None = None
    # Left out when the filter is applied to the entries that are already there.
    on_arrival_only: bool = False


def _hide(states: QuerySet[EntryState], _on: bool) -> None:
    states.filter(starred=False).update(hidden=True, changed_at=timezone.now())


# An entry that was read and marked unread again differs from a new one only in when it last changed. The margin is for
# the changes that come with its delivery.
_DELIVERED = Greatest(F("entry__arrived"), F("subscription__created_at")) + timedelta(seconds=10)
_HANDLED = Q(read=True) | Q(starred=True) | Q(played_seconds__gt=0) | Q(changed_at__gt=_DELIVERED)

# In the order in which they are done. Starring comes before hiding, which spares what is starred.
ACTIONS = (
    Action("star", lambda states, _on: marks.star(states)),
    Action("hide", _hide, settled=_HANDLED | Q(labels__isnull=False)),
    Action("mark_read", lambda states, _on: marks.mark_read(states), settled=_HANDLED),
    Action("label", marks.label),
    Action("destination", announce_entries, on_arrival_only=True),
)


@dataclass(frozen=True, slots=True)
class Effect:
    """An action with its setting. Two filters that ask for the same have one effect."""

    action: Action
    value: Hashable

    @property
    def turn(self) -> int:
        return ACTIONS.index(self.action)

    def apply(self, state_ids: Collection[int]) -> None:
        waiting = iter(state_ids)
        while chunk := list(islice(waiting, _CHUNK)):
            self.action.perform(EntryState.objects.filter(pk__in=chunk), self.value)


def effects_of(rule: Filter) -> list[Effect]:
    return [Effect(action, value) for action in ACTIONS if (value := getattr(rule, action.setting))]
