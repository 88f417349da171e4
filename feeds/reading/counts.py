"""How much is unread, and where."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Count, Func, IntegerField, OuterRef, QuerySet, Subquery

from feeds.models import EntryState, User
from feeds.reading.folders import FolderNode, Membership
from feeds.reading.plain_rows import plain_rows
from feeds.reading.stories import surplus
from feeds.reading.timeline import Stream, shown, states_in

_END_OF_TIME = datetime(9999, 1, 1, tzinfo=UTC)
_COUNT = Func(template="COUNT(*)", output_field=IntegerField())


@dataclass(frozen=True)
class Counts:
    """Of unread entries, by id, leaving out what has none. Starred entries are counted whether read or not."""

    subscriptions: Mapping[int, int]
    folders: Mapping[int, int]
    labels: Mapping[int, int]
    today: int
    starred: int
    unread: int


def members_of(user: User) -> Mapping[int, set[int]]:
    """The ids of the subscriptions that are directly in each folder."""
    members = defaultdict(set)
    pairs = Membership.objects.filter(folder__user=user).values_list("folder", "subscription")
    for folder, subscription in plain_rows(pairs):
        members[folder].add(subscription)
    return members


def unread_by_subscription(user: User) -> dict[int, int]:
    return _by_subscription(user, shown().filter(user=user, read=False))


def unread_total(user: User) -> int:
    """The length of the unread list, in half the time that counting it takes."""
    unread = shown().filter(user=user, read=False)
    repeats = sum(stories * (len(group) - 1) for group, stories in surplus(unread).items())
    # The bound is always met, and leads SQLite to the narrowest index.
    return unread.filter(subscription__gt=0).count() - repeats


def read_by_subscription(user: User) -> dict[int, int]:
    return _by_subscription(user, shown().filter(read=True))


def _by_subscription(user: User, states: QuerySet[EntryState]) -> dict[int, int]:
    # A count for each is a third quicker than GROUP BY, which compares every row with the one before.
    own = states.filter(subscription=OuterRef("pk"))
    totals = user.subscriptions.values_list("pk", Subquery(own.values(total=_COUNT)))
    return {key: total for key, total in plain_rows(totals) if total}


def count(user: User, tree: tuple[FolderNode, ...], members: Mapping[int, set[int]]) -> Counts:
    unread = unread_by_subscription(user)
    shared = surplus(shown().filter(user=user, read=False))
    folders = {}

    def stories_in(inside: set[int]) -> int:
        repeats = sum(stories * max(0, len(group & inside) - 1) for group, stories in shared.items())
        return sum(map(unread.__getitem__, inside & unread.keys())) - repeats

    def gather(node: FolderNode) -> set[int]:
        # A set, because a feed in two folders of one parent counts there once.
        inside = members.get(node.folder.pk, set()).union(*map(gather, node.children))
        if total := stories_in(inside):
            folders[node.folder.pk] = total
        return inside

    for node in tree:
        gather(node)
    labelled = shown().filter(labels__user=user, read=False)
    return Counts(
        subscriptions=unread,
        folders=folders,
        labels=dict(labelled.values_list("labels").annotate(total=Count("*"))),
        unread=stories_in(set(unread)),
        today=states_in(user, Stream.TODAY).filter(read=False).count(),
        # The bound is always met, and leads SQLite to the index of the starred.
        starred=states_in(user, Stream.STARRED).filter(date__lt=_END_OF_TIME).count(),
    )
