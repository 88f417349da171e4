"""A browser for a test to drive."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import LOOPBACK_ONLY, chromium_path

# It costs nothing when a test passes, and other tests keep the machine busy.
PATIENCE_MS = 60_000


@contextmanager
def driven_browser(*flags):
    """Playwright keeps an event loop in this thread, which makes the ORM refuse to run. Both end with the block."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[*flags, LOOPBACK_ONLY])
