"""Working through leased rows: the network in threads, the database in this one."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from django.db import OperationalError, close_old_connections
from django.db.models import QuerySet

from feeds.jobs.rounds import in_rounds
from feeds.models import Work
from feeds.models.precedence import after_users
from feeds.search import index
from feeds.sources import tally
from feeds.sources.leases import Run
from feeds.sources.tally import Outcome
from feeds.sources.visitor import SiteBusy, Visitor
from scrapers.errors import Deferred, ScrapeError
from scrapers.markup.text import shorten, without_controls

logger = logging.getLogger(__name__)


DATABASE_RETRY_SECONDS = 10
# Others who write, such as a user marking an entry, wait about twice this long at most. Longer ones index more cheaply.
TRANSACTION_SECONDS, SHORT_TRANSACTION_SECONDS = 0.1, 0.004
# Room for a cause and its remedy.
_LOGGED_LENGTH = 300


def run_batch[Row: Work](
    run: Run,
    rows: QuerySet[Row],
    fetch: Callable[[Row, Visitor], Any],
    save: Callable[[Row, Any], Outcome | None],
    fail: Callable[[Row, ScrapeError], None],
    *,
    paced: bool = True,
    digest: Callable[[Row, Any], Any] | None = None,
) -> None:
    """`rows` have the run's lease. Each is saved once fetched, and one that fails costs the others nothing.

    With `digest`, what was fetched passes through it in this thread, and rows that are ready at once share a
    transaction. `save` must then do nothing but use the database.
    """
    batch = _Batch(run, save, fail)
    with Visitor(paced=paced, patient=run.foreground) as visitor:
        timed = partial(batch.timed, fetch, visitor)
        with closing(in_rounds(rows, timed, lambda: rows.filter(pk__in=run.take_more()))) as rounds:
            for fetched in rounds:
                ready: deque[tuple[Row, Any]] = deque()
                for row, future in fetched:
                    with batch.failing(row):
                        ready.append((row, digest(row, future.result()) if digest else future.result()))
                while ready:
                    if digest:
                        batch.save_together(ready)
                    else:
                        batch.save_alone(*ready.popleft())
    tally.add(run.lane, batch.timings)


class _Batch[Row: Work]:
    def __init__(
        self, run: Run, save: Callable[[Row, Any], Outcome | None], fail: Callable[[Row, ScrapeError], None]
    ) -> None:
        self._run, self._save, self._fail = run, save, fail
        self._seconds: dict[int, float] = {}
        self.timings: list[tuple[tally.Result, float]] = []

    def timed(self, fetch: Callable[[Row, Visitor], Any], visitor: Visitor, row: Row) -> Any:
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
            with after_users() as someone_reads, index.gathering():
                end = time.monotonic() + (SHORT_TRANSACTION_SECONDS if someone_reads else TRANSACTION_SECONDS)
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
