"""The Fever API: one address, whose parameters say what to change and what to send.

An item's id is that of the user's entry state, not of the entry. Apps ask only for ids above the highest that they
have, and a feed that others here already follow brings old entries, but new states.
"""

import base64
import math
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from feeds.api import window
from feeds.api.entries import MAX_ID, read_entries
from feeds.api.followed import Followed, flat_folders, followed_by, states_directly_in, worth_listing
from feeds.api.parameters import BadParameter, Parameters
from feeds.api.replies import json_reply
from feeds.api.tokens import BadToken, Throttled, authenticate_fever
from feeds.models import EntryState, Icon, User
from feeds.models.prepared import Prepared, slot, slots, written_out
from feeds.models.state import owned_by
from feeds.reading import marks
from feeds.reading.counts import read_total, unread_total
from feeds.reading.stories import is_repeat, once
from feeds.reading.timeline import Stream, shown, states_in
from scrapers.errors import ScrapeError

API_VERSION = 3
# Fixed by the API. Clients stop at a page that is shorter.
PAGE_SIZE = 50
EVERY_GROUP = 0

_ITEM_MARKS: dict[str, Callable[[QuerySet[EntryState]], object]] = {
    "read": marks.mark_read,
    "unread": marks.mark_unread,
    "saved": marks.star,
    "unsaved": lambda states: marks.star(states, False),
}


class _Pages:
    """The ways through a list. A first sync takes hundreds of pages."""

    def __init__(self, states: Callable[[], QuerySet[EntryState]]) -> None:
        def released() -> QuerySet[EntryState]:
            return states().filter(entry__lt=slot("ceiling"))

        def between() -> QuerySet[Any, Any]:
            return released().filter(pk__gt=slot("after"), pk__lt=slot("before")).values_list("entry", "pk")

        self.first = Prepared(lambda: between().order_by("pk")[:PAGE_SIZE])
        self.last = Prepared(lambda: between().order_by("-pk")[:PAGE_SIZE])
        self.total = Prepared(lambda: released().values("user").annotate(total=Count("*")).values_list("total"))


# By walking the ids of everyone's states, which a whole sync then does once.
_ALL_ITEMS = _Pages(lambda: once(shown().filter(owned_by(slot("user"))), among=shown()))


@Prepared
def _named() -> QuerySet[Any, Any]:
    return EntryState.objects.filter(pk__in=slots("ids")).order_by("pk").values_list("entry", "pk", "user")


@Prepared
def _waiting() -> QuerySet[Any, Any]:
    return shown().filter(user=slot("user"), entry__gte=slot("ceiling")).values_list("pk", is_repeat(shown()))


@csrf_exempt
@login_not_required
def fever(request: HttpRequest) -> HttpResponse:
    reply: dict[str, Any] = {"api_version": API_VERSION, "auth": 0}
    try:
        given = Parameters(request)
        user = authenticate_fever(request, given.text("api_key"))
        # Some clients send this back as `before`, so it is no earlier than any arrival that they have seen.
        reply |= {"auth": 1, "last_refreshed_on_time": math.ceil(time.time())}
        return json_reply(reply | _Call(user, given).answer())
    except BadToken:
        return json_reply(reply)
    except Throttled as error:
        response = json_reply(reply | {"error": str(error)}, 429)
        response["Retry-After"] = error.seconds
        return response
    except ScrapeError as error:
        return json_reply(reply | {"error": str(error)}, 400)


