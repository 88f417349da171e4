"""Running programs, and counting the processor time that they use."""

import os
import resource
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

START_SECONDS = 60
Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """The run cannot give a figure that could be trusted."""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float


def program(name: str, *folders: Path) -> Path:
    found = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *map(str, folders)]))
    if not found:
        raise BenchmarkError(f"The benchmarks need {name}. Install it, and run them again.")
    return Path(found)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def run(command: Command, settings: Mapping[str, str], **options: Any) -> str:
    """The program's output. It sees these settings and none of the user's."""
    done = subprocess.run(command, env=_environment(settings), capture_output=True, text=True, **options)
    if done.returncode:
        raise BenchmarkError(f"{' '.join(map(str, command))} failed: {(done.stderr or done.stdout).strip()[-2000:]}")
    return str(done.stdout)


@contextmanager
def daemon(
    command: Command, settings: Mapping[str, str], log: Path, ready: Callable[[], bool], **options: Any
) -> Iterator[psutil.Process]:
    with log.open("w") as output:
        child = subprocess.Popen(
            command, env=_environment(settings), stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if child.poll() is not None or time.monotonic() > deadline:
                raise BenchmarkError(f"{command[0]} did not start: {log.read_text().strip()[-2000:]}")
            time.sleep(0.05)
        yield psutil.Process(child.pid)
    finally:
        # PostgreSQL would wait for its clients on SIGTERM.
        child.send_signal(signal.SIGINT)
        child.wait()


def listening(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def measure(work: Callable[[], object], *servers: psutil.Process) -> Cost:
    """The cost of every program that `work` runs and waits for, and of these servers meanwhile."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime + sum(map(_family_seconds, servers))

    before, start = cpu_seconds(), time.monotonic()
    work()
    wall_seconds = time.monotonic() - start
    return Cost(cpu_seconds() - before, wall_seconds)


def _family_seconds(parent: psutil.Process) -> float:
    """A child's time passes to its parent when it ends, so the count is taken again if one ends during it."""
    while True:
        family = [parent, *parent.children(recursive=True)]
        with suppress(psutil.NoSuchProcess):
            times = [member.cpu_times() for member in family]
            if all(member.is_running() for member in family):
                return sum(it.user + it.system + it.children_user + it.children_system for it in times)


def _environment(settings: Mapping[str, str]) -> dict[str, str]:
    return {"PATH": os.environ.get("PATH", ""), "LANG": "C.UTF-8", **settings}
