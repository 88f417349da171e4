"""Where tests keep what is slow to install or build. SLASHFEED_TEST_CACHE moves it."""

import fcntl
import os
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("SLASHFEED_TEST_CACHE") or Path(__file__).parents[2] / ".cache")


@contextmanager
def cache_folder(name):
    """Locked, so that tests running side by side install once."""
    (CACHE / name).mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield CACHE / name
