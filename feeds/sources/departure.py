"""Deleting a user, with all that only they had."""

import time
from typing import Any

from django.db.models import QuerySet

from feeds.models import Entry, EntryState, Feed, Subscription, User
from feeds.models.cascade import delete_unloaded
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.models.prepared import written_out
from feeds.sources.subscriptions import unfollow

# Rows for one transaction. All at once would keep every other writer waiting.
STEP = 5000
# SQLite does not queue its writers: one that waits gets in only if it finds the lock free.
_PAUSE_SECONDS = 0.03


def delete_user(user: User) -> None:
    """Call it outside any transaction. Cut short, it leaves an account that is turned off and can be deleted again."""
    User.objects.filter(pk=user.pk).update(is_active=False)
    _delete_in_steps(EntryState.objects.filter(user=user))
    others = Subscription.objects.exclude(user=user)
    unshared = Feed.objects.filter(subscriptions__user=user).exclude(pk__in=others.values("feed"))
    _delete_in_steps(Entry.objects.filter(feed__in=unshared))
    with serialized(ENTRIES_LOCK):
        unfollow(user.subscriptions.all())
        user.delete()


def _delete_in_steps(rows: QuerySet[Any]) -> None:
    while True:
        # The lock keeps anyone from joining a feed between the choice of its entries and their deletion.
        with serialized(ENTRIES_LOCK):
            keys = list(rows.values_list("pk", flat=True)[:STEP])
            delete_unloaded(rows.model.objects.filter(pk__in=written_out(keys)))
        if len(keys) < STEP:
            return
        time.sleep(_PAUSE_SECONDS)
