"""What all of SlashFeed's commands share."""

import logging
import re
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from django.core.management import BaseCommand, CommandError, CommandParser

from feeds import outbound
from feeds.models import User
from scrapers.errors import ScrapeError
from scrapers.net.client import MAX_BYTES, MEGABYTE


class Command(BaseCommand):
    """An error is one line on standard error, and a non-zero exit status."""

    # They import every page and form, which would double the time that a short command takes.
    requires_system_checks = []
    # A server logs each fetch. A command that reports for itself does so only with `--verbosity 2`.
    is_server = False

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)

        def error(message: str) -> NoReturn:
            parser.exit(2, f"Error: {message}. See `slashfeed {subcommand} --help`.\n")

        if parser.called_from_command_line:
            parser.error = error  # type: ignore[method-assign]
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        # Whatever the locale: titles are in any script, and an exported file says that it is UTF-8.
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        try:
            super().run_from_argv(argv)
        finally:
            outbound.close()

    def execute(self, *args: Any, **options: Any) -> str | None:
        logging.getLogger("feeds").setLevel(
            logging.INFO if self.is_server or options["verbosity"] > 1 else logging.WARNING
        )
        try:
            return super().execute(*args, **options)
        except (CommandError, ScrapeError) as error:
            if not self._called_from_command_line or options["traceback"]:  # type: ignore[attr-defined]
                raise
            sys.exit(f"Error: {error}")


def user_named(name: str) -> User:
    if name.isprintable() and (user := User.objects.filter(username=name).first()):
        return user
    alike = get_close_matches(name, list(User.objects.values_list("username", flat=True)), 1)
    remedy = f"Did you mean {alike[0]!r}?" if alike else "Create one with `slashfeed createsuperuser`."
    raise CommandError(f"There is no user named {name!r}. {remedy}")


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def read_file(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if not content:
        raise CommandError(f"{path} is empty. Save or export it again.")
    if len(content) > limit:
        raise CommandError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
    return content


def printable(text: object) -> str:
    """Text from a site, with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))
