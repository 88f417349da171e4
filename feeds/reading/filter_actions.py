"""What a filter can do. Another action is a field of Filter, a row of ACTIONS, and its place in templates/filters."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import Q, QuerySet

from feeds.models import EntryState, Filter, Label
from feeds.notifications.events import announce_entries
from feeds.reading import marks
from feeds.reading.timeline import Labelling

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
    states.filter(starred=False).update(hidden=True)


def _label(states: QuerySet[EntryState], label: Label) -> None:
    links = [Labelling(entrystate_id=key, label=label) for key in states.values_list("pk", flat=True)]
    Labelling.objects.bulk_create(links, ignore_conflicts=True)


_HANDLED = Q(read=True) | Q(starred=True) | Q(played_seconds__gt=0)

# In the order in which they are done. Starring comes before hiding, which spares what is starred.
ACTIONS = (
    Action("star", lambda states, _on: marks.star(states)),
    Action("hide", _hide, settled=_HANDLED | Q(labels__isnull=False)),
    Action("mark_read", lambda states, _on: marks.mark_read(states), settled=_HANDLED),
    Action("label", _label),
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
