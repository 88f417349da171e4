"""What a filter can do. Another action is a field of Filter, a row of ACTIONS and a line in the filter's form."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice

from django.db.models import Q

from feeds.models import EntryState, Filter

# Under the number of parameters that SQLite takes in one statement.
_CHUNK = 5000


@dataclass(frozen=True, slots=True, eq=False)
class Action:
    # The attribute of Filter that turns it on. `perform` gets its value, after the ids of the states.
    setting: str
    perform: Callable[[list[int], int], object]
    # Entries that it leaves alone when their full text matches, because the user has made up their own mind by then.
    settled: Q | None = None


def _setting(**mark: bool) -> Callable[[list[int], int], int]:
    return lambda state_ids, _on: EntryState.objects.filter(pk__in=state_ids).exclude(**mark).update(**mark)


def _hide(state_ids: list[int], _on: int) -> None:
    EntryState.objects.filter(pk__in=state_ids, starred=False).update(hidden=True)


def _label(state_ids: list[int], label_id: int) -> None:
    links = EntryState.labels.through
    links.objects.bulk_create((links(entrystate_id=key, label_id=label_id) for key in state_ids), ignore_conflicts=True)


# In the order in which they are done. Starring comes before hiding, which spares what is starred.
ACTIONS = (
    Action("star", _setting(starred=True)),
    Action("hide", _hide, settled=Q(read=True) | Q(labels__isnull=False)),
    Action("mark_read", _setting(read=True), settled=Q(starred=True)),
    Action("label_id", _label),
)


@dataclass(frozen=True, slots=True)
class Effect:
    """An action with its setting. Two filters that ask for the same have one effect."""

    action: Action
    value: int

    @property
    def turn(self) -> int:
        return ACTIONS.index(self.action)

    def apply(self, state_ids: Collection[int]) -> None:
        waiting = iter(state_ids)
        while chunk := list(islice(waiting, _CHUNK)):
            self.action.perform(chunk, self.value)


def effects_of(rule: Filter) -> list[Effect]:
    return [Effect(action, value) for action in ACTIONS if (value := getattr(rule, action.setting))]
