"""Putting entries before a feed's subscribers."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db import DEFAULT_DB_ALIAS

from feeds.models import EntryState, Subscription
from feeds.models.prepared import Prepared, slot
from feeds.models.rows import insert_rows
from feeds.reading.copies import replace_copies
from feeds.reading.filters import filter_arrivals
from feeds.reading.stories import fold

_COLUMNS = ("id", "user_id", "feed_id")
_subscribers = Prepared(lambda: Subscription.objects.filter(feed=slot("feed")).values_list(*_COLUMNS))


def subscribers_of(feed_id: int) -> list[Subscription]:
    """With only what delivery needs. Any other field is loaded if it is read."""
    return [Subscription.from_db(DEFAULT_DB_ALIAS, _COLUMNS, row) for row in _subscribers(feed=feed_id)]


def deliver(subscriptions: Iterable[Subscription], dates: Mapping[int, datetime]) -> None:
    """`dates` has the date of each entry, by its id. They arrive unread, and then meet the filters."""
    subscriptions = list(subscriptions)
    insert_rows(
        EntryState,
        [
            {"user_id": subscription.user_id, "subscription_id": subscription.pk, "entry_id": entry_id, "date": date}
            for subscription in subscriptions
            for entry_id, date in dates.items()
        ],
    )
    fold(list(dates))
    filter_arrivals(subscriptions, list(dates))
    replace_copies([subscription.user_id for subscription in subscriptions], dates)
