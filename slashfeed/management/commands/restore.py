from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from feeds.management import base
from feeds.management.progress import countdown
from feeds.models import Entry, Feed, User
from slashfeed.backups.restoring import restore_backup
from slashfeed.processes.presence import using_data_folder


class Command(base.Command):
    help = "Brings back a backup, into SQLite or PostgreSQL, whichever is configured."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the data that this instance has")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with using_data_folder(alone=True), countdown("Tables") as progress:
                restore_backup(options["file"], progress, overwrite=options["overwrite"])
        except OSError as error:
            raise CommandError(f"Cannot restore {options['file']}: {error.strerror}. Check the path.") from None
        users = base.counted(User.objects.count(), "user", "users")
        feeds = base.counted(Feed.objects.count(), "feed", "feeds")
        self.stdout.write(f"Restored {users}, {feeds} and {base.counted(Entry.objects.count(), 'entry', 'entries')}.")
