"""The renderers that drive a browser through Playwright: a local Chromium, or one already running, over CDP."""

import asyncio
import os
import threading
from abc import ABC, abstractmethod
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from scrapers.browser.chromium import browser_environment
from scrapers.browser.confinement import BROWSER_FLAGS, Confinement
from scrapers.browser.driver import CLOSE_SECONDS, Driver
from scrapers.browser.load import Machine
from scrapers.browser.page_script import too_slow
from scrapers.browser.renderer import RENDER_SECONDS, Rendered, RenderError, RendererUnavailable, RenderRequest
from scrapers.errors import ScrapeError
from scrapers.net.proxy import FilteringProxy

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

# Starting again costs about two renders' CPU; staying costs some hundreds of MB.
IDLE_SECONDS = 20
CONNECT_SECONDS = 15
_LOCAL_FLAGS = (
    *BROWSER_FLAGS,
    # Pages go through the proxy, which looks up their names. The browser itself has nowhere to go.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
)


class _Driven(ABC):
    def __init__(
        self,
        confinement: Confinement,
        machine: Machine,
        seconds: float = RENDER_SECONDS,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self._confinement = confinement
        self._machine = machine
        self._seconds = seconds
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        # By process id: a thread does not survive a fork.
        self._drivers: dict[int, Driver] = {}

    def render(self, request: RenderRequest) -> Rendered:
        return self._confinement.render(request, lambda proxy: self._submit(request, proxy))

    def close(self) -> None:
        with self._lock:
            driver = self._drivers.pop(os.getpid(), None)
        if driver:
            driver.close()

    @abstractmethod
    async def _browser(self, driver: Driver, closing: AsyncExitStack) -> Browser:
        """Raises RendererUnavailable."""

    def _submit(self, request: RenderRequest, proxy: FilteringProxy | None) -> Rendered:
        with self._machine.room_to_render():
            with self._lock:
                driver = self._drivers.get(os.getpid())
                while not driver or not (result := driver.submit(lambda driver: self._visit(driver, request, proxy))):
                    driver = self._drivers[os.getpid()] = Driver(self._idle_seconds)
            try:
                return result.result(self._seconds + 2 * CLOSE_SECONDS)
            except TimeoutError:
                driver.retire()
                result.cancel()
                raise too_slow(self._seconds) from None

    async def _visit(self, driver: Driver, request: RenderRequest, proxy: FilteringProxy | None) -> Rendered:
        from scrapers.browser import visit

        closing = AsyncExitStack()
        try:
            async with asyncio.timeout(self._seconds):
                browser = await self._browser(driver, closing)
                context = await visit.new_context(browser, request, proxy)
                closing.push_async_callback(context.close)
                return await visit.read(context, request, self._seconds)
        except ScrapeError:
            raise
        except TimeoutError:
            raise too_slow(self._seconds) from None
        except Exception as error:
            # Playwright raises bare Exceptions when its own process has died.
            driver.retire()
            raise RenderError(f"The browser crashed or closed on this page ({_first_line(error)}).") from None
        finally:
            try:
                await asyncio.wait_for(closing.aclose(), CLOSE_SECONDS)
            except Exception:
                driver.retire()


class LocalChromium(_Driven):
    name = "local"

    def __init__(self, executable: Path, confinement: Confinement, machine: Machine, **limits: float) -> None:
        super().__init__(confinement, machine, **limits)
        self._executable = executable

    async def _browser(self, driver: Driver, closing: AsyncExitStack) -> Browser:
        return await driver.shared_browser(self._launch)

    async def _launch(self, playwright: Playwright) -> Browser:
        from playwright.async_api import Error

        try:
            return await playwright.chromium.launch(
                executable_path=self._executable,
                args=_LOCAL_FLAGS,
                env={**browser_environment()},
                # As root it cannot be on.
                chromium_sandbox=os.geteuid() != 0,
            )
        except Error as error:
            if "sandboxing failed" in str(error) or "No usable sandbox" in str(error):
                raise RendererUnavailable(
                    "Chromium's sandbox does not work here. Allow unprivileged user namespaces, install your "
                    "system's chromium-sandbox package, or set SLASHFEED_BROWSERLESS_URL."
                ) from None
            raise RendererUnavailable(
                f"{self._executable} does not start ({_first_line(error)}). Run slashfeed install_browser to check it."
            ) from None


class CdpBrowser(_Driven):
    name = "cdp"

    def __init__(self, url: str, confinement: Confinement, machine: Machine, **limits: float) -> None:
        super().__init__(confinement, machine, **limits)
        self._url = url

    async def _browser(self, driver: Driver, closing: AsyncExitStack) -> Browser:
        # Renders that overlap share a connection, since each connection attaches to every page. It is not kept
        # between them, because a browser service cuts it at its session limit.
        browser = await driver.shared_browser(self._connect)
        closing.push_async_callback(driver.leave_browser)
        return browser

    async def _connect(self, playwright: Playwright) -> Browser:
        from playwright.async_api import Error

        try:
            return await playwright.chromium.connect_over_cdp(self._url, timeout=CONNECT_SECONDS * 1000)
        except Error:
            # Its text quotes the URL, which may hold a token.
            raise RendererUnavailable("No browser answers at SLASHFEED_CDP_URL. Check that it is running.") from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rpartition(": ")[2][:200]
