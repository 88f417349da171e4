"""A django-q2 cluster for one queue, and when it should be running."""

import multiprocessing
import os
import socket
import time
import uuid
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django_q.cluster import Sentinel
from django_q.conf import Conf

from feeds.jobs.dispatch import GROUP_TIMEOUT
from feeds.jobs.lanes import LANES
from feeds.models import Lease, Queue, WorkerGroup
from feeds.sources import leases
from slashfeed.processes.child import Child

# A task that has waited this long beside an idle worker will never start: killing the worker that held the
# queue's lock freezes a cluster, which still looks alive.
STALL_SECONDS = 20
# Longer than the wait between two renders of one site, so that a run of them finds its browser warm.
RENDER_IDLE_SECONDS = 75


class Workers(Child):
    def __init__(self, queue: Queue) -> None:
        super().__init__(f"The {queue} workers", self._run_cluster)
        self.queue = queue
        # Imported before the fork, and so shared by all the workers.
        self._code = [lane.work for lane in LANES.values() if lane.queue == queue]
        self.size: int = settings.RENDER_WORKERS if queue == Queue.RENDER else settings.FETCH_WORKERS
        self._group = f"{socket.gethostname()} {os.getpid()}"
        self._last_busy = self._last_report = -float("inf")
        self._stalled_since: float | None = None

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
        Conf.CLUSTER_NAME, Conf.WORKERS = self.queue.value, self.size
        Sentinel(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4())
