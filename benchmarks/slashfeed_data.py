"""Setting up and checking SlashFeed's database, in a process that has an instance's settings. None of it is timed."""

import os
import sys
from datetime import timedelta

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "slashfeed.settings"
django.setup()

from django.db import transaction  # noqa: E402

from feeds.api.tokens import create_token  # noqa: E402
from feeds.models import Entry, EntryBody, EntryState, Feed, User  # noqa: E402
from feeds.models.rows import insert_rows  # noqa: E402
from feeds.reading.delivery import deliver, subscribers_of  # noqa: E402
from feeds.reading.marks import mark_unread  # noqa: E402


def add_users(password: str, first: str, *others: str) -> None:
    users = [User.objects.create_superuser(first, password=password), *map(User.objects.create_user, others)]
    print(*(create_token(user, "Benchmark") for user in users))


def stored() -> None:
    for url, title in EntryState.objects.values_list("entry__url", "entry__title").iterator():
        print(url, title, sep="\t")


def multiply(times: str) -> None:
    for feed in list(Feed.objects.values_list("pk", flat=True)):
        entries = list(Entry.objects.filter(feed=feed).order_by("pk").values())
        bodies = list(EntryBody.objects.filter(entry__feed=feed).order_by("pk").values())
        rows = [
            {name: value for name, value in entry.items() if name != "id"}
            | {"url": f"{entry['url']}/{copy}", "date": entry["date"] - timedelta(days=365 * copy), "fingerprint": 0}
            for copy in range(1, int(times))
            for entry in entries
        ]
        with transaction.atomic():
            ids = insert_rows(Entry, rows)
            insert_rows(EntryBody, [bodies[at % len(bodies)] | {"entry_id": key} for at, key in enumerate(ids)])
            deliver(subscribers_of(feed), {key: row["date"] for key, row in zip(ids, rows, strict=True)})


def mark_all_unread() -> None:
    mark_unread(EntryState.objects.all())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
