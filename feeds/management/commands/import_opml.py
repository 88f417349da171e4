from typing import Any

from django.core.management import CommandParser

from feeds.management import base
from feeds.management.progress import countdown
from feeds.sources.import_report import keep_report
from feeds.sources.opml import import_outlines
from scrapers.syndication.opml import read_opml


class Command(base.Command):
    help = "Follows the feeds of an OPML file. They are stored as due; workers or `refresh` fetch them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--user", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        user = base.user_named(options["user"])
        opml = read_opml(base.read_file(options["file"]))
        with countdown("Feeds") as progress:
            taken = import_outlines(user, opml.outlines, progress)
        keep_report(user, taken, opml.problems)
        for warning in [*opml.problems, *(f"{feed.title}: {note}" for feed in taken for note in feed.notes)]:
            self.stderr.write(f"Warning: {base.printable(warning)}", self.style.WARNING)
        added = sum(feed.added for feed in taken)
        self.stdout.write(f"Feeds added: {added}. Already followed: {len(taken) - added}.")
