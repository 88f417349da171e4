"""Which entries a request asks for, and in what order."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from django.db.models import Case, Q, QuerySet, When
from pydantic import BaseModel, Field

from feeds.api.entries import MAX_ID
from feeds.api.miniflux.catalogue import Catalogue
from feeds.api.miniflux.wire import LENIENT, MAX_TIMESTAMP, Refused, Text
from feeds.models import EntryState, User
from feeds.reading.counts import read_total, unread_total
from feeds.reading.timeline import Labelling, Stream, states_in
from feeds.search.find import matching, newest_matches

# Miniflux's limits.
MAX_ENTRIES, MAX_IDS = 1000, 10_000
# So few are gathered first and then sorted. Walking an index in order could pass all the others to find them.
_FEW = 2000
# Each is a subquery.
_MAX_TAGS = 20

_Number = Annotated[int, Field(ge=0, le=MAX_ID), LENIENT]
_Time = Annotated[int, Field(ge=0, description="Unix time."), LENIENT]

# Ties go by id, so that pages neither overlap nor skip. Ids are handed out in the order of arrival.
_ORDERS: dict[str, tuple[str, ...]] = {
    "id": (),
    "status": ("read",),
    "changed_at": ("changed_at",),
    "published_at": ("date",),
    "created_at": (),
    "category_title": ("category",),
    "category_id": ("category",),
    "title": ("entry__title",),
    "author": ("entry__author",),
}
_TOTALS = {"read": read_total, "unread": unread_total}
_TIME_BOUNDS = {
    "before": "date__lt",
    "after": "date__gt",
    "published_before": "date__lt",
    "published_after": "date__gt",
    "changed_before": "changed_at__lt",
    "changed_after": "changed_at__gt",
}


class Selection(BaseModel):
    status: Annotated[list[Literal["read", "unread", ""]], Field(description="May be repeated.")] = []
    starred: Annotated[bool | None, LENIENT] = None
    search: Annotated[Text, Field(description="In the syntax of the search box.")] = ""
    tags: Annotated[list[Text], Field(max_length=_MAX_TAGS, description="Labels, all of which it must have.")] = []
    before: _Time = 0
    after: _Time = 0
    published_before: _Time = 0
    published_after: _Time = 0
    changed_before: _Time = 0
    changed_after: _Time = 0
    before_entry_id: _Number = 0
    after_entry_id: _Number = 0
    offset: _Number = 0

    def page(self, catalogue: Catalogue, feed_id: int, category_id: int, limit: int) -> tuple[int, list[int]]:
        """How many there are in all, and the ids of the page's entries."""
        listed = self._states(catalogue, feed_id, category_id)
        states = listed & matching(catalogue.user, self.search) if self.search.strip() else listed
        total = self._total(catalogue.user, states, is_scoped=bool(feed_id or category_id))
        if total > _FEW and self.search.strip() and self.is_newest_first:
            return total, newest_matches(catalogue.user, self.search, listed, min(total, self.offset + limit))[
                self.offset :
            ]
        if total <= _FEW:
            states = EntryState.objects.filter(pk__in=states.values("pk"))
        ids = self.ordered(catalogue, states).values_list("entry", flat=True)
        return total, list(ids[self.offset : self.offset + limit]) if self.offset < total else []

    def ordered(self, catalogue: Catalogue, states: QuerySet[EntryState]) -> QuerySet[Any]:
        return states.order_by("-entry_id")

    @property
    def is_newest_first(self) -> bool:
        return False

    def _states(self, catalogue: Catalogue, feed_id: int, category_id: int) -> QuerySet[EntryState]:
        user = catalogue.user
        if category_id and category_id not in catalogue.categories:
            raise Refused("invalid category ID")
        if feed_id:
            if not (subscription := user.subscriptions.filter(pk=feed_id).first()):
                raise Refused("invalid feed ID")
            states = states_in(user, subscription)
            if category_id and catalogue.places.get(feed_id) != category_id:
                return states.none()
        elif category_id:
            states = catalogue.states_in(category_id)
        else:
            states = states_in(user, Stream.STARRED if self.starred else Stream.ALL)
        return states.filter(*self._conditions(user.pk))

    def _total(self, user: User, states: QuerySet[EntryState], *, is_scoped: bool) -> int:
        narrowing = self.model_dump(include=Selection.model_fields.keys() - {"status", "offset"}, exclude_defaults=True)
        if is_scoped or narrowing:
            return states.count()
        return sum(_TOTALS[status](user) for status in set(filter(None, self.status)) or _TOTALS)

    def _conditions(self, user_id: int) -> list[Q]:
        conditions = [
            Q(**{lookup: datetime.fromtimestamp(min(seconds, MAX_TIMESTAMP), UTC)})
            for name, lookup in _TIME_BOUNDS.items()
            if (seconds := getattr(self, name))
        ]
        if len(statuses := set(self.status) - {""}) == 1:
            conditions.append(Q(read="read" in statuses))
        if self.starred is not None:
            conditions.append(Q(starred=self.starred))
        if self.before_entry_id:
            conditions.append(Q(entry__lt=self.before_entry_id))
        if self.after_entry_id:
            conditions.append(Q(entry__gt=self.after_entry_id))
        for name in filter(None, self.tags):
            labelled = Labelling.objects.filter(label__user=user_id, label__name__iexact=name)
            conditions.append(Q(pk__in=labelled.values("entrystate")))
        return conditions


class Scope(BaseModel):
    feed_id: _Number = 0
    category_id: _Number = 0


class IdQuery(Selection, Scope):
    limit: Annotated[_Number, Field(description=f"Cut to {MAX_IDS}.")] = MAX_IDS


class PageQuery(Selection):
    order: Annotated[Text, Field(json_schema_extra={"enum": [*_ORDERS]})] = "published_at"
    direction: Literal["asc", "desc", ""] = "asc"
    limit: Annotated[_Number, Field(description=f"At most {MAX_ENTRIES}, for which 0 also stands.")] = 100

    def ordered(self, catalogue: Catalogue, states: QuerySet[EntryState]) -> QuerySet[Any]:
        if (columns := _ORDERS.get(self.order or "published_at")) is None:
            raise Refused("invalid entry order, valid order values are: " + ", ".join(f'"{it}"' for it in _ORDERS))
        if "category" in columns:
            ranked = sorted(catalogue.categories.values(), key=lambda it: getattr(it, self.order.partition("_")[2]))
            ranks = (When(subscription__in=catalogue.members(it.id), then=rank) for rank, it in enumerate(ranked))
            states = states.alias(category=Case(*ranks, default=0))
        ascending = states.order_by(*columns, "entry_id")
        return ascending.reverse() if self.direction == "desc" else ascending

    @property
    def is_newest_first(self) -> bool:
        return self.order in ("", "published_at") and self.direction == "desc"


class ScopedPageQuery(PageQuery, Scope):
    pass
