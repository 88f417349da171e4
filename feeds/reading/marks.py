"""Read, starred and labelled. Each sets a value rather than toggling one, so a request that comes twice is harmless."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from feeds.models import EntryState, Label, Subscription, User
from feeds.reading.names import clean_name


@dataclass(frozen=True)
class Marked:
    count: int
    # What `undo_marking` takes.
    at: datetime


def mark_read(states: QuerySet[EntryState]) -> Marked:
    now = timezone.now()
    return Marked(states.filter(read=False).update(read=True, read_at=now), now)


def mark_unread(states: QuerySet[EntryState]) -> int:
    return states.filter(read=True).update(read=False, read_at=None)


def undo_marking(user: User, at: datetime) -> int:
    """What was read before that marking, or has been marked again since, stays as it is."""
    # The user is checked row by row, so that the index of markings is the one that is walked.
    own = Subscription.objects.filter(pk=OuterRef("subscription"), user=user)
    return mark_unread(EntryState.objects.filter(Exists(own), read_at=at))


def star(states: QuerySet[EntryState], starred: bool = True) -> int:
    return states.filter(starred=not starred).update(starred=starred)


def label_named(user: User, name: str) -> Label:
    """Made if need be. Raises NameRefused."""
    return Label.objects.get_or_create(user=user, name=clean_name(name))[0]
