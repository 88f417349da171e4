"""Finding a Chromium on this machine, or installing one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from scrapers.errors import ScrapeError

# The headless shell renders a page for a third of the CPU, so it comes first.
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_FULL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# All else in our environment may be a secret.
_HARMLESS_VARIABLES = ("PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_PATH")
# About 100 MB, on a slow line. Playwright tries five times when a server is silent.
_DOWNLOAD_SECONDS = 600
_SILENCE_MILLISECONDS = 4000
_START_SECONDS = 30
_OTHER_WAYS = (
    "Install your system's package (on Debian: apt-get install chromium-headless-shell), or set "
    "SLASHFEED_BROWSERLESS_URL. Until then, only pages that need JavaScript are left out."
)


def find_chromium() -> Path | None:
    candidates = (*_SHELLS, *map(str, _downloaded_shells()), *_FULL_BROWSERS)
    return next((Path(found) for name in candidates if (found := shutil.which(name))), None)


def browser_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _HARMLESS_VARIABLES if name in os.environ}


def install_chromium() -> Path:
    """Playwright's headless shell, into the user's cache folder."""
    command = [sys.executable, "-m", "playwright", "install", "chromium-headless-shell"]
    environment = {"PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT": str(_SILENCE_MILLISECONDS), **os.environ}
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=_DOWNLOAD_SECONDS)
    except subprocess.TimeoutExpired:
        raise ScrapeError(f"Downloading Chromium took too long. {_OTHER_WAYS}") from None
    if found := find_chromium():
        return found
    errors = (line.removeprefix("Error: ") for line in (done.stderr + done.stdout).splitlines() if "Error" in line)
    raise ScrapeError(f"Chromium could not be downloaded ({next(errors, 'no reason given')[:160]}). {_OTHER_WAYS}")


def version_of(chromium: Path) -> str:
    """Which also shows that the libraries it needs are there."""
    try:
        done = subprocess.run(
            [chromium, "--version"], env=browser_environment(), capture_output=True, text=True, timeout=_START_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ScrapeError(f"{chromium} does not start ({error}). {_OTHER_WAYS}") from None
    if done.returncode:
        raise ScrapeError(f"{chromium} does not start ({' '.join(done.stderr.split())[-160:]}). {_OTHER_WAYS}")
    return done.stdout.strip()


def _downloaded_shells() -> list[Path]:
    """Newest first. Asking Playwright where they are would start a Node process."""
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or platformdirs.user_cache_dir("ms-playwright"))
    complete = sorted(folder.glob("chromium_headless_shell-*/INSTALLATION_COMPLETE"), reverse=True)
    return [shell for marker in complete for shell in marker.parent.glob("*/*headless?shell")]
