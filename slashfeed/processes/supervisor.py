"""Keeping children running until told to stop, and leaving nothing behind."""

import gc
import logging
import math
import signal
import time
from collections.abc import Sequence
from contextlib import suppress

from django.db import Error as DatabaseFault
from django.db import close_old_connections

from feeds.jobs.dispatch import dispatch
from feeds.jobs.upkeep import start_clock
from feeds.models import Queue
from feeds.sources import leases
from slashfeed.processes.child import Child
from slashfeed.processes.presence import using_data_folder
from slashfeed.processes.workers import Workers

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.5
# The schedule dispatches once a minute. Work that was put off for seconds should not wait for it.
DISPATCH_SECONDS = 2
# A child that dies as it starts is not restarted in a tight loop.
RESTART_SECONDS = 2


@using_data_folder()
def supervise(children: Sequence[Child]) -> None:
    stop_signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: stop_signals.append(number))
    workers = [child for child in children if isinstance(child, Workers)]
    for group in workers:
        leases.give_back(group.queue)
    # The collector would otherwise write to, and so unshare, every page that the children inherit.
    gc.collect()
    gc.freeze()
    last_dispatch, last_time = -math.inf, math.inf
    try:
        while not stop_signals:
            try:
                for child in children:
                    _tend(child)
                if workers and time.monotonic() - last_dispatch > DISPATCH_SECONDS:
                    if time.time() < last_time:
                        start_clock()
                    last_dispatch, last_time = time.monotonic(), time.time()
                    dispatch()
            except DatabaseFault as error:
                logger.error("The database cannot be used: %s", str(error).strip().partition("\n")[0])
                close_old_connections()
                time.sleep(RESTART_SECONDS)
            time.sleep(TICK_SECONDS)
    finally:
        for child in children:
            with suppress(DatabaseFault):
                child.stop()
                if isinstance(child, Workers):
                    child.resign()


def _tend(child: Child) -> None:
    if child.has_died():
        logger.warning("%s stopped unexpectedly. Restarting.", child.name)
        child.stop()
    wanted = True
    if isinstance(child, Workers):
        wanted = child.is_wanted()
        if child.pid and child.is_stalled():
            logger.warning("%s have stopped taking tasks. Restarting.", child.name)
            child.stop()
        if child.queue == Queue.FETCH and child.pid and child.has_grown():
            child.stop()
    if not wanted:
        child.stop()
    elif not child.pid and (not child.started or time.monotonic() - child.started > RESTART_SECONDS):
        child.start()
