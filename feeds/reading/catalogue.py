"""All of a user's subscriptions, for choosing among them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from django.db import models
from django.utils.translation import gettext_lazy as _

from feeds.models import Feed, User
from feeds.reading.folders import folders_of
from feeds.reading.origins import TROUBLED, Origin, origin_columns


@dataclass(frozen=True, slots=True)
class Listed:
    origin: Origin
    url: str
    feed_title: str
    feed_type: str
    last_posted_at: datetime | None
    folder_ids: list[int]

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_failing(self) -> bool:
        return self.origin.state in TROUBLED


class Kind(models.TextChoices):
    UNFILED = "unfiled", _("In no folder")
    PAUSED = "paused", _("Paused")
    FAILING = "failing", _("Not working")
    LISTINGS = "listings", _("Pages with no feed")


_IS_OF_KIND: dict[str, Callable[[Listed], bool]] = {
    Kind.UNFILED: lambda it: not it.folder_ids,
    Kind.PAUSED: lambda it: it.origin.paused,
    Kind.FAILING: lambda it: it.is_failing,
    Kind.LISTINGS: lambda it: it.feed_type == Feed.Type.SPA_LISTING,
}


def catalogue(user: User, words: str = "", kind: str = "", folder_ids: Collection[int] = ()) -> list[Listed]:
    """By name, those that have all the words in a name or the address, are of the kind, and in one of the folders."""
    folders, wanted, inside = folders_of(user), words.casefold().split(), set(folder_ids)
    columns = ("feed__url", "feed__title", "feed__feed_type", "feed__last_posted_at", *origin_columns())
    found = []
    for url, feed_title, feed_type, last_posted_at, *of_origin in user.subscriptions.values_list(*columns):
        origin = Origin.of(*of_origin)
        listed = Listed(origin, url, feed_title, feed_type, last_posted_at, folders[origin.subscription_id])
        text = f"{origin.name} {feed_title} {url}".casefold()
        if (
            all(word in text for word in wanted)
            and (not kind or _IS_OF_KIND[kind](listed))
            and not (inside and inside.isdisjoint(listed.folder_ids))
        ):
            found.append(listed)
    return sorted(found, key=lambda it: (it.origin.name.casefold(), it.origin.subscription_id))
