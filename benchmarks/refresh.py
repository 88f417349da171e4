"""Polling every feed, through the running workers: for the first time, with one new entry in each, and with none.

CPU time is that of every process, the database's included, from the request until all are quiet again. A first import
includes reading the OPML file and fetching the icons.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from benchmarks.processes import BenchmarkError, Cost, measure_until_quiet
from benchmarks.publisher import Publisher, publishing
from benchmarks.reader import Reader
from benchmarks.report import Results
from benchmarks.setup import Setup

# The work, the generation of the corpus that is served for it, and the status that every feed must answer.
STEPS = (("First import", 0, 200), ("One new entry in each feed", 1, 200), ("Nothing changed", 1, 304))
IDLE_SECONDS = 15
# Longer than either reader waits for a server.
HANG_SECONDS = 35


def run(setup: Setup) -> Results:
    results = Results(setup.readers)
    _poll(setup, results)
    return results


def run_variants(setup: Setup) -> Results:
    """The same under other conditions, each with a seed of its own and a fifth of the feeds."""
    results, fifth = Results(setup.readers), replace(setup, feeds=max(1, setup.feeds // 5))
    variants = {
        "Summaries only": replace(fifth, summaries=True),
        "TLS and gzip": replace(fifth, tls=True),
        "Slow servers": replace(fifth, slow=True),
        "On PostgreSQL": replace(fifth, postgres=True),
        "50 users": replace(fifth, feeds=max(1, setup.feeds // 100), users=50),
    }
    for number, (name, variant) in enumerate(variants.items(), 1):
        _poll(replace(variant, seed=setup.seed + 1000 * number), results, f"{name}. ")
    return results


def _poll(setup: Setup, results: Results, heading: str = "") -> None:
    with publishing(setup) as publisher:
        for name in setup.turns():
            with setup.running(name, publisher.trust) as reader:
                for number, (work, generation, status) in enumerate(STEPS):
                    publisher.serve(generation)
                    cost = polled(reader, publisher, reader.refresh) if number else imported(reader, publisher)
                    step = f"{heading}{name}, {work.lower()}"
                    check_entries(step, reader.stored(), publisher.corpus.seen[generation], setup.users)
                    answers = publisher.answers()
                    if set(answers) != {status} or answers[status] > setup.feeds * setup.users:
                        raise BenchmarkError(f"{step}: each feed should answer {status} once, not {dict(answers)}.")
                    print(f"{step}: {cost.cpu_seconds:.2f} CPU s, {cost.wall_seconds:.2f} s", file=sys.stderr)
                    results.add(f"{heading}{work}, CPU s", name, cost.cpu_seconds)
                    results.add(f"{heading}{work}, wall s", name, cost.wall_seconds)
                    time.sleep(HANG_SECONDS if setup.slow and number < len(STEPS) - 1 else 0)
                if not heading:
                    time.sleep(IDLE_SECONDS)
                    results.add(f"Memory {IDLE_SECONDS} s after that, MB", name, reader.megabytes())


def imported(reader: Reader, publisher: Publisher) -> Cost:
    return polled(reader, publisher, lambda: reader.follow(publisher.opml))


def polled(reader: Reader, publisher: Publisher, start: Callable[[], None]) -> Cost:
    return measure_until_quiet(start, publisher.has_answered_all, *reader.processes)


def check_entries(step: str, stored: list[tuple[str, str]], seen: frozenset[tuple[str, str]], users: int = 1) -> None:
    """Both readers are held to the corpus itself, and so to each other."""
    found, expected = Counter(stored), Counter(dict.fromkeys(seen, users))
    missing, extra = expected - found, found - expected
    if missing or extra:
        example = min(missing or extra)
        raise BenchmarkError(
            f"{step}: {missing.total()} entries are missing and {extra.total()} extra, such as {example}."
        )
