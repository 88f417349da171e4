"""A django-q2 cluster for one queue, and when it should be running."""

import multiprocessing
import os
import socket
import time
import uuid
from contextlib import suppress
from datetime import timedelta

import psutil
from django.conf import settings
from django.utils import timezone
from django_q.cluster import Sentinel
from django_q.conf import Conf
from django_q.models import OrmQ

from feeds.jobs.dispatch import GROUP_TIMEOUT
from feeds.jobs.lanes import LANES
from feeds.models import Lease, Queue, WorkerGroup
from feeds.outbound import certificates
from feeds.sources import leases
from scrapers.net.sites import suffixes
from slashfeed.processes.child import Child

# A task that has waited this long beside an idle worker will never start: killing the worker that held the
# queue's lock freezes a cluster, which still looks alive.
STALL_SECONDS = 20
# Longer than the wait between two renders of one site, so that a run of them finds its browser warm.
RENDER_IDLE_SECONDS = 75
# Python keeps the memory that a large job needed. Workers that have had nothing to do for this long, and that hold more
# than this much of their own for each process, are forked anew. A new one holds about 10 MB.
REST_SECONDS = 10
GROWN_BYTES = 15 * 2**20
# A cluster first looks at its schedules after 30 seconds, and must get to do so.
LEAST_AGE_SECONDS = 45
# Whoever is reading goes first.
NICENESS = 5


class Workers(Child):
    def __init__(self, queue: Queue) -> None:
        super().__init__(f"The {queue} workers", self._run_cluster)
        self.queue = queue
        # Loaded before the fork, and so shared by all the workers.
        self._code = [lane.work for lane in LANES.values() if lane.queue == queue]
        certificates()
        suffixes()
        self.size: int = settings.RENDER_WORKERS if queue == Queue.RENDER else settings.FETCH_WORKERS
        self._group = f"{socket.gethostname()} {os.getpid()}"
        self._last_busy = self._last_report = -float("inf")
        self._stalled_since: float | None = None
        self._last_task: float | None = None

    def is_wanted(self) -> bool:
        """`render` runs only while it has work, which saves its memory on most days."""
        now = time.monotonic()
        if self.queue == Queue.FETCH:
            if now - self._last_report > GROUP_TIMEOUT.total_seconds() / 3:
                WorkerGroup(self._group, timezone.now()).save()
                self._last_report = now
            return True
        work = Lease.objects.filter(queue=self.queue)
        if (work if self.pid else work.filter(started_at=None)).exists():
            self._last_busy = now
        return now - self._last_busy < RENDER_IDLE_SECONDS

    def is_stalled(self) -> bool:
        work = Lease.objects.filter(queue=self.queue)
        waiting = work.filter(started_at=None, created_at__lt=timezone.now() - timedelta(seconds=2))
        if waiting.exists() and self._has_idle_worker():
            self._stalled_since = self._stalled_since or time.monotonic()
        else:
            self._stalled_since = None
        return self._stalled_since is not None and time.monotonic() - self._stalled_since > STALL_SECONDS

    def has_grown(self) -> bool:
        """Says so once for each spell of work, when it is over."""
        now = time.monotonic()
        tasks = OrmQ.objects.filter(key=self.queue)
        if tasks.exists():
            self._last_task = now
        if self._last_task is None or now - self._last_task < REST_SECONDS or now - self.started < LEAST_AGE_SECONDS:
            return False
        self._last_task, own = None, []
        for process in self.family():
            with suppress(psutil.Error):
                own.append(process.memory_full_info().uss)
        return sum(own) > GROWN_BYTES * len(own) and not tasks.exists()

    def stop(self) -> list[int]:
        pids, self._stalled_since = super().stop(), None
        if pids:
            leases.give_back(self.queue, pids)
        return pids

    def resign(self) -> None:
        WorkerGroup.objects.filter(name=self._group).delete()

    def _has_idle_worker(self) -> bool:
        pids = [process.pid for process in self.family()]
        return Lease.objects.filter(host=socket.gethostname(), pid__in=pids).count() < self.size

    def _run_cluster(self) -> None:
        # The sentinel is the whole cluster. `qcluster` would add a parent that only passes signals on.
        os.nice(NICENESS)
        Conf.CLUSTER_NAME, Conf.WORKERS = self.queue.value, self.size
        Sentinel(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4())
