"""Limits on wrong passwords and tokens, kept in the database so that they hold across processes and machines."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from feeds.models import FailedAttempt
from feeds.models.locks import serialized

# Also the longest wait after the last failure that was counted.
WINDOW = timedelta(minutes=5)


@dataclass(frozen=True)
class Limit:
    """Attempts with the same `subject` may fail this often within the window."""

    subject: tuple[str, ...]
    failures: int

    @property
    def key(self) -> str:
        return salted_hmac("throttle", ascii(self.subject), algorithm="sha256").hexdigest()


class LimitReached(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds, self.minutes = seconds, math.ceil(seconds / 60)


def count_failure(*limits: Limit) -> list[int]:
    """Returns what `forgive` takes. Raises LimitReached, and then counts nothing, so that the wait never grows."""
    # First without the lock, so that a flood cannot keep the database busy.
    _check(limits)
    with serialized("throttle"):
        _check(limits)
        FailedAttempt.objects.filter(at__lte=timezone.now() - WINDOW).delete()
        return [FailedAttempt.objects.create(key=limit.key).pk for limit in limits]


def forgive(counted: list[int]) -> None:
    FailedAttempt.objects.filter(pk__in=counted).delete()


def _check(limits: tuple[Limit, ...]) -> None:
    now, waits = timezone.now(), []
    # One that lies far ahead was counted by a clock that has since been put back.
    recent = FailedAttempt.objects.filter(at__gt=now - WINDOW, at__lt=now + WINDOW).order_by("-at")
    for limit in limits:
        times = recent.filter(key=limit.key).values_list("at", flat=True)
        waits += [at + WINDOW - now for at in times[limit.failures - 1 : limit.failures]]
    if waits:
        raise LimitReached(math.ceil(max(waits).total_seconds()))
