"""A user's subscriptions and folders, as apps that know no nested folders see them."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from feeds.models import EntryState, Folder, Subscription, User
from feeds.models.prepared import Prepared, slot, slots
from feeds.reading.folders import FolderNode, Membership, folder_tree, folders_of, walk
from feeds.reading.origins import Origin, origin_columns
from feeds.reading.stories import once
from feeds.reading.timeline import shown
from scrapers.net.sites import origin_of


class Followed(NamedTuple):
    id: int
    name: str
    # It may be a secret.
    url: str
    site_url: str
    # 0 where no picture has been found.
    icon_id: int
    succeeded_at: datetime | None
    # Of those that it is directly in.
    folder_ids: list[int]


def followed_by(user: User, among: Collection[int] | None = None) -> dict[int, Followed]:
    """By id. All the user's subscriptions, or those with the given ids."""
    rows = _all_subscriptions(user=user.pk) if among is None else _some_subscriptions(user=user.pk, ids=among)
    folders, found = folders_of(user), {}
    for imported_site, site, succeeded_at, url, *columns in rows:
        origin = Origin.of(*columns)
        key, site = origin.subscription_id, site or imported_site or front_page(url)
        found[key] = Followed(key, origin.name, url, site, origin.icon_id, succeeded_at, folders[key])
    return found


def _subscriptions() -> QuerySet[Any, Any]:
    columns = ("site_url", "feed__site_url", "feed__succeeded_at", "feed__url", *origin_columns())
    return Subscription.objects.filter(user=slot("user")).order_by("pk").values_list(*columns)


_all_subscriptions = Prepared(_subscriptions)
_some_subscriptions = Prepared(lambda: _subscriptions().filter(pk__in=slots("ids")))


def front_page(url: str) -> str:
    return f"{origin_of(url)}/" if url.startswith("http") else ""


def flat_folders(user: User) -> dict[int, FolderNode]:
    """By id. Each goes by its whole path, which is the text of its node."""
    return {node.folder.pk: node for node in walk(folder_tree(user))}


def worth_listing(folders: dict[int, FolderNode], followed: dict[int, Followed]) -> list[FolderNode]:
    """A folder that holds only folders would look empty."""
    filled = {key for one in followed.values() for key in one.folder_ids}
    return [node for key, node in folders.items() if key in filled or not node.children]


def states_directly_in(folders: Iterable[Folder]) -> QuerySet[EntryState]:
    """An app shows a folder beside its parent, so marking the parent read must leave it alone."""
    inside = shown().filter(subscription__in=Membership.objects.filter(folder__in=folders).values("subscription"))
    return once(inside, among=inside)
