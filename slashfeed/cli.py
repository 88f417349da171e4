"""The `slashfeed` command, which is Django's `manage.py` with one-line errors."""

import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError

from slashfeed.overview import overview

_NO_TABLES = ("no such table", "no such column", "does not exist")


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(version("slashfeed"))
        return
    # The database, backups and archives are private, whichever folder they are put in.
    os.umask(0o077)
    # httpx imports its own command line, and with it click and rich, if it can. That is a tenth of our start-up.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slashfeed.settings")
    try:
        # Left to Django, a bad setting would come out as "Unknown command".
        import_module(module)
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(overview())
        else:
            execute_from_command_line(["slashfeed", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        remedy = "Run `slashfeed migrate`." if any(sign in cause for sign in _NO_TABLES) else "Check DATABASE_URL."
        sys.exit(f"Error: the database could not be used ({cause}). {remedy}")
    except KeyboardInterrupt:
        sys.exit(130)
