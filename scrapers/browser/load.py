"""Whether this machine, or the container on it, has room for a browser."""

import fcntl
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from scrapers.browser.renderer import RendererUnavailable
from scrapers.net.client import MEGABYTE

# About what a page adds to a running browser, with some to spare.
MIN_FREE_BYTES = 300 * MEGABYTE
# The percentage of the last ten seconds in which some task waited for CPU, a container's throttling included.
MAX_CPU_PRESSURE = 80
# Where the kernel does not report that: runnable tasks for each core.
MAX_LOAD = 2
TURN_SECONDS = 8
BUSY_SECONDS = 15
# For cgroups 2 and 1: the folder, the limit, the use, and the part of the use that is cache which can be dropped.
_MEMORY_FILES = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


@dataclass(frozen=True)
class Machine:
    cgroups: Path = Path("/sys/fs/cgroup")
    # Any file that all of an installation's processes can open. The kernel unlocks it when its holder dies.
    turn_file: Path = Path(__file__)
    turn_seconds: float = TURN_SECONDS

    @contextmanager
    def room_to_render(self) -> Iterator[None]:
        """Short of memory, no render starts. Short of CPU, one runs at a time, so that none starves."""
        if (free := self.free_bytes()) < MIN_FREE_BYTES:
            raise RendererUnavailable(
                f"Only {max(free, 0) // MEGABYTE} MB of memory is free, and a render needs "
                f"{MIN_FREE_BYTES // MEGABYTE} MB."
            )
        with self.turn_file.open("rb") as turn:
            end = time.monotonic() + self.turn_seconds
            while not _take(turn) and self.is_busy():
                if time.monotonic() >= end:
                    raise RendererUnavailable("The CPU is busy, so pages are rendered one at a time.", BUSY_SECONDS)
                time.sleep(0.2)
            yield

    def free_bytes(self) -> int:
        free = psutil.virtual_memory().available
        for controller, limit, used, cache in _MEMORY_FILES:
            for group in self._groups(controller):
                # A group without a limit has no such file, or says "max".
                with suppress(OSError, ValueError):
                    stats = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
                    room = int((group / limit).read_text()) - int((group / used).read_text())
                    free = min(free, room + int(stats.get(cache, 0)))
        return free

    def is_busy(self) -> bool:
        for group in self._groups(""):
            with suppress(OSError):
                if found := re.search(r"some avg10=([\d.]+)", (group / "cpu.pressure").read_text()):
                    return float(found[1]) > MAX_CPU_PRESSURE
        return os.getloadavg()[0] > MAX_LOAD * (os.cpu_count() or 1)

    def _groups(self, controller: str) -> list[Path]:
        """This process's control group and those above it, any of which may set the limit."""
        own = Path()
        with suppress(OSError):
            if found := re.search(rf"^\d+:{controller}:/(.*)$", Path("/proc/self/cgroup").read_text(), re.MULTILINE):
                own = Path(found[1])
        return [self.cgroups / controller / group for group in (own, *own.parents)]


def _take(turn: IO[bytes]) -> bool:
    try:
        fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
