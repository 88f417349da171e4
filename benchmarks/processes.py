"""Running programs, and counting the processor time that they use."""

import ctypes
import os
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
# Servers are done once they have used less than QUIET_CPU_SECONDS within QUIET_SECONDS, which is longer than any of
# their schedulers' pauses.
QUIET_SECONDS, QUIET_CPU_SECONDS = 2.5, 0.12
STUCK_SECONDS = 300
_SAMPLE_SECONDS = 0.25
_PR_SET_CHILD_SUBREAPER = 36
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
            command,
            env=_environment(settings),
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=adopt_orphans,
            **options,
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


def adopt_orphans() -> None:
    """Processes can outlive their parent. Init would take them, and their CPU time, out of the tree."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def family(parent: psutil.Process) -> list[psutil.Process]:
    return [parent, *parent.children(recursive=True)]


def listening(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def measure(work: Callable[[], object], *servers: psutil.Process) -> Cost:
    """What these servers use while `work` runs."""
    before, start = sum(map(_family_seconds, servers)), time.monotonic()
    work()
    wall_seconds = time.monotonic() - start
    return Cost(sum(map(_family_seconds, servers)) - before, wall_seconds)


def measure_until_quiet(start: Callable[[], object], is_due: Callable[[], bool], *servers: psutil.Process) -> Cost:
    """What these servers use for the work that `start` sets off. It cannot be over before `is_due` says so."""
    used = [(time.monotonic(), sum(map(_family_seconds, servers)))]
    start()
    quiet_from, due_from = 0, 0.0
    while True:
        time.sleep(_SAMPLE_SECONDS)
        used.append((now := time.monotonic(), sum(map(_family_seconds, servers))))
        while used[-1][1] - used[quiet_from][1] > QUIET_CPU_SECONDS:
            quiet_from += 1
        due_from = due_from or (now if is_due() else 0)
        if due_from and now - (end := max(used[quiet_from][0], due_from)) > QUIET_SECONDS:
            return Cost(used[-1][1] - used[0][1], end - used[0][0])
        if now - used[quiet_from][0] > STUCK_SECONDS:
            raise BenchmarkError("A reader has gone quiet without asking for every feed.")


def _family_seconds(parent: psutil.Process) -> float:
    """A child's time passes to its parent when it ends, so the count is taken again if one ends during it."""
    while True:
        members = family(parent)
        with suppress(psutil.NoSuchProcess):
            times = [member.cpu_times() for member in members]
            if all(member.is_running() for member in members):
                return sum(it.user + it.system + it.children_user + it.children_system for it in times)


def _environment(settings: Mapping[str, str]) -> dict[str, str]:
    return {"PATH": os.environ.get("PATH", ""), "LANG": "C.UTF-8", **settings}
