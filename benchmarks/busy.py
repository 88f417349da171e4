"""Reading while the workers import every feed, beside the same reading once they are done."""

import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median, quantiles

import httpx

from benchmarks.publisher import publishing
from benchmarks.reader import Reader, checked
from benchmarks.reading import UNREAD, milliseconds
from benchmarks.refresh import imported
from benchmarks.report import Results
from benchmarks.setup import Setup

# Between requests, as when someone pages through quickly.
PAUSE_SECONDS = 0.1
IDLE_SECONDS = 15


def run(setup: Setup) -> Results:
    results = Results(setup.readers)
    with publishing(setup) as publisher, ThreadPoolExecutor(1) as pool:
        for name in setup.turns():
            publisher.serve(0)
            with setup.running(name, publisher.trust) as reader, reader.browser() as http:
                importing = pool.submit(imported, reader, publisher)
                while not (importing.done() or checked(http.get(UNREAD)).json()["total"] >= min(100, setup.entries)):
                    time.sleep(PAUSE_SECONDS)
                during = _read(reader, http, until=publisher.has_answered_all)
                importing.result()
                end = time.monotonic() + IDLE_SECONDS
                after = _read(reader, http, until=lambda end=end: time.monotonic() > end)
            for work in during:
                for when, times in (("idle", after[work]), ("during an import", during[work])):
                    results.add(f"{work}, {when}, median ms", name, median(times))
                    results.add(f"{work}, {when}, 90th percentile ms", name, quantiles(times, n=10)[-1])
    return results


def _read(reader: Reader, http: httpx.Client, until: Callable[[], bool]) -> dict[str, list[float]]:
    entry, statuses = checked(http.get(UNREAD)).json()["entries"][0]["id"], cycle(("read", "unread"))
    requests = {
        "Unread page": lambda: checked(http.get(reader.unread_page)),
        "Unread, API": lambda: checked(http.get(UNREAD)),
        "Mark one": lambda: checked(http.put("/v1/entries", json={"entry_ids": [entry], "status": next(statuses)})),
    }
    times: dict[str, list[float]] = defaultdict(list)
    while len(times["Mark one"]) < 2 or not until():
        for work, request in requests.items():
            times[work].append(milliseconds(request))
            time.sleep(PAUSE_SECONDS)
    return times
