"""Downloads that a browser waits for. They run on threads of their own, so that slow hosts cannot fill the server's."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

from feeds import outbound
from scrapers.errors import ScrapeError
from scrapers.net.client import MEGABYTE, Request
from scrapers.net.profile import Profile
from scrapers.net.sites import site_of
from scrapers.page import Page

# Room for a large animated picture.
MAX_BYTES = 12 * MEGABYTE
MAX_SECONDS = 15
# These bound the memory, and leave room for other sites when one hangs.
MAX_DOWNLOADS = 32
MAX_DOWNLOADS_OF_A_SITE = 16
# As many as one browser asks for at once, and fewer than the web server has threads.
MAX_WAITING = 6
# A browser has few connections to us, and the next article needs one of them.
WAIT_SECONDS = 1.0
# How long a finished download is kept for its browser to come back.
KEEP_SECONDS = 15


class Unfinished(Exception):
    """The download goes on. Ask again at once."""


class Crowded(Exception):
    """Too much is under way. Ask again in a while."""


@dataclass(frozen=True)
class Wanted:
    url: str
    profile: Profile
    accept: str


@dataclass
class _Download:
    site: str
    page: Future[Page] = field(default_factory=Future)
    collected: threading.Event = field(default_factory=threading.Event)


_downloads: dict[Wanted, _Download] = {}
_lock = threading.Lock()
_waiting = threading.BoundedSemaphore(MAX_WAITING)


def download(wanted: Wanted) -> Page:
    """Raises Unfinished, Crowded or the ScrapeError of the request. Sites' pacing does not apply."""
    running = _start(wanted)
    may_wait = _waiting.acquire(blocking=False)
    try:
        running.page.exception(WAIT_SECONDS if may_wait else 0)
    except TimeoutError:
        raise (Unfinished if may_wait else Crowded) from None
    finally:
        if may_wait:
            _waiting.release()
    _forget(wanted, running)
    return running.page.result()


def _start(wanted: Wanted) -> _Download:
    site = site_of(wanted.url)
    with _lock:
        if wanted not in _downloads:
            of_site = sum(other.site == site for other in _downloads.values())
            if len(_downloads) >= MAX_DOWNLOADS or of_site >= MAX_DOWNLOADS_OF_A_SITE:
                raise Crowded
            _downloads[wanted] = _Download(site)
            threading.Thread(target=_run, args=(wanted, _downloads[wanted]), daemon=True).start()
        return _downloads[wanted]


def _run(wanted: Wanted, running: _Download) -> None:
    request = Request(wanted.url, wanted.profile, {"Accept": wanted.accept}, max_bytes=MAX_BYTES, seconds=MAX_SECONDS)
    try:
        try:
            running.page.set_result(outbound.client().fetch(request).page)
        except ScrapeError as error:
            running.page.set_exception(error)
        running.collected.wait(KEEP_SECONDS)
    finally:
        _forget(wanted, running)


def _forget(wanted: Wanted, running: _Download) -> None:
    with _lock:
        if _downloads.get(wanted) is running:
            del _downloads[wanted]
    running.collected.set()
