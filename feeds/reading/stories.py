"""A story that several of a user's feeds carry: shown once, and read once. Nothing is deleted.

The user's states of one story share a `story` number. Which of them a list shows is worked out as it is read, so that
unsubscribing from one feed or hiding one copy simply lets the next appear.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from feeds.models import EntryState, Twin, User
from feeds.models.prepared import Prepared, slot, slots
from feeds.models.state import UNREAD
from feeds.reading.marks import mark_read
from feeds.reading.origins import Origin, origin_columns

_any_twin = Prepared(lambda: Twin.objects.filter(entry__in=slots("entries")).values_list("pk")[:1])


def once(states: QuerySet[EntryState], among: QuerySet[EntryState]) -> QuerySet[EntryState]:
    """Without those of which an earlier copy is `among` these."""
    return states.filter(Q(story=None) | ~is_repeat(among))


def is_repeat(among: QuerySet[EntryState]) -> Exists:
    return Exists(among.filter(story=OuterRef("story"), pk__lt=OuterRef("pk")))


def fold(entry_ids: Collection[int]) -> None:
    """For each user who has one of these entries and a twin of it, make the two one story."""
    if _any_twin(entries=entry_ids):
        _fold(Twin.objects.filter(entry__in=entry_ids), User.objects.filter(fold_duplicates=True))


@transaction.atomic
def apply_preference(user: User) -> None:
    """After `fold_duplicates` has changed. What was read stays read."""
    user.states.exclude(story=None).update(story=None)
    if user.fold_duplicates:
        _fold(Twin.objects.filter(entry__states__user=user), User.objects.filter(pk=user.pk))


@Prepared
def _unread_stories() -> QuerySet[Any, Any]:
    unread = EntryState.objects.filter(UNREAD, user=slot("user"))
    return unread.filter(story__isnull=False).values_list("story", "subscription")


def surplus(user: User) -> Mapping[frozenset[int], int]:
    """For each set of subscriptions that share unread stories, how many they share."""
    carriers = defaultdict(set)
    for story, subscription_id in _unread_stories(user=user.pk):
        carriers[story].add(subscription_id)
    return Counter(frozenset(group) for group in carriers.values() if len(group) > 1)


def sources_of(stories: Iterable[int | None]) -> Mapping[int | None, list[Origin]]:
    """The subscriptions that carry each story, in the order in which they brought it."""
    sources: dict[int | None, list[Origin]] = defaultdict(list)
    if wanted := set(filter(None, stories)):
        states = EntryState.objects.filter(story__in=wanted, hidden=False).order_by("pk")
        for story, *origin in states.values_list("story", *origin_columns("subscription__")):
            sources[story].append(Origin.of(*origin))
    return sources


def _fold(twins: QuerySet[Twin], users: QuerySet[User]) -> None:
    # Only twins that one user has both of count, so an entry of a stranger's feed can never join two stories.
    for pair in sorted({frozenset(pair) for pair in twins.values_list("entry", "other")}, key=sorted):
        by_user = defaultdict(list)
        for state in EntryState.objects.filter(entry__in=pair, user__in=users).order_by("pk"):
            by_user[state.user_id].append(state)
        for states in by_user.values():
            if len(states) == 2 and not (states[0].story and states[0].story == states[1].story):
                _join(*states)


def _join(first: EntryState, second: EntryState) -> None:
    known = [state.story for state in (first, second) if state.story]
    members = EntryState.objects.filter(Q(pk__in=(first.pk, second.pk)) | Q(story__in=known))
    keys, subscriptions, read = zip(*members.values_list("pk", "subscription", "read"), strict=True)
    # A feed that says a thing twice means it twice.
    if len(set(subscriptions)) == len(subscriptions):
        members = EntryState.objects.filter(pk__in=keys)
        members.update(story=known[0] if known else first.pk)
        if any(read):
            mark_read(members)
