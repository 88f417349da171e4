import fcntl
import threading
import time

import pytest
from django.conf import settings
from django.db import connection, transaction

from feeds.models.precedence import after_users
from tests.support.factories import add_entries, make_subscription, make_user
from tests.support.parts import wait_for

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues its writers"),
]


def is_announced():
    with (settings.DATA_DIR / "users-first.lock").open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_a_mark_that_is_waiting_goes_before_a_workers_next_transaction(client):
    user = make_user()
    [entry] = add_entries(make_subscription(user).feed, "One")
    client.force_login(user)

    def mark():
        client.post("/marks", {"read": entry.pk})
        connection.close()

    with after_users(), transaction.atomic():
        (marking := threading.Thread(target=mark)).start()
        wait_for(is_announced)
        # Long enough for SQLite to be sleeping between its tries.
        time.sleep(0.3)
    with after_users() as someone_reads, transaction.atomic():
        assert someone_reads and user.states.get().read
    marking.join()
