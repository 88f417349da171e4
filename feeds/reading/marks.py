"""Read, starred and labelled. Each sets a value rather than toggling one, so a request that comes twice is harmless."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from feeds.archive.wishes import request_for_stars
from feeds.models import EntryState, Label, User
from feeds.models.state import owned_by
from feeds.reading.names import clean_name

_STORIES_A_QUERY = 5000


@dataclass(frozen=True)
class Marked:
    count: int
    # What `undo_marking` takes.
    at: datetime


def mark_read(states: QuerySet[EntryState]) -> Marked:
    now = timezone.now()
    return Marked(_set_read(states, now), now)


def mark_unread(states: QuerySet[EntryState]) -> int:
    return _set_read(states, None)


def undo_marking(user: User, at: datetime) -> int:
    """What was read before that marking, or has been marked again since, stays as it is."""
    return mark_unread(EntryState.objects.filter(owned_by(user.pk), read_at=at))


@transaction.atomic(savepoint=False)
def star(states: QuerySet[EntryState], starred: bool = True) -> int:
    if starred:
        request_for_stars(states)
    return states.filter(starred=not starred).update(starred=starred, changed_at=timezone.now())


@transaction.atomic(savepoint=False)
def _set_read(states: QuerySet[EntryState], at: datetime | None) -> int:
    """The other copies of each story follow. Returns how many stories changed."""
    read = at is not None
    changes = {"read": read, "read_at": at, "changed_at": at or timezone.now()}
    changing = states.filter(read=not read)
    copies = list(changing.filter(story__isnull=False).values_list("story", flat=True))
    changed, stories = changing.update(**changes), list(set(copies))
    for start in range(0, len(stories), _STORIES_A_QUERY):
        others = EntryState.objects.filter(story__in=stories[start : start + _STORIES_A_QUERY], read=not read)
        others.update(**changes)
    return changed - len(copies) + len(stories)


def label(states: QuerySet[EntryState], label: Label, labelled: bool = True) -> None:
    (label.states.add if labelled else label.states.remove)(*states.values_list("pk", flat=True))


def label_named(user: User, name: str) -> Label:
    """Made if need be. Raises NameRefused."""
    return Label.objects.get_or_create(user=user, name=clean_name(name))[0]
