"""A user's folders and subscriptions as Miniflux's categories, which are flat, and feeds, which are each in one."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from feeds.api.miniflux import shapes
from feeds.models import EntryState, Feed, Subscription, User
from feeds.models.prepared import Prepared, slot, slots, written_out
from feeds.reading.folders import Membership, folder_tree, walk
from feeds.reading.stories import once
from feeds.reading.timeline import shown

# For the feeds that are in no folder. Clients take 0 for "no category", and some keep ids in 32 bits.
DEFAULT_CATEGORY = 2**31 - 1

_FEED_COLUMNS = (
    *("url", "site_url", "title", "language", "checked_at", "due_at", "etag", "last_modified", "problem", "failures"),
    *("body_selector", "user_agent", "icon", "icon__media_type"),
)
_COLUMNS = ("pk", "title", "site_url", "paused", "full_text", *(f"feed__{name}" for name in _FEED_COLUMNS))


def _feeds() -> QuerySet[Any, Any]:
    return Subscription.objects.filter(user=slot("user")).values_list(*_COLUMNS)


_all_feeds = Prepared(_feeds)
_some_feeds = Prepared(lambda: _feeds().filter(pk__in=slots("ids")))


@Prepared
def _filed() -> QuerySet[Any, Any]:
    filed = Membership.objects.filter(subscription__in=slots("ids"))
    return filed.order_by("-folder_id").values_list("subscription", "folder")


class Catalogue:
    def __init__(self, user: User) -> None:
        self.user = user
        titles = {DEFAULT_CATEGORY: _("Uncategorized")} | {it.folder.pk: str(it) for it in walk(folder_tree(user))}
        self.categories = {key: shapes.Category(key, title, user.pk) for key, title in titles.items()}

    def category(self, key: int) -> shapes.Category:
        if key not in self.categories:
            raise Http404
        return self.categories[key]

    @cached_property
    def places(self) -> dict[int, int]:
        """The id of its category, for the id of each subscription."""
        return self._places(list(self.user.subscriptions.values_list("pk", flat=True)))

    def members(self, category_id: int) -> list[int]:
        self.category(category_id)
        return [key for key, place in self.places.items() if place == category_id]

    def states_in(self, category_id: int) -> QuerySet[EntryState]:
        inside = shown().filter(subscription__in=written_out(self.members(category_id)))
        return once(inside, among=inside)

    def feeds(self, keys: Collection[int] | None = None) -> dict[int, shapes.Feed]:
        """By id: these subscriptions, or all."""
        found = _all_feeds(user=self.user.pk) if keys is None else _some_feeds(user=self.user.pk, ids=keys)
        rows = [dict(zip(_COLUMNS, row, strict=True)) for row in found]
        places = self._places([row["pk"] for row in rows])
        return {
            row["pk"]: shapes.Feed(
                id=row["pk"],
                user_id=self.user.pk,
                feed_url=row["feed__url"],
                site_url=row["site_url"] or row["feed__site_url"] or row["feed__url"],
                title=row["title"] or row["feed__title"] or str(Feed(url=row["feed__url"])),
                language=row["feed__language"],
                checked_at=row["feed__checked_at"] or shapes.NEVER,
                next_check_at=row["feed__due_at"] or shapes.NEVER,
                etag_header=row["feed__etag"],
                last_modified_header=row["feed__last_modified"],
                parsing_error_message=row["feed__problem"] if row["feed__failures"] else "",
                parsing_error_count=row["feed__failures"],
                scraper_rules=row["feed__body_selector"],
                user_agent=row["feed__user_agent"],
                disabled=row["paused"],
                crawler=row["full_text"],
                category=self.categories[places[row["pk"]]],
                icon=shapes.FeedIcon(row["pk"], row["feed__icon"]) if row["feed__icon__media_type"] else None,
            )
            for row in rows
        }

    def _places(self, keys: list[int]) -> dict[int, int]:
        """A subscription that is in several folders is in the one that was made first."""
        pairs = _filed(ids=keys)
        # A folder may have been made since they were read.
        return dict.fromkeys(keys, DEFAULT_CATEGORY) | {key: place for key, place in pairs if place in self.categories}
