"""Claiming work, starting it once, and taking it back from workers that are gone."""

import os
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import psutil
from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from feeds.models import Lease, Queue, Work
from feeds.sources.intervals import backoff

# Work that died with its worker is tried again at once this many times. After that it is the likely cause.
PROMPT_RETRIES = 2
INTERRUPTED = "The worker stopped before it had finished. If this goes on, the page may be too much for it."


@dataclass(frozen=True)
class Run:
    """A started lease. In the foreground there is no worker to free, so it waits for a site's turn."""

    lease_id: int
    foreground: bool = False
    # Under which its fetches are logged and counted.
    lane: str = ""
    # Adds the next batch of due rows to the lease, and gives their keys.
    take_more: Callable[[], list[int]] = list


def claim(rows: QuerySet[Any], lane: str, queue: Queue, *, take_over: bool = False) -> Lease | None:
    """Lease those of the rows that are free, or with `take_over` queued but not started. None if there are none."""
    with transaction.atomic():
        keys = _lock_free(rows, take_over)
        lease = Lease.objects.create(lane=lane, queue=queue) if keys else None
        rows.model._default_manager.filter(pk__in=keys).update(lease=lease)
    return lease


@transaction.atomic
def extend(lease_id: int, rows: QuerySet[Any], *, take_over: bool = False) -> list[int]:
    """Like `claim`, for a lease that is under way. Returns the keys of the rows that it gained."""
    keys = _lock_free(rows, take_over) if Lease.objects.filter(pk=lease_id).select_for_update().exists() else []
    rows.model._default_manager.filter(pk__in=keys).update(lease=lease_id)
    return keys


def _lock_free(rows: QuerySet[Any], take_over: bool) -> list[int]:
    free = Q(lease=None)
    if take_over:
        free |= Q(lease__in=Lease.objects.filter(started_at=None))
    # Waiting for a row that a user's bulk change has locked could deadlock with it.
    return list(rows.filter(free).select_for_update(skip_locked=True, of=("self",)).values_list("pk", flat=True))


def start(lease_id: int) -> Lease | None:
    """Spend the token. None means that the task was delivered twice, or that its work was taken back."""
    lease = Lease.objects.filter(pk=lease_id)
    spent = lease.filter(started_at=None).update(started_at=timezone.now(), host=socket.gethostname(), pid=os.getpid())
    return lease.first() if spent else None


@transaction.atomic
def still_held(work: Work) -> QuerySet[Any]:
    """The row, unless its lease has been taken back since it was read. A result is saved only through this."""
    return type(work)._default_manager.filter(pk=work.pk, lease=work.lease_id)


def end(lease_id: int) -> None:
    """Rows that are still leased were cut short, which counts as a failure."""
    for model in _work_models():
        for row in model._default_manager.filter(lease=lease_id).only("failures"):
            failures = row.failures + 1
            wait = 0 if failures <= PROMPT_RETRIES else backoff(failures - PROMPT_RETRIES)
            changes = {"failures": failures, "suspect": True, "due_at": timezone.now() + timedelta(seconds=wait)}
            changes |= model.interrupted_changes(INTERRUPTED) if wait else {}
            model._default_manager.filter(pk=row.pk, lease=lease_id).update(lease=None, **changes)
    Lease.objects.filter(pk=lease_id).delete()


def reap() -> None:
    """End the leases of dead processes on this machine, and overdue ones anywhere."""
    now, host = timezone.now(), socket.gethostname()
    limit = timedelta(seconds=settings.TASK_SECONDS + 60)
    for lease in Lease.objects.all():
        overdue = abs(now - (lease.started_at or lease.created_at)) > limit
        if not lease.started_at:
            if overdue:
                Lease.objects.filter(pk=lease.pk, started_at=None).delete()
        elif overdue or (lease.host == host and not _is_running(lease.pid)):
            end(lease.pk)


def give_back(queue: Queue, pids: Iterable[int] = ()) -> None:
    """Free, with no blame, what a group of workers that was stopped had started or may have been handed."""
    ours = Q(started_at=None) | Q(host=socket.gethostname(), pid__in=list(pids))
    Lease.objects.filter(ours, queue=queue).delete()


def _is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _work_models() -> list[type[Work]]:
    models = apps.get_app_config("feeds").get_models()
    return [model for model in models if issubclass(model, Work) and model.is_in_use()]
