"""How much is unread, and where."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Func, IntegerField, QuerySet

from feeds.models import EntryCount, User
from feeds.models.prepared import Prepared, slot
from feeds.models.state import owned_by
from feeds.reading.folders import FolderNode, memberships
from feeds.reading.stories import is_repeat, surplus
from feeds.reading.timeline import Stream, midnight, shown, states_in

_SUM = "COALESCE(SUM(%(expressions)s), 0)"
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
    return int(_in_all(user=user.pk)[0][0]) - repeats


def read_total(user: User) -> int:
    """The same for the read entries of the list of all."""
    return int(_in_all(user=user.pk)[0][1] - _read_repeats(user=user.pk)[0][0])


def _counts() -> QuerySet[EntryCount]:
    return EntryCount.objects.filter(subscription__user=slot("user"))


_unread = Prepared(lambda: _counts().exclude(unread=0).values_list("subscription", "unread"))
_read = Prepared(lambda: _counts().exclude(read=0).values_list("subscription", "read"))
_in_all = Prepared(lambda: _counts().values_list(Func("unread", template=_SUM), Func("read", template=_SUM)))
_starred = Prepared(lambda: shown().filter(user=slot("user"), starred=True).values_list(_COUNT))


@Prepared
def _today() -> QuerySet[Any, Any]:
    return states_in(slot("user"), Stream.UNREAD).filter(date__gte=slot("midnight")).values_list(_COUNT)


@Prepared
def _read_repeats() -> QuerySet[Any, Any]:
    # The bound is always met, and leads SQLite to the index of stories.
    copies = shown().filter(owned_by(slot("user")), read=True, story__gt=0)
    return copies.filter(is_repeat(among=shown())).values_list(_COUNT)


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
        today=_today(user=user.pk, midnight=midnight())[0][0],
        starred=_starred(user=user.pk)[0][0],
    )
