from typing import Any

from django.core.management import CommandError

from feeds.jobs.foreground import embed_now
from feeds.management import base
from feeds.management.progress import countdown
from feeds.models import EmbeddingRequest, Entry
from feeds.search import index, meaning_requests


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
        if meaning_requests.is_on():
            meaning_requests.request_all()
            with countdown("Meaning") as progress:
                embed_now(progress)
            if left := EmbeddingRequest.objects.count():
                raise CommandError(f"{left} entries could not be embedded. The workers will try them again.")
