"""Putting entries before a feed's subscribers."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db import DEFAULT_DB_ALIAS

from feeds.models import EntryState, Subscription
from feeds.models.rows import insert_rows, select_rows
from feeds.reading.copies import replace_copies
from feeds.reading.filters import filter_arrivals
from feeds.reading.stories import fold


def subscribers_of(feed_id: int) -> list[Subscription]:
    """With only what delivery needs. Any other field is loaded if it is read."""
    columns = ["id", "user_id", "feed_id"]
    rows = select_rows(Subscription, columns, {"feed_id": [feed_id]})
    return [Subscription.from_db(DEFAULT_DB_ALIAS, columns, row) for row in rows]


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
