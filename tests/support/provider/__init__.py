"""A real OpenID Connect provider on loopback: the oidc-provider package, which needs Node."""

import filecmp
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.cache import cache_folder
from tests.support.chromium import process_tree
from tests.support.parts import missing

_SOURCE = Path(__file__).parent


@contextmanager
def running_provider(callback):
    """Gives the settings of its one client."""
    with process_tree(["node", _installed(), callback], stdout=subprocess.PIPE, text=True) as process, process.stdout:
        issuer = next(line.strip() for line in process.stdout if line.startswith("http://"))
        yield {"OIDC_ISSUER": issuer, "OIDC_CLIENT_ID": "slashfeed", "OIDC_CLIENT_SECRET": "the-client-secret"}


def _installed():
    with cache_folder("provider") as folder:
        lock, done = _SOURCE / "package-lock.json", folder / "installed.json"
        for name in ("package.json", lock.name, "server.js"):
            shutil.copy(_SOURCE / name, folder)
        if not (done.exists() and filecmp.cmp(lock, done, shallow=False)):
            npm = shutil.which("npm") or missing("npm")
            if subprocess.run([npm, "ci", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=folder).returncode:
                missing("the npm package oidc-provider")
            shutil.copy(lock, done)
        return folder / "server.js"
