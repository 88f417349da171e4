"""Asking sites politely: at their pace, after their Retry-After, and within their robots.txt."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from typing import Self

from django.db import connections
from django.utils import timezone

from feeds import outbound
from feeds.models import RobotsFile
from feeds.models.fetching import FetchSettings
from feeds.sources import pacing, tally
from feeds.sources.pacing import Pace
from scrapers.browser.actions import parse_actions
from scrapers.browser.renderer import DataRequest, Rendered, RenderRequest
from scrapers.errors import Deferred
from scrapers.listing.rules import Rules
from scrapers.net.client import Request
from scrapers.net.errors import StatusError
from scrapers.net.response import Response
from scrapers.net.robots import check_robots, read_robots
from scrapers.net.sites import origin_of, site_of
from scrapers.page import Page

# RFC 9309 allows a day.
ROBOTS_LIFETIME = timedelta(days=1)
# A worker waits this long for a site's turn. Beyond it, putting the work off is cheaper.
PATIENCE_SECONDS = 10
# Other processes' holds are noticed within this time, at the cost of one query rather than one a request.
_HOLDS_SECONDS = 0.5
ACCEPT_PAGE = "text/html, application/xhtml+xml, */*;q=0.8"


class SiteBusy(Deferred):
    """It is not this site's turn yet."""


class Visitor:
    """Used by many threads at once, it still needs only one more database connection.

    `paced=False` is for requests that a user waits for; renders keep their pace even then. `patient=True` waits for
    any turn rather than raising SiteBusy. `remember=False` writes nothing to the database, and so takes no turns;
    `recall=False` reads nothing from it either.
    """

    def __init__(
        self, *, paced: bool = True, patient: bool = False, remember: bool = True, recall: bool = True
    ) -> None:
        self._paced, self._patient, self._remember, self._recall = paced, patient, remember and recall, recall
        self._home_thread = threading.current_thread()
        # Made here, because threads that all asked first would each make one.
        self._client = outbound.client()
        self._clerk = ThreadPoolExecutor(1)
        self._holds: dict[str, datetime] = {}
        self._holds_expire = 0.0
        self._robots: dict[str, str] = {}
        self._robots_locks: dict[str, threading.Lock] = {}
        # The seconds that each thread has spent waiting for turns.
        self._waited: dict[int, float] = {}

    def __enter__(self) -> Self:
        if self._remember:
            # Here, a batch that is soon over needs no second connection.
            self._read_holds()
        return self

    def __exit__(self, *error: object) -> None:
        self._clerk.submit(connections.close_all)
        self._clerk.shutdown()

    def clock(self) -> float:
        """Seconds on a clock that stands still while this thread waits for a site's turn."""
        return time.monotonic() - self._waited.get(threading.get_ident(), 0)

    def fetch(self, request: Request, check: Callable[[str], None] | None = None) -> Response:
        """For what is published to be fetched: feeds, icons, robots.txt."""

        def before_hop(url: str) -> None:
            if check:
                check(url)
            self._wait_for_turn(site_of(url), Pace.REQUEST)

        try:
            return self._client.fetch(request, before_hop)
        except StatusError as error:
            self._heed(error)
            raise

    def scrape(self, request: Request, settings: FetchSettings) -> Response:
        return self.fetch(request, lambda url: self.check_robots(url, settings))

    def page(self, url: str, settings: FetchSettings) -> Page:
        return self.scrape(Request(url, settings.profile, {"Accept": ACCEPT_PAGE}), settings).page

    def data(self, request: DataRequest, settings: FetchSettings) -> Page:
        """Ask as the page's own script did."""
        headers = {"Accept": "application/json, */*;q=0.8"}
        if request.body is not None:
            headers["Content-Type"] = "application/json"
        body = None if request.body is None else request.body.encode()
        return self.scrape(Request(request.url, settings.profile, headers, body), settings).page

    def render(self, url: str, settings: FetchSettings, rules: Rules = (), *, act: bool = True) -> Rendered:
        """Waits for the posts of `rules`. Page actions are written for a listing, so articles pass `act=False`."""
        renderer = outbound.renderer()
        self.check_robots(url, settings)
        self._wait_for_turn(site_of(url), Pace.RENDER)
        selectors = tuple(rule.post_selector for rule in rules)
        actions = parse_actions(settings.actions) if act else ()
        start, result = time.monotonic(), tally.Result.DONE
        try:
            return renderer.render(RenderRequest(url, settings.profile, selectors, actions))
        except Exception as error:
            result = tally.Outcome.of_error(error).result
            if isinstance(error, StatusError):
                self._heed(error)
            elif isinstance(error, Deferred) and self._remember and Pace.RENDER.interval:
                # The site was not visited, so its turn is still to be had.
                self.in_database(partial(pacing.return_turn, site_of(url), Pace.RENDER))
            raise
        finally:
            if self._remember:
                self.in_database(partial(tally.add, tally.RENDER, [(result, time.monotonic() - start)]))

    def check_robots(self, url: str, settings: FetchSettings) -> None:
        if settings.ignore_robots:
            return
        origin = origin_of(url)
        with self._robots_locks.setdefault(origin, threading.Lock()):
            if origin not in self._robots:
                self._robots[origin] = self._robots_file(origin)
        check_robots(self._robots[origin], url)

    def _heed(self, error: StatusError) -> None:
        if error.retry_after and self._remember:
            site = site_of(error.page.url)
            self._holds[site] = self.in_database(partial(pacing.hold, site, error.retry_after))

    def _robots_file(self, origin: str) -> str:
        now = timezone.now()
        fresh = RobotsFile.objects.filter(origin=origin, fetched_at__range=(now - ROBOTS_LIFETIME, now))
        if self._recall and (stored := self.in_database(fresh.first)):
            return stored.text
        text = read_robots(origin, lambda url: self.fetch(Request(url)).page)
        if self._remember:
            self.in_database(RobotsFile(origin, text, now).save)
        return text

    def _wait_for_turn(self, site: str, pace: Pace) -> None:
        if not self._recall:
            return
        # A render's turn may be half a minute off, and waiting for it would idle one of very few workers.
        give_up = time.monotonic() + (PATIENCE_SECONDS if pace is Pace.REQUEST else 0)
        while True:
            self._check_hold(site)
            exempt = not (pace.interval and self._remember) or (pace is Pace.REQUEST and not self._paced)
            if exempt or not (wait := self.in_database(lambda: pacing.take_turn(site, pace))):
                return
            if not self._patient and time.monotonic() + wait > give_up:
                raise SiteBusy(f"Waiting for a turn at {site}.", wait)
            time.sleep(wait)
            thread = threading.get_ident()
            self._waited[thread] = self._waited.get(thread, 0) + wait

    def _check_hold(self, site: str) -> None:
        if time.monotonic() > self._holds_expire:
            self.in_database(self._read_holds)
        if (until := self._holds.get(site)) and (seconds := (until - timezone.now()).total_seconds()) > 0:
            raise Deferred(f"{site} asked SlashFeed to wait until {until:%Y-%m-%d %H:%M} UTC.", seconds)

    def _read_holds(self) -> None:
        self._holds = dict(pacing.held_sites().values_list("name", "held_until"))
        self._holds_expire = time.monotonic() + _HOLDS_SECONDS

    def in_database[T](self, query: Callable[[], T]) -> T:
        """Run a query from any of the threads that use this visitor."""
        return query() if threading.current_thread() is self._home_thread else self._clerk.submit(query).result()
