"""All of a user's subscriptions, for choosing among them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from django.db import models
from django.utils.translation import gettext_lazy as _

from feeds.models import Feed, User
from feeds.reading.folders import folders_of


@dataclass(frozen=True, slots=True)
class Listed:
    """One subscription. Thousands are read at once, which model instances would make slow."""

    id: int
    own_title: str
    paused: bool
    feed_title: str
    url: str
    feed_type: str
    state: str
    icon_id: int | None
    last_posted_at: datetime | None
    folder_ids: list[int]

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def title(self) -> str:
        return self.own_title or self.feed_title or self.host

    @property
    def is_failing(self) -> bool:
        return self.state in (Feed.State.FAILING, Feed.State.BROKEN, Feed.State.GONE)


class Kind(models.TextChoices):
    UNFILED = "unfiled", _("In no folder")
    PAUSED = "paused", _("Paused")
    FAILING = "failing", _("Not working")
    LISTINGS = "listings", _("Pages with no feed")


_IS_OF_KIND: dict[str, Callable[[Listed], bool]] = {
    Kind.UNFILED: lambda it: not it.folder_ids,
    Kind.PAUSED: lambda it: it.paused,
    Kind.FAILING: lambda it: it.is_failing,
    Kind.LISTINGS: lambda it: it.feed_type == Feed.Type.SPA_LISTING,
}


def catalogue(user: User, words: str = "", kind: str = "", folder_ids: Collection[int] = ()) -> list[Listed]:
    """By name, those that have all the words in a name or the address, are of the kind, and in one of the folders."""
    folders, wanted, inside = folders_of(user), words.casefold().split(), set(folder_ids)
    of_feed = ("title", "url", "feed_type", "state", "icon", "last_posted_at")
    rows = user.subscriptions.values_list("pk", "title", "paused", *(f"feed__{name}" for name in of_feed))

    def matches(listed: Listed) -> bool:
        text = f"{listed.own_title} {listed.feed_title} {listed.url}".casefold()
        return (
            all(word in text for word in wanted)
            and (not kind or _IS_OF_KIND[kind](listed))
            and not (inside and inside.isdisjoint(listed.folder_ids))
        )

    everything = (Listed(*row, folder_ids=folders[row[0]]) for row in rows)  # type: ignore[misc]
    return sorted(filter(matches, everything), key=lambda it: (it.title.casefold(), it.id))
