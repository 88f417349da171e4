"""A user's nested folders, and which subscriptions are in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from feeds.models import Folder, Subscription, User
from feeds.models.locks import serialized
from feeds.models.prepared import Prepared, slot
from feeds.reading.names import NameRefused, clean_name
from scrapers.syndication.opml import MAX_FOLDER_DEPTH
from scrapers.syndication.outline import FolderPath

Membership = Subscription.folders.through


@dataclass(frozen=True)
class FolderNode:
    folder: Folder
    # 0 at the top.
    depth: int
    path: FolderPath
    children: tuple[FolderNode, ...]

    def __str__(self) -> str:
        return " / ".join(self.path)


def folder_tree(user: User | int) -> tuple[FolderNode, ...]:
    """The top folders. Each level is sorted by name."""
    children = defaultdict(list)
    for folder in sorted(Folder.objects.filter(user=user), key=lambda it: (it.name.casefold(), it.name)):
        children[folder.parent_id].append(folder)

    def level(parent: int | None, above: FolderPath) -> tuple[FolderNode, ...]:
        paths = ((folder, (*above, folder.name)) for folder in children[parent])
        return tuple(FolderNode(folder, len(above), path, level(folder.pk, path)) for folder, path in paths)

    return level(None, ())


def walk(nodes: Iterable[FolderNode]) -> Iterator[FolderNode]:
    """Each folder, and then what is inside it."""
    for node in nodes:
        yield node
        yield from walk(node.children)


def with_descendants(folder: Folder) -> list[int]:
    return [node.folder.pk for node in walk([_nodes(folder.user_id)[folder.pk]])]


def ensure_folder(user: User, path: FolderPath) -> Folder:
    return ensure_folders(user, [path])[path]


def ensure_folders(user: User, paths: Iterable[FolderPath]) -> dict[FolderPath, Folder]:
    """The folder at each path, made with those above it if it is not there."""
    cleaned = {path: tuple(map(clean_name, path)) for path in paths}
    deepest = max(map(len, cleaned), default=0)
    _check_depth(deepest)
    with _changing(user.pk):
        known = {node.path: node.folder for node in walk(folder_tree(user))}
        for depth in range(1, deepest + 1):
            missing = {path[:depth] for path in cleaned.values()} - known.keys()
            new = {path: Folder(user=user, parent=known.get(path[:-1]), name=path[-1]) for path in sorted(missing)}
            Folder.objects.bulk_create(new.values())
            known |= new
    return {path: known[stored] for path, stored in cleaned.items()}


def place_folder(folder: Folder, parent: Folder | None, name: str) -> None:
    """Save a folder, new or not, under this parent and name."""
    name = clean_name(name)
    with _changing(folder.user_id):
        nodes = _nodes(folder.user_id)
        moving = list(walk([nodes[folder.pk]])) if folder.pk else []
        if any(node.folder == parent for node in moving):
            raise NameRefused(_("A folder cannot go inside itself. Choose another place."))
        levels_below = max((node.depth - moving[0].depth for node in moving), default=0)
        _check_depth((len(nodes[parent.pk].path) if parent else 0) + 1 + levels_below)
        if Folder.objects.filter(user=folder.user_id, parent=parent, name=name).exclude(pk=folder.pk).exists():
            raise NameRefused(_("There is already a folder named “%s” there. Choose another name.") % name)
        folder.parent, folder.name = parent, name
        folder.save()


def delete_folder(folder: Folder) -> None:
    """The folders inside it go too. Their feeds stay subscribed, and move up to its parent if it has one."""
    with _changing(folder.user_id):
        if folder.parent_id:
            inside = Membership.objects.filter(folder__in=with_descendants(folder))
            file_under((key, folder.parent_id) for key in inside.values_list("subscription", flat=True))
        folder.delete()


memberships = Prepared(
    lambda: Membership.objects.filter(folder__user=slot("user")).values_list("folder", "subscription")
)


def folders_of(user: User) -> defaultdict[int, list[int]]:
    """The ids of its folders, for the id of each subscription."""
    folders = defaultdict(list)
    for folder, subscription in memberships(user=user.pk):
        folders[subscription].append(folder)
    return folders


def file_under(pairs: Iterable[tuple[int, int]]) -> None:
    """Each pair is the id of a subscription, and that of a folder to add it to."""
    rows = (Membership(subscription_id=subscription, folder_id=folder) for subscription, folder in pairs)
    Membership.objects.bulk_create(rows, ignore_conflicts=True)


def take_out(subscription_ids: Collection[int], folder: Folder | None = None) -> None:
    """Out of this folder and those inside it, or out of all."""
    rows = Membership.objects.filter(subscription__in=subscription_ids)
    (rows.filter(folder__in=with_descendants(folder)) if folder else rows).delete()


def _nodes(user_id: int) -> dict[int, FolderNode]:
    return {node.folder.pk: node for node in walk(folder_tree(user_id))}


@contextmanager
def _changing(user_id: int) -> Iterator[None]:
    """Two moves at once could make a ring that neither makes alone. A refusal spares the caller's transaction."""
    with transaction.atomic(), serialized(f"folders of {user_id}"):
        yield


def _check_depth(levels: int) -> None:
    if levels > MAX_FOLDER_DEPTH:
        raise NameRefused(_("Folders nest at most %d deep. Choose a place higher up.") % MAX_FOLDER_DEPTH)
