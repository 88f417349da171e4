"""Working through leased rows: the network in threads, the database in this one."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from django.db import OperationalError, close_old_connections

from feeds.models import Work
from feeds.sources import tally
from feeds.sources.leases import Run
from feeds.sources.tally import Outcome
from feeds.sources.visitor import SiteBusy, Visitor
from scrapers.errors import Deferred, ScrapeError
from scrapers.markup.text import shorten, without_controls

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Work)
Result = TypeVar("Result")

# Even a full batch of servers that hang is then over in two rounds, well within a task's time.
THREADS = 25
DATABASE_RETRY_SECONDS = 10
# Room for a cause and its remedy.
_LOGGED_LENGTH = 300


def run_batch(
    run: Run,
    rows: Sequence[Row],
    fetch: Callable[[Row, Visitor], Result],
    save: Callable[[Row, Result], Outcome | None],
    fail: Callable[[Row, ScrapeError], None],
    *,
    paced: bool = True,
) -> None:
    """Each row is saved as soon as it has been fetched, and one that fails costs the others nothing."""
    pool = ThreadPoolExecutor(THREADS)
    seconds: dict[int, float] = {}
    timings = []

    def timed_fetch(row: Row, visitor: Visitor) -> Result:
        start = visitor.clock()
        try:
            return fetch(row, visitor)
        finally:
            seconds[row.pk] = max(0, visitor.clock() - start)

    with Visitor(paced=paced, patient=run.foreground) as visitor:
        try:
            pending = {pool.submit(timed_fetch, row, visitor): row for row in rows}
            for future in as_completed(pending):
                row = pending.pop(future)
                try:
                    outcome = save(row, future.result()) or Outcome()
                except SiteBusy as error:
                    # Only a wait for the site's turn, of which there are many for each fetch.
                    fail(row, error)
                    continue
                except ScrapeError as error:
                    fail(row, error)
                    outcome = Outcome.of_error(error)
                except OperationalError as error:
                    # A full disk or a lost connection is no fault of this row's.
                    close_old_connections()
                    fail(row, delay := Deferred(f"The database could not be written: {error}", DATABASE_RETRY_SECONDS))
                    outcome = Outcome.of_error(delay)
                except Exception as error:
                    logger.exception("%s %s could not be processed", row._meta.model_name, row.pk)
                    fault = ScrapeError(f"SlashFeed met an unexpected {type(error).__name__}. Its log has details.")
                    fail(row, fault)
                    outcome = Outcome.of_error(fault)
                timings.append((outcome.result, seconds[row.pk]))
                _log(run, row, outcome, seconds[row.pk])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    tally.add(run.lane, timings)


def _log(run: Run, row: Work, outcome: Outcome, seconds: float) -> None:
    # A request for full text has its entry's key.
    name = row._meta.pk.name if row._meta.pk.is_relation else row._meta.model_name
    message = outcome.message and " " + shorten(" ".join(without_controls(outcome.message).split()), _LOGGED_LENGTH)
    # The site only: the rest of an address may be a secret.
    line = "lane=%s %s=%s site=%s result=%s new=%d seconds=%.3f%s"
    logger.info(line, run.lane, name, row.pk, row.site, outcome.result, outcome.new_entries, seconds, message)
