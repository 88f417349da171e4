"""All that a user can choose to read."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic_core import to_json

from feeds.models import Label, SavedSearch, User
from feeds.reading.counts import Counts, count, members_of
from feeds.reading.folders import FolderNode, folder_tree, walk
from feeds.reading.origins import TROUBLED, Origin, origins_of
from scrapers.markup.fingerprints import fingerprint


@dataclass(frozen=True)
class Sidebar:
    origins: list[Origin]
    folders: tuple[FolderNode, ...]
    members: Mapping[int, set[int]]
    labels: list[Label]
    searches: list[SavedSearch]
    counts: Counts

    @property
    def troubled(self) -> int:
        return sum(origin.state in TROUBLED and not origin.paused for origin in self.origins)

    @property
    def counted_labels(self) -> list[tuple[Label, int]]:
        return [(label, self.counts.labels.get(label.pk, 0)) for label in self.labels]

    @property
    def version(self) -> str:
        """Changes with anything but the counts, so that a page asks for its sidebar again only when it must."""
        folders = [(node.path, sorted(self.members.get(node.folder.pk, ()))) for node in walk(self.folders)]
        named = [(row.pk, str(row)) for row in (*self.labels, *self.searches)]
        return str(fingerprint(to_json((self.origins, folders, named))))


def sidebar_of(user: User) -> Sidebar:
    tree, members = folder_tree(user), members_of(user)
    return Sidebar(
        origins=origins_of(user),
        folders=tree,
        members=members,
        labels=labels_of(user),
        searches=sorted(user.saved_searches.all(), key=lambda search: search.name.casefold()),
        counts=count(user, tree, members),
    )


def labels_of(user: User) -> list[Label]:
    return sorted(user.labels.all(), key=lambda label: label.name.casefold())