class _Call:
    def __init__(self, user: User, given: Parameters) -> None:
        self.user, self.given = user, given

    def answer(self) -> dict[str, Any]:
        """The change is made first, so that the lists show it."""
        changed = self._change()
        selectors: dict[str, Callable[[], dict[str, Any]]] = {
            "groups": self._groups,
            "feeds": self._feeds,
            "favicons": self._favicons,
            "items": self._items,
            # Fever ranked the links that many feeds shared. Clients expect the list, even if it is empty.
            "links": lambda: {"links": []},
            "unread_item_ids": lambda: {"unread_item_ids": self._ids(Stream.UNREAD)},
            "saved_item_ids": lambda: {"saved_item_ids": self._ids(Stream.STARRED)},
        }
        reply: dict[str, Any] = {}
        for name, select in selectors.items():
            if name in self.given or name == changed:
                reply |= select()
        return reply

    def _change(self) -> str:
        """Returns the name of the list that it changed."""
        kind, mark = self.given.text("mark"), self.given.text("as")
        if self.given.number("unread_recently_read"):
            if latest := states_in(self.user, Stream.ALL).aggregate(at=Max("read_at"))["at"]:
                marks.undo_marking(self.user, latest)
        elif not kind:
            return ""
        elif kind not in ("item", "feed", "group"):
            raise BadParameter("mark", kind)
        elif mark not in (_ITEM_MARKS if kind == "item" else ["read"]):
            raise BadParameter("as", mark)
        elif not (ids := self.given.numbers("id")):
            raise BadParameter("id", "")
        elif kind == "item":
            _ITEM_MARKS[mark](self.user.states.filter(pk__in=written_out(ids)))
        else:
            states = self._in_feeds(ids) if kind == "feed" else self._in_groups(ids)
            marks.mark_read(window.known_at(self.user, states, self.given.moment("before")))
        return "saved_item_ids" if mark.endswith("saved") else "unread_item_ids"

    def _in_feeds(self, ids: list[int]) -> QuerySet[EntryState]:
        return shown().filter(subscription__in=self.user.subscriptions.filter(pk__in=ids).values("pk"))

    def _in_groups(self, ids: list[int]) -> QuerySet[EntryState]:
        if EVERY_GROUP in ids:
            return states_in(self.user, Stream.ALL)
        return states_directly_in(self.user.folders.filter(pk__in=ids))

    @cached_property
    def _followed(self) -> dict[int, Followed]:
        return followed_by(self.user)

    @cached_property
    def _ceiling(self) -> int:
        return window.ceiling(self.user)

    def _groups(self) -> dict[str, Any]:
        nodes = worth_listing(flat_folders(self.user), self._followed)
        return {"groups": [{"id": node.folder.pk, "title": str(node)} for node in nodes], **self._feeds_groups()}

    def _feeds(self) -> dict[str, Any]:
        feeds = [
            {
                "id": one.id,
                "favicon_id": one.icon_id,
                "title": one.name,
                "url": one.url,
                "site_url": one.site_url,
                "is_spark": 0,
                "last_updated_on_time": int(one.succeeded_at.timestamp()) if one.succeeded_at else 0,
            }
            for one in self._followed.values()
        ]
        return {"feeds": feeds, **self._feeds_groups()}

    def _feeds_groups(self) -> dict[str, Any]:
        members: dict[int, list[str]] = {}
        for one in self._followed.values():
            for folder_id in one.folder_ids:
                members.setdefault(folder_id, []).append(str(one.id))
        return {"feeds_groups": [{"group_id": key, "feed_ids": ",".join(ids)} for key, ids in members.items()]}

    def _favicons(self) -> dict[str, Any]:
        icons = Icon.objects.filter(pk__in=self.user.subscriptions.values("feed__icon")).exclude(media_type="")
        return {
            "favicons": [
                {"id": key, "data": f"{media_type};base64,{base64.b64encode(data).decode()}"}
                for key, media_type, data in icons.values_list("pk", "media_type", "data")
            ]
        }

    def _items(self) -> dict[str, Any]:
        page, total = self._page()
        item_ids = dict(page)
        items = [
            {
                "id": item_ids[entry.id],
                "feed_id": entry.subscription_id,
                "title": entry.title,
                "author": entry.author,
                "html": entry.html,
                "url": entry.url,
                "is_saved": int(entry.starred),
                "is_read": int(entry.read),
                "created_on_time": int(entry.date.timestamp()),
            }
            for entry in read_entries(self.user, list(item_ids))
        ]
        return {"items": items, "total_items": total}

    def _page(self) -> tuple[list[tuple[int, int]], int]:
        """The entry's id and the item's for each that is asked for, and how many items there are in all."""
        given, bounds = self.given, {"user": self.user.pk, "ceiling": self._ceiling}
        feed_ids, group_ids = given.numbers("feed_ids"), given.numbers("group_ids")
        if feed_ids or group_ids:
            states = self._in_feeds(feed_ids) if feed_ids else self._in_groups(group_ids)
            pages = _Pages(lambda: states)
        else:
            pages = _ALL_ITEMS
        waiting = _waiting(**bounds)
        if pages is _ALL_ITEMS:
            total = unread_total(self.user) + read_total(self.user) - sum(not repeat for _, repeat in waiting)
        else:
            total = sum(count for (count,) in pages.total(**bounds))
        if "with_ids" in given:
            named = _named(ids=given.numbers("with_ids"))
            own = [(entry, key) for entry, key, user in named if user == self.user.pk and entry < self._ceiling]
            return own[:PAGE_SIZE], total
        # An app that was given a later item would never come back for one that is held.
        end = min((key for key, _ in waiting), default=MAX_ID)
        if given.text("max_id") and not given.number("since_id"):
            return pages.last(after=0, before=min(given.number("max_id") or end, end), **bounds), total
        return pages.first(after=given.number("since_id"), before=end, **bounds), total

    def _ids(self, stream: Stream) -> str:
        ids = states_in(self.user, stream).filter(entry__lt=self._ceiling).values_list("pk", flat=True)
        return ",".join(map(str, sorted(ids)))
