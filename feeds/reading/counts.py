"""How much is unread, and where."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.db.models import Count, Func, IntegerField, QuerySet

from feeds.models import EntryCount, User
from feeds.models.prepared import Prepared, slot
from feeds.reading.folders import FolderNode, memberships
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
    for folder, subscription in memberships(user=user.pk):
        members[folder].add(subscription)
    return members


def unread_by_subscription(user: User) -> dict[int, int]:
    return _summed(_unread(user=user.pk))


def read_by_subscription(user: User) -> dict[int, int]:
    return _summed(_read(user=user.pk))


def unread_total(user: User) -> int:
    """The length of the unread list, without counting it."""
    repeats = sum(stories * (len(group) - 1) for group, stories in surplus(user).items())
    return int(_unread_in_all(user=user.pk)[0][0]) - repeats


def _counts() -> QuerySet[EntryCount]:
    return EntryCount.objects.filter(subscription__user=slot("user"))


_unread = Prepared(lambda: _counts().exclude(unread=0).values_list("subscription", "unread"))
_read = Prepared(lambda: _counts().exclude(read=0).values_list("subscription", "read"))
_unread_in_all = Prepared(lambda: _counts().values_list(Func("unread", template="COALESCE(SUM(%(expressions)s), 0)")))
_starred = Prepared(
    # The bound is always met, and leads SQLite to the index of the starred.
    lambda: shown().filter(user=slot("user"), starred=True, date__lt=_END_OF_TIME).values_list(_COUNT)
)


@Prepared
def _labelled() -> QuerySet[Any, Any]:
    return shown().filter(labels__user=slot("user"), read=False).values_list("labels").annotate(total=Count("*"))


def _summed(rows: list[tuple[int, int]]) -> dict[int, int]:
    totals: dict[int, int] = {}
    for key, part in rows:
        totals[key] = totals.get(key, 0) + part
    return {key: total for key, total in totals.items() if total}


def count(user: User, tree: tuple[FolderNode, ...], members: Mapping[int, set[int]]) -> Counts:
    unread = unread_by_subscription(user)
    shared = surplus(user)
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
    return Counts(
        subscriptions=unread,
        folders=folders,
        labels=dict(_labelled(user=user.pk)),
        unread=stories_in(set(unread)),
        today=states_in(user, Stream.TODAY).filter(read=False).count(),
        starred=_starred(user=user.pk)[0][0],
    )
