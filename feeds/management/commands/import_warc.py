from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from feeds.archive.importing import import_warc
from feeds.management import base
from feeds.management.progress import countdown


class Command(base.Command):
    help = "Turns the pages in WARC files into entries of a user. It makes no request."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", type=Path)
        parser.add_argument("--user", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        user = base.user_named(options["user"])
        with countdown("Pages") as progress:
            counts = import_warc(user, options["files"], self._warn, progress)
        self.stdout.write(
            f"Pages added: {counts.added}. Already here: {counts.known}. With no article: {counts.empty}. "
            f"Damaged records: {counts.damaged}."
        )
        if counts.unread:
            raise CommandError(f"{counts.unread} of {len(options['files'])} files could not be read.")

    def _warn(self, warning: str) -> None:
        self.stderr.write(f"Warning: {base.printable(warning)}", self.style.WARNING)
