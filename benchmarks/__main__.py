"""Measure SlashFeed and Miniflux on the same work, in one run."""

import argparse
import os
import platform
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import busy, reading, refresh, render, sync
from benchmarks.processes import BenchmarkError
from benchmarks.report import Results, table
from benchmarks.setup import Setup

# To add a suite, write a module with such a function and name it here.
SUITES: dict[str, Callable[[Setup], Results]] = {
    "refresh": refresh.run,
    "reading": reading.run,
    "busy": busy.run,
    "wide": refresh.run_variants,
    "sync": sync.run,
    "render": render.run,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--suite", choices=SUITES, action="append", help="may be repeated (default: all)")
    parser.add_argument("--feeds", type=positive, default=1000, help="default: %(default)s")
    parser.add_argument("--entries", type=positive, default=30, help="in each feed (default: %(default)s)")
    parser.add_argument("--repeats", type=positive, default=3, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--miniflux", type=Path, help="the program (default: from PATH, or Debian's, put in .cache)")
    parser.add_argument("--alone", action="store_true", help="leave Miniflux out")
    parser.add_argument("--postgres", action="store_true", help="run SlashFeed on PostgreSQL")
    parser.add_argument("--summaries", action="store_true", help="entries have a sentence in place of an article")
    parser.add_argument("--tls", action="store_true", help="serve the feeds with TLS and gzip")
    parser.add_argument("--slow", action="store_true", help="servers take 300 ms to answer, and some never do")
    options = vars(parser.parse_args())
    suites = options.pop("suite") or SUITES
    # So that the servers are stopped, as they are on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print("{feeds:,} feeds of {entries} entries; median (least to most) of {repeats} runs".format(**options))
    for name in suites:
        with tempfile.TemporaryDirectory(prefix="slashfeed-bench-") as scratch:
            print("\n" + table(SUITES[name](Setup(Path(scratch), **options))), flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
