from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from feeds.management import base
from feeds.management.progress import countdown
from slashfeed.backups.writing import write_backup


class Command(base.Command):
    help = "Writes the database, the key and the blobs to one file. The server can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            with countdown("Tables") as progress:
                write_backup(path, progress)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
        self.stdout.write(
            f"Wrote {path} ({filesizeformat(path.stat().st_size)}). It holds the key, so keep it private."
        )
