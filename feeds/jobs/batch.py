"""Working through leased rows: the network in threads, the database in this one."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from feeds.models import Work
from feeds.sources.leases import Run
from feeds.sources.visitor import Visitor
from scrapers.errors import ScrapeError

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Work)
Result = TypeVar("Result")

# Even a full batch of servers that hang is then over in two rounds, well within a task's time.
THREADS = 25


def run_batch(
    run: Run,
    rows: Sequence[Row],
    fetch: Callable[[Row, Visitor], Result],
    save: Callable[[Row, Result], None],
    fail: Callable[[Row, ScrapeError], None],
    *,
    paced: bool = True,
) -> None:
    """Each row is saved as soon as it has been fetched, and one that fails costs the others nothing."""
    pool = ThreadPoolExecutor(THREADS)
    with Visitor(paced=paced, patient=run.foreground) as visitor:
        try:
            pending = {pool.submit(fetch, row, visitor): row for row in rows}
            for future in as_completed(pending):
                row = pending.pop(future)
                try:
                    save(row, future.result())
                except ScrapeError as error:
                    fail(row, error)
                except Exception as error:
                    logger.exception("%s %s could not be processed", row._meta.model_name, row.pk)
                    fail(row, ScrapeError(f"SlashFeed met an unexpected {type(error).__name__}. Its log has details."))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
