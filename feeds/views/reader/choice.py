"""The list that an address names."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlencode

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from feeds.models import EntryState, Feed, Folder, Subscription, User
from feeds.reading import access
from feeds.reading.timeline import Place, Row, Scope, Stream, high_water, places, rows_of, states_in, subscriptions_in
from feeds.search import meaning_requests
from feeds.search.find import find, marked_rows, matching
from scrapers.markup.text import one_line

# Fills the tallest screen twice over.
PAGE_SIZE = 40
_TITLES = {Stream.UNREAD: _("Unread"), Stream.TODAY: _("Today"), Stream.STARRED: _("Starred"), Stream.ALL: _("All")}
_OWNED: dict[str, Callable[[User, int], Scope]] = {
    "feed": access.subscription_of,
    "folder": access.folder_of,
    "label": access.label_of,
}


@dataclass(frozen=True)
class Choice:
    user: User
    # "feed", "folder", "label", "search", or the name of a stream.
    kind: str
    scope: Scope
    unread_only: bool
    # "newest", "oldest" or, of a search, "relevance".
    order: str
    # The list stays as it was when first shown: states above this id have arrived since.
    upto: int
    query: str

    @property
    def title(self) -> str:
        if self.kind == "search":
            return str(_("Search"))
        return str(_TITLES[self.scope] if isinstance(self.scope, Stream) else self.scope)

    @property
    def key(self) -> str:
        """The name of its count."""
        return self.kind if isinstance(self.scope, Stream) else f"{self.kind}-{self.scope.pk}"

    @property
    def can_hide_read(self) -> bool:
        return self.kind in ("feed", "folder", "today")

    @property
    def could_go_by_meaning(self) -> bool:
        return self.order != "relevance" and meaning_requests.is_on()

    @cached_property
    def states(self) -> QuerySet[EntryState]:
        """Those that have arrived since included. Raises QueryError."""
        states = matching(self.user, self.query) if self.kind == "search" else states_in(self.user, self.scope)
        return states.filter(read=False) if self.unread_only else states

    @property
    def feeds(self) -> QuerySet[Feed]:
        """Those that a refresh of this list fetches."""
        feeds = Feed.objects.exclude(feed_type=Feed.Type.IMPORTED)
        if isinstance(self.scope, Subscription):
            return feeds.filter(pk=self.scope.feed_id)
        active = self.user.subscriptions.filter(paused=False)
        if isinstance(self.scope, Folder):
            active = active.filter(pk__in=subscriptions_in(self.scope))
        return feeds.filter(pk__in=active.values("feed")).exclude(state=Feed.State.GONE)

    @property
    def parameters(self) -> str:
        """Asks for this very list again, whatever has arrived and whatever the preferences have become."""
        show = "unread" if self.unread_only else "all"
        return urlencode({"q": self.query, "show": show, "order": self.order, "upto": self.upto})

    def page(self, cursor: str = "") -> tuple[list[Row], str]:
        """With the cursor of the next page, if there is one. Raises QueryError."""
        if self.kind == "search":
            return self._search(cursor) if self.query else ([], "")
        try:
            after = Place.parse(cursor) if cursor else None
        except ValueError:
            raise BadRequest("The cursor is malformed.") from None
        states = self.states.filter(pk__lte=self.upto)
        found = places(states, PAGE_SIZE + 1, after, oldest_first=self.order == "oldest")
        rows = rows_of(self.user, [place.entry_id for place in found[:PAGE_SIZE]])
        return rows, str(found[PAGE_SIZE - 1]) if len(found) > PAGE_SIZE else ""

    def _search(self, cursor: str) -> tuple[list[Row], str]:
        results = find(self.user, self.query, by_relevance=self.order == "relevance", cursor=cursor, limit=PAGE_SIZE)
        return marked_rows(self.user, results), results.cursor


def choice_of(request: HttpRequest, kind: str, key: int = 0) -> Choice:
    user, asked = access.user_of(request), request.GET
    is_search = kind == "search"
    scope: Scope = _OWNED[kind](user, key) if kind in _OWNED else Stream.ALL if is_search else Stream(kind)
    orders = ("newest", "relevance" if is_search else "oldest")
    usual = "oldest" if user.oldest_first and not is_search else "newest"
    choice = Choice(
        user=user,
        kind=kind,
        scope=scope,
        unread_only=False,
        order=asked["order"] if asked.get("order") in orders else usual,
        upto=number(asked.get("upto", "")) if "upto" in asked else high_water(),
        query=one_line(asked.get("q", "")) if is_search else "",
    )
    hides_read = asked["show"] == "unread" if "show" in asked else user.unread_only
    return replace(choice, unread_only=choice.can_hide_read and hides_read)


def number(text: str) -> int:
    """One that fits any integer column."""
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise BadRequest("A whole number was expected.")
    return int(text)
