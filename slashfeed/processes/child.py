"""A forked process, with all that it starts in turn."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
from django.db import connections

logger = logging.getLogger(__name__)

# For the web server to finish its requests and a browser to tidy up. Tasks need none: they are transactions.
GRACE_SECONDS = 3


class Child:
    """Forked, so that it shares the memory of the code that is already loaded, and starts at once."""

    def __init__(self, name: str, run: Callable[[], None]) -> None:
        self.name = name
        self._run = run
        self.pid = 0
        self.started = 0.0

    def start(self) -> None:
        connections.close_all()
        parent = os.getpid()
        self.pid, self.started = os.fork(), time.monotonic()
        if self.pid == 0:
            self._become_child(parent)

    def has_died(self) -> bool:
        """Leaves it unreaped, so that its id cannot pass to a stranger before `stop` has ended its group."""
        return bool(self.pid) and psutil.Process(self.pid).status() == psutil.STATUS_ZOMBIE

    def family(self) -> list[psutil.Process]:
        """Its process group, and their descendants: a browser starts a group of its own."""
        members = []
        for process in psutil.process_iter():
            with suppress(OSError, psutil.Error):
                if os.getpgid(process.pid) == self.pid or process.pid == self.pid:
                    members += [process, *process.children(recursive=True)]
        return list(dict.fromkeys(members))

    def stop(self) -> list[int]:
        """Returns the ids of the processes that were ended."""
        if not self.pid:
            return []
        family = self.family()
        _end(family)
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        # The first process of a container inherits the orphans, and nothing else there would reap them.
        for process in family:
            with suppress(ChildProcessError):
                os.waitpid(process.pid, os.WNOHANG)
        self.pid = 0
        return [process.pid for process in family]

    def _become_child(self, parent: int) -> None:
        try:
            # A group of its own keeps Ctrl-C from reaching it: the supervisor decides the order in which things stop.
            os.setsid()
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
            threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
            self._run()
        except SystemExit:
            pass
        except BaseException:
            logger.exception("%s failed", self.name)
        finally:
            os._exit(0)


def _end(processes: list[psutil.Process]) -> None:
    def is_alive(process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    for number in (signal.SIGTERM, signal.SIGKILL):
        for process in filter(is_alive, processes):
            with suppress(psutil.Error):
                process.send_signal(number)
        give_up = time.monotonic() + GRACE_SECONDS
        while any(map(is_alive, processes)) and time.monotonic() < give_up:
            time.sleep(0.02)


def _die_with(parent: int) -> None:
    """A supervisor that was killed outright could not stop anything."""
    while os.getppid() == parent:
        time.sleep(0.5)
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
    os.killpg(0, signal.SIGKILL)
