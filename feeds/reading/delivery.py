"""Putting entries before a feed's subscribers."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from feeds.models import EntryState, Subscription
from feeds.models.rows import insert_rows
from feeds.reading.copies import replace_copies
from feeds.reading.filters import filter_arrivals
from feeds.reading.stories import fold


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
