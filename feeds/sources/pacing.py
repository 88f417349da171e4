"""Each site's pace, kept in the database so that it holds across processes and machines."""

from datetime import datetime, timedelta
from enum import Enum

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from feeds.models import Site
from feeds.models.site import LONG_AGO

# A mistaken or spiteful Retry-After must not silence a site for longer.
MAX_HOLD = timedelta(days=1)
# A turn further off than its interval and this much more was set by a clock that has since been put back.
_CLOCK_SLACK = timedelta(minutes=1)


class Pace(Enum):
    REQUEST = "next_request_at"
    RENDER = "next_render_at"

    @property
    def interval(self) -> float:
        return float(settings.SITE_INTERVAL if self is Pace.REQUEST else settings.RENDER_INTERVAL)

    def is_taken(self, now: datetime) -> Q:
        latest = now + timedelta(seconds=self.interval) + _CLOCK_SLACK
        return Q(**{f"{self.value}__gt": now, f"{self.value}__lte": latest})


def take_turn(site: str, pace: Pace) -> float:
    """Zero if the turn is now the caller's; else the seconds until it is worth asking again."""
    now = timezone.now()
    row = Site.objects.filter(name=site)
    if row.exclude(pace.is_taken(now)).update(**{pace.value: now + timedelta(seconds=pace.interval)}):
        return 0
    next_turn: datetime | None = row.values_list(pace.value, flat=True).first()
    if next_turn is None:
        Site.objects.bulk_create([Site(name=site)], ignore_conflicts=True)
        return take_turn(site, pace)
    return max((next_turn - now).total_seconds(), 0.01)


def return_turn(site: str, pace: Pace) -> None:
    Site.objects.filter(name=site).update(**{pace.value: timezone.now()})


def hold(site: str, seconds: float) -> datetime:
    """Leave the site alone for as long as its Retry-After asks."""
    until = timezone.now() + timedelta(seconds=min(seconds, MAX_HOLD.total_seconds()))
    Site.objects.update_or_create(name=site, defaults={"held_until": until})
    return until


def release(sites: QuerySet[Site]) -> int:
    return sites.update(held_until=LONG_AGO)


def held_sites() -> QuerySet[Site]:
    now = timezone.now()
    return Site.objects.filter(held_until__gt=now, held_until__lte=now + MAX_HOLD + _CLOCK_SLACK)


def busy_sites(pace: Pace) -> QuerySet[Site]:
    return Site.objects.filter(pace.is_taken(timezone.now()))
