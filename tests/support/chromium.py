"""A real Chromium for tests."""

import subprocess
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from scrapers.browser.chromium import find_chromium
from scrapers.browser.load import Machine
from tests.support.parts import missing, wait_for

# Browsers started for tests reach 127.0.0.1 to 127.0.0.9 alone. A proxy here is as far as ours from a hosted one.
OUT_OF_REACH = "127.0.0.77"
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.?"


@dataclass
class Running:
    url: str
    pid: int
    token: str = ""


class IdleMachine(Machine):
    """Other tests keep the real one busy, and a render would then wait for its turn behind theirs."""

    def is_busy(self):
        return False


def chromium_path():
    return find_chromium() or missing("Chromium (run: slashfeed install_browser)")


@contextmanager
def process_tree(command, **options):
    """A process that ends, with all its descendants, when the block does."""
    process = psutil.Popen(command, stdin=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


@contextmanager
def running_chromium():
    """A browser that listens for CDP, with none of the product's flags."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={profile}", LOOPBACK_ONLY]
        with process_tree([chromium_path(), *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            written = Path(profile) / "DevToolsActivePort"
            port = wait_for(lambda: written.exists() and written.read_text().split())[0]
            yield Running(f"http://127.0.0.1:{port}", process.pid)
