"""Whether a server is using this data folder."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError


@contextmanager
def using_data_folder(*, alone: bool = False) -> Iterator[None]:
    """Servers share it. A restore needs it alone."""
    with (settings.DATA_DIR / "in-use.lock").open("w") as lock:
        try:
            fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                "SlashFeed is running on this data folder. Stop it first." if alone else "Wait for the restore to end."
            ) from None
        yield
