from typing import Any

from feeds.management import base
from feeds.management.progress import countdown
from feeds.models import Entry
from feeds.search import index


class Command(base.Command):
    help = "Rebuilds the search index. The server can go on running, and searching, meanwhile."

    def handle(self, *args: Any, **options: Any) -> None:
        total, done = Entry.objects.count(), 0
        with countdown("Entries") as progress:
            progress(total)
            for step in index.rebuild():
                done += step
                progress(max(total - done, 0))
        self.stdout.write(f"{done} entries indexed.")
