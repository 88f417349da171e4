import gzip
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from feeds.archive.store import export_warc
from feeds.archive.wishes import pages_of
from feeds.management import base


class Command(base.Command):
    help = "Writes a user's archived pages to one WARC file. It is gzipped, unless its name ends in .warc."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--user", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        user, path = base.user_named(options["user"]), options["file"]
        if path.exists() and not path.is_file():
            raise CommandError(f"{path} is not a file. Give a name such as archive.warc.gz.")
        pieces = export_warc(user, path.name)
        # So that an export which fails leaves neither half a file nor the loss of an earlier one.
        draft = path.with_name(f".{path.name}.part")
        try:
            with draft.open("wb") as file:
                file.writelines(map(gzip.decompress, pieces) if path.suffix == ".warc" else pieces)
            draft.replace(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror or error}. Check the path.") from None
        finally:
            if draft.exists():
                draft.unlink()
        self.stdout.write(f"Pages written to {path}: {pages_of(user).count()}.")
