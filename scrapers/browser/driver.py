"""Playwright in a thread of its own, which ends, with every process it started, when it is left idle.

Django's ORM refuses to run in a thread that has an event loop. If this process is killed, Playwright's Node process
sees its input close and ends the browser; if that is killed too, the browser sees its own pipe close and ends.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING

from scrapers.browser.renderer import Rendered, RenderError, RendererUnavailable

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

CLOSE_SECONDS = 4
Job = Callable[["Driver"], Awaitable[Rendered]]


class Driver:
    playwright: Playwright

    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        self._jobs = 0
        self._retired = False
        self._changed = asyncio.Event()
        self._starting = asyncio.Lock()
        self._browser: Browser | None = None
        self._thread = threading.Thread(target=self._run, name="playwright", daemon=True)

    def submit(self, job: Job) -> Future[Rendered] | None:
        """None once it has retired: make another."""
        with self._lock:
            if self._retired:
                return None
            self._jobs += 1
            if not self._thread.ident:
                self._thread.start()
            return asyncio.run_coroutine_threadsafe(self._do(job), self._loop)

    def retire(self) -> None:
        """Take no more jobs, and end after those in hand."""
        with self._lock:
            if not self._retired:
                self._retired = True
                self._loop.call_soon_threadsafe(self._changed.set)

    def close(self) -> None:
        self.retire()
        self._thread.join(3 * CLOSE_SECONDS)

    async def shared_browser(self, launch: Callable[[Playwright], Awaitable[Browser]]) -> Browser:
        async with self._starting:
            if not self._browser or not self._browser.is_connected():
                self._browser = await launch(self.playwright)
            return self._browser

    async def leave_browser(self) -> None:
        """Closes it unless another job is in hand."""
        async with self._starting:
            if self._browser and self._jobs == 1:
                browser, self._browser = self._browser, None
                await browser.close()

    async def _do(self, job: Job) -> Rendered:
        try:
            await self._start()
            return await job(self)
        except asyncio.CancelledError:
            raise RenderError("The browser was stopped during the render.") from None
        finally:
            with self._lock:
                self._jobs -= 1
            self._changed.set()

    async def _start(self) -> None:
        from playwright.async_api import async_playwright

        async with self._starting:
            if not hasattr(self, "playwright"):
                try:
                    self.playwright = await async_playwright().start()
                except Exception as error:
                    self.retire()
                    raise RendererUnavailable(f"Playwright does not start: {error}") from None

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        while self._jobs or not self._retired:
            try:
                await asyncio.wait_for(self._changed.wait(), self._idle_seconds)
                self._changed.clear()
            except TimeoutError:
                with self._lock:
                    self._retired = self._retired or not self._jobs
        # Stopping also closes the browser, by force if it hangs. Playwright raises bare Exceptions once it has died.
        if hasattr(self, "playwright"):
            with suppress(Exception):
                await self.playwright.stop()
