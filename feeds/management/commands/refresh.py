import gc
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db.models import Max
from django.utils import timezone

from feeds.jobs.foreground import archive_now, enrich_now, notify_now, poll_now
from feeds.management import base
from feeds.management.progress import countdown
from feeds.models import Entry, Feed


class Command(base.Command):
    help = "Fetches feeds now, with full text and archiving, and returns when done. Alone, it fetches what is due."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("feed_ids", nargs="*", type=int, metavar="FEED_ID")
        parser.add_argument("--all", action="store_true", help="every feed that is not paused or gone, due or not")

    def handle(self, *args: Any, **options: Any) -> None:
        named, everything = set(options["feed_ids"]), options["all"]
        if named and everything:
            raise CommandError("Give either --all or feed ids, not both.")
        active = Feed.objects.filter(paused=False).exclude(due_at=None)
        feeds = Feed.objects.filter(pk__in=[key for key in named if 0 < key < 2**63]) if named else active
        if not (named or everything):
            feeds = feeds.filter(due_at__lte=timezone.now())
        ids = set(feeds.values_list("pk", flat=True))
        if unknown := named - ids:
            raise CommandError(f"There is no feed {min(unknown)}. `slashfeed subscribe` and the admin show feed ids.")

        # The collector would otherwise walk all the loaded code again and again.
        gc.freeze()
        newest_before = Entry.objects.aggregate(id=Max("id", default=0))["id"]
        with countdown("Feeds") as progress:
            poll_now(sorted(ids), forced=bool(named or everything), progress=progress)
        with countdown("Full text") as progress:
            enrich_now(named or None, progress)
        with countdown("Notifications") as progress:
            notify_now(progress)
        with countdown("Archive") as progress:
            archive_now(named or None, progress)

        troubled = [feed for feed in Feed.objects.exclude(problem="") if feed.pk in ids]
        for feed in troubled:
            self.stdout.write(base.printable(f"Feed {feed.pk} ({feed}): {feed.problem}"))
        waiting = sum(feed.state == Feed.State.WAITING for feed in troubled)
        new = Entry.objects.filter(pk__gt=newest_before).count()
        fetched = f"{base.counted(len(ids), 'feed', 'feeds')}, {base.counted(new, 'new entry', 'new entries')}"
        self.stdout.write(f"{fetched}, {waiting} put off, {len(troubled) - waiting} failed.")
