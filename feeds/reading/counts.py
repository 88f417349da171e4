"""How much is unread, and where."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count

from feeds.models import User
from feeds.reading.folders import FolderNode, Membership
from feeds.reading.timeline import Labelling, Stream, shown, states_in


@dataclass(frozen=True)
class Counts:
    """Of unread entries, by id, leaving out what has none. Starred entries are counted whether read or not."""

    subscriptions: Mapping[int, int]
    folders: Mapping[int, int]
    labels: Mapping[int, int]
    today: int
    starred: int

    @property
    def unread(self) -> int:
        return sum(self.subscriptions.values())


def members_of(user: User) -> Mapping[int, set[int]]:
    """The ids of the subscriptions that are directly in each folder."""
    members = defaultdict(set)
    for folder, subscription in Membership.objects.filter(folder__user=user).values_list("folder", "subscription"):
        members[folder].add(subscription)
    return members


def count(user: User, tree: tuple[FolderNode, ...], members: Mapping[int, set[int]]) -> Counts:
    unread = dict(states_in(user, Stream.UNREAD).values_list("subscription").annotate(total=Count("*")))
    folders = {}

    def gather(node: FolderNode) -> set[int]:
        # A set, because a feed in two folders of one parent counts there once.
        inside = members.get(node.folder.pk, set()).union(*map(gather, node.children))
        if total := sum(unread.get(key, 0) for key in inside):
            folders[node.folder.pk] = total
        return inside

    for node in tree:
        gather(node)
    labelled = shown().filter(pk__in=Labelling.objects.filter(label__user=user).values("entrystate"), read=False)
    return Counts(
        subscriptions=unread,
        folders=folders,
        labels=dict(labelled.values_list("labels").annotate(total=Count("*"))),
        today=states_in(user, Stream.TODAY).filter(read=False).count(),
        starred=states_in(user, Stream.STARRED).count(),
    )
