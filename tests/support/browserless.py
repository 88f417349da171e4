"""The real Browserless, without Docker. Import the fixture `browserless` to use it."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.support.cache import cache_folder
from tests.support.chromium import LOOPBACK_ONLY, Running, chromium_path, process_tree
from tests.support.parts import free_port, missing, wait_for

SCRIPT = Path(__file__).with_name("start-browserless.sh")
TOKEN = "test-token"
_shared = []


@contextmanager
def running_browserless(chromium=None, port=None, **options):
    """Installs it on first use, which takes about 90 seconds."""
    with cache_folder("browserless") as installed:
        done = subprocess.run(["sh", SCRIPT, installed], capture_output=True, text=True)
    if done.returncode:
        missing(f"Browserless, which could not be installed: {done.stderr.strip()[-300:]}")
    port = port or free_port()
    settings = {"CHROMIUM": str(chromium or chromium_path()), "EXTRA_FLAG": LOOPBACK_ONLY, "TOKEN": TOKEN}
    # Tests render side by side, on a machine that other tests keep busy.
    settings |= {"CONCURRENT": "8", "MAX_CPU_PERCENT": "1000"}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        (Path(folder) / "log").open("w") as log,
        process_tree(
            ["sh", SCRIPT, installed, folder, str(port)], env=os.environ | settings, stdout=log, stderr=log, **options
        ) as process,
    ):
        running = Running(f"http://127.0.0.1:{port}", process.pid, TOKEN)
        wait_for(lambda: process.poll() is not None or _is_ready(running), 120)
        assert process.poll() is None, Path(log.name).read_text()
        yield running


def _is_ready(running):
    with suppress(httpx.TransportError):
        return httpx.get(f"{running.url}/active", params={"token": running.token}, trust_env=False).status_code == 204
    return False


@pytest.fixture(scope="session")
def browserless():
    """Has `url` and `token`."""
    # Each module that imports this fixture gets a fixture of its own, and they share one server.
    with ExitStack() as stack:
        if not _shared:
            _shared.append(stack.enter_context(running_browserless()))
            stack.callback(_shared.clear)
        yield _shared[0]
