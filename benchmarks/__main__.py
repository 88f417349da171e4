"""Measure SlashFeed and Miniflux on the same work, in one run."""

import argparse
import os
import platform
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import refresh, render, sync
from benchmarks.processes import BenchmarkError
from benchmarks.report import Results, table
from benchmarks.setup import Setup

# To add a suite, write a module with such a function and name it here.
SUITES: dict[str, Callable[[Setup], Results]] = {"refresh": refresh.run, "sync": sync.run, "render": render.run}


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
    options = parser.parse_args()
    # So that the servers are stopped, as they are on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"{options.feeds:,} feeds of {options.entries} entries; median (least to most) of {options.repeats} runs")
    for name in options.suite or SUITES:
        with tempfile.TemporaryDirectory(prefix="slashfeed-bench-") as scratch:
            # PostgreSQL will not run as root, and its own user must be able to reach its folder.
            Path(scratch).chmod(0o711)
            setup = Setup(
                Path(scratch), options.feeds, options.entries, options.repeats, options.seed, options.miniflux
            )
            print("\n" + table(SUITES[name](setup)))


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
