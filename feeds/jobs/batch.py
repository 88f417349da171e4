"""Working through leased rows: the network in threads, the database in this one."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from django.db import OperationalError, close_old_connections

from feeds.models import Work
from feeds.search import index
from feeds.sources import tally
from feeds.sources.leases import Run
from feeds.sources.tally import Outcome
from feeds.sources.visitor import SiteBusy, Visitor
from scrapers.errors import Deferred, ScrapeError
from scrapers.markup.text import shorten, without_controls

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Work)

# Even a full batch of servers that hang is then over in two rounds, well within a task's time.
THREADS = 25
SLOW_SECONDS = 0.02
ROUND_SECONDS = 0.25
DATABASE_RETRY_SECONDS = 10
# Others who write, such as a user marking an entry, wait about twice this long at most.
TRANSACTION_SECONDS = 0.1
# Room for a cause and its remedy.
_LOGGED_LENGTH = 300


def run_batch(
    run: Run,
    rows: Sequence[Row],
    fetch: Callable[[Row, Visitor], Any],
    save: Callable[[Row, Any], Outcome | None],
    fail: Callable[[Row, ScrapeError], None],
    *,
    paced: bool = True,
    digest: Callable[[Row, Any], Any] | None = None,
) -> None:
    """Each row is saved as soon as it has been fetched, and one that fails costs the others nothing.

    With `digest`, what was fetched passes through it in this thread, and rows that are ready at once share a
    transaction. `save` must then do nothing but use the database.
    """
    pool, batch = ThreadPoolExecutor(THREADS), _Batch(run, save, fail)
    with Visitor(paced=paced, patient=run.foreground) as visitor:
        try:
            for fetched in _in_rounds(rows, lambda row: pool.submit(batch.timed, fetch, row, visitor)):
                ready: deque[tuple[Row, Any]] = deque()
                for row, future in fetched:
                    with batch.failing(row):
                        ready.append((row, digest(row, future.result()) if digest else future.result()))
                while ready:
                    if digest:
                        batch.save_together(ready)
                    else:
                        batch.save_alone(*ready.popleft())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    tally.add(run.lane, batch.timings)


def _in_rounds(rows: Sequence[Row], start: Callable[[Row], Future[Any]]) -> Iterator[list[tuple[Row, Future[Any]]]]:
    """The rows that have been fetched, a few times a second.

    Threads that are all busy only fight over the interpreter, so more are used only while servers keep them waiting.
    """
    waiting, width = deque(rows), 1
    pending: dict[Future[Any], Row] = {}
    while waiting or pending:
        fetched, end = [], time.monotonic() + ROUND_SECONDS
        while (waiting or pending) and time.monotonic() < end:
            while waiting and len(pending) < width:
                pending[start(waiting[0])] = waiting[0]
                waiting.popleft()
            may_widen = waiting and width < THREADS
            done = wait(pending, SLOW_SECONDS if may_widen else ROUND_SECONDS, FIRST_COMPLETED).done
            fetched += [(pending.pop(future), future) for future in done]
            width = width if done else min(2 * width, THREADS)
        yield fetched


class _Batch(Generic[Row]):
    def __init__(
        self, run: Run, save: Callable[[Row, Any], Outcome | None], fail: Callable[[Row, ScrapeError], None]
    ) -> None:
        self._run, self._save, self._fail = run, save, fail
        self._seconds: dict[int, float] = {}
        self.timings: list[tuple[tally.Result, float]] = []

    def timed(self, fetch: Callable[[Row, Visitor], Any], row: Row, visitor: Visitor) -> Any:
        start = visitor.clock()
        try:
            return fetch(row, visitor)
        finally:
            self._seconds[row.pk] = max(0, visitor.clock() - start)

    def save_alone(self, row: Row, result: Any) -> None:
        with self.failing(row):
            self._report(row, self._save(row, result))

    def save_together(self, ready: deque[tuple[Row, Any]]) -> None:
        """As many as fit in one short transaction. If it fails, each is tried alone, to find the one at fault."""
        taken, outcomes = [ready.popleft()], []
        try:
            with index.gathering():
                end = time.monotonic() + TRANSACTION_SECONDS
                outcomes.append(self._save(*taken[0]))
                while ready and time.monotonic() < end:
                    taken.append(ready.popleft())
                    outcomes.append(self._save(*taken[-1]))
        except Exception:
            for row, result in taken:
                self.save_alone(row, result)
        else:
            for (row, _), outcome in zip(taken, outcomes, strict=True):
                self._report(row, outcome)

    @contextmanager
    def failing(self, row: Row) -> Iterator[None]:
        try:
            yield
        except SiteBusy as busy:
            # Only a wait for the site's turn, of which there are many for each fetch.
            self._fail(row, busy)
        except Exception as error:
            problem = _explained(error, row)
            self._fail(row, problem)
            self._report(row, Outcome.of_error(problem))

    def _report(self, row: Row, outcome: Outcome | None) -> None:
        outcome = outcome or Outcome()
        self.timings.append((outcome.result, self._seconds[row.pk]))
        _log(self._run, row, outcome, self._seconds[row.pk])


def _explained(error: Exception, row: Work) -> ScrapeError:
    if isinstance(error, ScrapeError):
        return error
    if isinstance(error, OperationalError):
        # A full disk or a lost connection is no fault of this row's.
        close_old_connections()
        return Deferred(f"The database could not be written: {error}", DATABASE_RETRY_SECONDS)
    logger.exception("%s %s could not be processed", row._meta.model_name, row.pk)
    return ScrapeError(f"SlashFeed met an unexpected {type(error).__name__}. Its log has details.")


def _log(run: Run, row: Work, outcome: Outcome, seconds: float) -> None:
    # A request for full text has its entry's key.
    name = row._meta.pk.name if row._meta.pk.is_relation else row._meta.model_name
    message = outcome.message and " " + shorten(" ".join(without_controls(outcome.message).split()), _LOGGED_LENGTH)
    # The site only: the rest of an address may be a secret.
    line = "lane=%s %s=%s site=%s result=%s new=%d seconds=%.3f%s"
    logger.info(line, run.lane, name, row.pk, row.site, outcome.result, outcome.new_entries, seconds, message)
