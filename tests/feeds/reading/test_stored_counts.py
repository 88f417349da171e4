import random
import threading
from collections import Counter

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from feeds.jobs.upkeep import prune
from feeds.models import Entry, EntryCount, EntryState
from feeds.models.counting import stop_counting
from feeds.reading import marks
from feeds.reading.counts import read_by_subscription, unread_by_subscription, unread_total
from feeds.sources.subscriptions import unfollow
from tests.support.factories import add_entries, make_subscription, make_user

pytestmark = pytest.mark.django_db(transaction=True)


def assert_counts_are_true(user):
    def counted(read):
        return Counter(user.states.filter(read=read, hidden=False).values_list("subscription", flat=True))

    assert (unread_by_subscription(user), read_by_subscription(user)) == (counted(False), counted(True))
    assert unread_total(user) == counted(False).total()


def test_counts_follow_whatever_is_done_to_the_states():
    rng, user = random.Random(1), make_user()
    subscriptions = [make_subscription(user) for _ in range(3)]
    changes = [
        lambda states: add_entries(rng.choice(subscriptions).feed, *(f"Post {rng.random()}" for _ in range(4))),
        marks.mark_read,
        marks.mark_unread,
        marks.star,
        lambda states: states.update(hidden=rng.random() < 0.5),
        lambda states: states.update(subscription=rng.choice(subscriptions)),
        lambda states: Entry.objects.filter(states__in=states[:1]).delete(),
    ]
    for change in rng.choices(changes, k=80):
        keys = [key for key in user.states.order_by("pk").values_list("pk", flat=True) if rng.random() < 0.3]
        change(EntryState.objects.filter(pk__in=keys))
        assert_counts_are_true(user)
    assert unread_total(user) and read_by_subscription(user)
    unfollow(subscriptions)
    prune()
    assert not EntryCount.objects.exists()


def test_what_a_migration_changes_is_counted_afterwards():
    user = make_user()
    feed = make_subscription(user).feed
    first, *_ = add_entries(feed, "One", "Two", "Three")
    stop_counting(plan=["a migration"])
    user.states.filter(entry=first).update(read=True)
    assert unread_total(user) == 3
    call_command("migrate", verbosity=0)
    add_entries(feed, "Four")
    assert unread_total(user) == 3
    assert_counts_are_true(user)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
def test_a_mark_does_not_wait_for_a_poll_of_the_same_feed():
    user = make_user()
    feed = make_subscription(user).feed
    add_entries(feed, "One", "Two")

    def mark():
        marks.mark_read(user.states.all())
        connection.close()

    with transaction.atomic():
        add_entries(feed, "Three")
        (marking := threading.Thread(target=mark)).start()
        marking.join(30)
        assert not marking.is_alive()
    assert unread_total(user) == 1
    assert_counts_are_true(user)
