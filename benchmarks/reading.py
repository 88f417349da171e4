"""What a reader waits for, with everything unread: at the corpus's size, and at ten times that.

Both readers run at once and are asked in turn. Each figure is the time of one request over a kept connection. The page
is each reader's own: SlashFeed's has 40 entries and a sidebar with every feed's count, and Miniflux's has 100 entries.
"""

import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import httpx

from benchmarks.processes import BenchmarkError
from benchmarks.publisher import publishing
from benchmarks.reader import Reader, checked
from benchmarks.refresh import check_entries, imported
from benchmarks.report import Results
from benchmarks.setup import Setup
from benchmarks.slashfeed import SlashFeed

TIMES = 10
REQUESTS_A_REPEAT = 3
UNREAD = "/v1/entries?status=unread&order=published_at&direction=desc&limit=100"
# The least that a page of entries weighs. An empty list or a sign-in page would be quick, too.
_PAGE_BYTES = 10_000


def run(setup: Setup) -> Results:
    results, total = Results(setup.readers), setup.feeds * setup.entries
    with publishing(setup) as publisher, ExitStack() as stack, ThreadPoolExecutor() as pool:
        readers = {name: stack.enter_context(setup.running(name, publisher.trust)) for name in setup.readers}
        for reader in readers.values():
            publisher.serve(0)
            imported(reader, publisher)
            check_entries(reader.name, reader.stored(), publisher.corpus.seen[0])
        browsers = {reader: stack.enter_context(reader.browser()) for reader in readers.values()}
        _time_requests(setup, browsers, publisher.corpus.common_word, total, results)
        for reader in map(readers.__getitem__, setup.turns()):
            results.add(f"Mark {total:,} read, ms", reader.name, _mark_all_read(reader, browsers[reader]))
        list(pool.map(lambda reader: reader.multiply(TIMES), readers.values()))
        _time_requests(setup, browsers, publisher.corpus.common_word, total * TIMES, results)
        ours = readers[SlashFeed.name]
        assert isinstance(ours, SlashFeed)
        results.add("The first start, until it answers, ms", ours.name, ours.ready_seconds * 1000)
        for _ in range(setup.repeats):
            results.add("A command with nothing to do, ms", ours.name, milliseconds(partial(ours.command, "refresh")))
    return results


def _time_requests(
    setup: Setup, browsers: Mapping[Reader, httpx.Client], word: str, total: int, results: Results
) -> None:
    paths: dict[str, Callable[[Reader], str]] = {
        "Unread page": lambda reader: reader.unread_page,
        "Unread, API": lambda reader: UNREAD,
        "Counters, API": lambda reader: "/v1/feeds/counters",
        "Search page": lambda reader: f"{reader.search_page}?q={word}",
        "Search, API": lambda reader: f"/v1/entries?search={word}&direction=desc&limit=100",
    }
    for reader, http in browsers.items():
        reader.settle()
        _check_unread(reader, http, total)
    for work, path in paths.items():
        for turn in range(1 + setup.repeats * REQUESTS_A_REPEAT):
            for reader, http in list(browsers.items())[:: -1 if turn % 2 else 1]:
                start = time.perf_counter()
                size = len(checked(http.get(path(reader))).content)
                taken = (time.perf_counter() - start) * 1000
                if size < min(_PAGE_BYTES, setup.feeds * 5):
                    raise BenchmarkError(f"{reader.name}, {work}: the answer has only {size} bytes.")
                # The first only warms the caches.
                if turn:
                    results.add(f"{work}, {total:,} entries, ms", reader.name, taken)
    print(f"Timed at {total:,} entries", file=sys.stderr)


def _mark_all_read(reader: Reader, http: httpx.Client) -> float:
    path = f"/v1/users/{checked(http.get('/v1/me')).json()['id']}/mark-all-as-read"
    taken = milliseconds(lambda: checked(http.put(path)))
    _check_unread(reader, http, 0)
    reader.mark_all_unread()
    reader.settle()
    return taken


def _check_unread(reader: Reader, http: httpx.Client, expected: int) -> None:
    if (total := checked(http.get(UNREAD)).json()["total"]) != expected:
        raise BenchmarkError(f"{reader.name} has {total} unread entries, not {expected}.")


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
