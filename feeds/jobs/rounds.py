"""Fetching many rows at once, with as few threads as slow servers need."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

# Even a full batch of servers that hang is then over in two turns, well within a task's time.
THREADS = 25
SLOW_SECONDS = 0.02
ROUND_SECONDS = 0.25
# A few servers that have been silent this long would otherwise keep a worker from every other feed.
STRAGGLER_SECONDS = 1
# More rows are taken on for this long at most, which leaves them time to hang in their turn.
TAKE_MORE_SECONDS = 45


def in_rounds[Row](
    rows: Iterable[Row], fetch: Callable[[Row], Any], more: Callable[[], Iterable[Row]]
) -> Generator[list[tuple[Row, Future[Any]]]]:
    """The rows that have been fetched, a few times a second. `more` is asked while only stragglers are left.

    Threads that are all busy only fight over the interpreter, so more are used only while servers keep them waiting,
    and none starts on a row while the caller deals with a round.
    """
    waiting = deque(rows)
    fetched: deque[tuple[Row, Future[Any]]] = deque()

    def work(until: float) -> None:
        while time.monotonic() < until:
            try:
                row = waiting.popleft()
            except IndexError:
                return
            outcome: Future[Any] = Future()
            try:
                outcome.set_result(fetch(row))
            except BaseException as error:
                outcome.set_exception(error)
            fetched.append((row, outcome))

    pool, width, began = ThreadPoolExecutor(THREADS), 1, time.monotonic()
    threads: set[Future[None]] = set()
    last_news = began
    try:
        while waiting or threads:
            end = time.monotonic() + ROUND_SECONDS
            while (waiting or threads) and (left := end - time.monotonic()) > 0:
                threads |= {pool.submit(work, end) for _ in range(min(len(waiting), width - len(threads)))}
                before = len(fetched)
                threads = wait(threads, SLOW_SECONDS if waiting and width < THREADS else left).not_done
                width = width if len(fetched) > before or not waiting else min(2 * width, THREADS)
            # Those that are about to end would compete with the caller.
            threads = wait(threads, SLOW_SECONDS).not_done
            if fetched:
                yield [fetched.popleft() for _ in range(len(fetched))]
                last_news = time.monotonic()
            elif not waiting and 0 < len(threads) < THREADS // 2:
                now = time.monotonic()
                if now - last_news > STRAGGLER_SECONDS and now - began < TAKE_MORE_SECONDS:
                    waiting.extend(more())
                    last_news = now
    finally:
        waiting.clear()
        pool.shutdown(wait=False, cancel_futures=True)
