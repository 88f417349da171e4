import sys
from io import TextIOWrapper
from typing import Any

from django.core.management import CommandParser

from feeds.management import base
from feeds.sources.opml import export_opml


class Command(base.Command):
    help = "Writes a user's subscriptions to standard output as OPML, with their rules but no password or cookie."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        # The file declares UTF-8, whatever the locale.
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write(export_opml(base.user_named(options["user"])))
