from typing import Any

from django.core.management import CommandParser

from feeds.api.tokens import create_token
from feeds.management import base


class Command(base.Command):
    help = "Makes an API token for a user, and prints it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="NAME")
        parser.add_argument("--label", default="Command line", help="what the Apps page calls it")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(create_token(base.user_named(options["user"]), options["label"]))
