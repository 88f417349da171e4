"""Which of a user's feeds need a look, and what each has been doing."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from django.db import models
from django.db.models import F, Max, Q, Window
from django.db.models.functions import Coalesce, RowNumber
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from feeds.models import Entry, Feed, FeedEvent, Subscription, User
from scrapers.net.sites import origin_of

# A feed is quiet after this many of its usual gaps between posts: a month for a daily one, half a year for a weekly.
QUIET_GAPS = 30
QUIET_AT_LEAST, QUIET_AT_MOST = timedelta(days=30), timedelta(days=180)
# A move needs nothing done, so it is told only for as long as someone may wonder about it.
MOVE_IS_NEWS = timedelta(days=14)
# Long enough to show when a quiet feed stopped.
CHART_WEEKS = 52
RECENT_EVENTS = 8

_WEEK = timedelta(weeks=1)


class Condition(models.TextChoices):
    """The most pressing first."""

    BROKEN = "broken", gettext_lazy("Broken")
    GONE = "gone", gettext_lazy("Gone")
    FAILING = "failing", gettext_lazy("Failing")
    WAITING = "waiting", gettext_lazy("Waiting")
    MOVED = "moved", gettext_lazy("Moved")
    QUIET = "quiet", gettext_lazy("Quiet")


@dataclass(frozen=True)
class Finding:
    subscription: Subscription
    condition: Condition
    cause: str

    @property
    def home_page(self) -> str:
        """Where to look for a feed that has taken this one's place."""
        feed = self.subscription.feed
        return feed.site_url or self.subscription.site_url or origin_of(feed.url)


@dataclass(frozen=True)
class Activity:
    # The number of entries in each week, the oldest first.
    weeks: tuple[int, ...]
    # The newest first.
    events: tuple[FeedEvent, ...]

    @property
    def total(self) -> int:
        return sum(self.weeks)

    @property
    def percentages(self) -> list[int]:
        """Of the busiest week. A week with any entry is never nought."""
        busiest = max(1, *self.weeks)
        return [ceil(100 * count / busiest) for count in self.weeks]


def findings(user: User) -> list[Finding]:
    """Pausing a feed is one answer to its trouble, so paused feeds are left out."""
    now = timezone.now()
    moves = FeedEvent.objects.filter(
        feed__subscriptions__user=user, kind=FeedEvent.Kind.MOVED, at__gt=now - MOVE_IS_NEWS
    )
    moved_at = dict(moves.order_by().values_list("feed").annotate(Max("at")))
    subscriptions = user.subscriptions.filter(paused=False).exclude(feed__feed_type=Feed.Type.IMPORTED)
    # Spares building a thousand healthy feeds.
    subscriptions = subscriptions.alias(silent_since=Coalesce("feed__last_posted_at", "created_at")).filter(
        Q(feed__state__in=Condition.values)
        | ~Q(feed__moved_to="")
        | Q(feed__in=list(moved_at))
        | Q(silent_since__lt=now - QUIET_AT_LEAST)
    )
    found = [
        Finding(subscription, *diagnosis)
        for subscription in subscriptions.select_related("feed").defer("feed__packed_fingerprints")
        if (diagnosis := _diagnose(subscription, moved_at.get(subscription.feed_id), now))
    ]
    return sorted(found, key=lambda it: (list(Condition).index(it.condition), str(it.subscription).casefold()))


def activity_of(feed: Feed) -> Activity:
    """What templates/organise/_activity.html shows, as `activity`."""
    return activities([feed.pk])[feed.pk]


def activities(feed_ids: Collection[int]) -> dict[int, Activity]:
    now = timezone.now()
    weeks = {key: [0] * CHART_WEEKS for key in feed_ids}
    recent = Entry.objects.filter(feed__in=feed_ids, date__gt=now - CHART_WEEKS * _WEEK, date__lte=now)
    for key, date in recent.values_list("feed", "date"):
        weeks[key][-1 - (now - date) // _WEEK] += 1
    events = defaultdict(list)
    age = Window(RowNumber(), partition_by=F("feed"), order_by="-id")
    for event in FeedEvent.objects.filter(feed__in=feed_ids).annotate(age=age).filter(age__lte=RECENT_EVENTS):
        events[event.feed_id].append(event)
    return {key: Activity(tuple(weeks[key]), tuple(events[key])) for key in feed_ids}


def _diagnose(subscription: Subscription, moved_at: datetime | None, now: datetime) -> tuple[Condition, str] | None:
    feed = subscription.feed
    if feed.state in Condition.values:
        return Condition(feed.state), feed.problem
    if feed.moved_to:
        cause = _("The site says that the feed has moved to %s. Its address is changed if the next fetch agrees.")
        return Condition.MOVED, cause % feed.moved_to
    if moved_at and moved_at > subscription.created_at:
        return Condition.MOVED, _("The feed has moved for good, and is now fetched from %s.") % feed.url
    if feed.state == Feed.State.OK and now - (feed.last_posted_at or subscription.created_at) > _patience(feed):
        if not feed.last_posted_at:
            return Condition.QUIET, _("It answers, but has never had an entry.")
        cause = _("It answers, but has had nothing new for %s. The site may have stopped, or have a new feed.")
        return Condition.QUIET, cause % timesince(feed.last_posted_at, now, depth=1)
    return None


def _patience(feed: Feed) -> timedelta:
    usual = timedelta(seconds=feed.post_gap) * QUIET_GAPS
    return min(max(usual, QUIET_AT_LEAST), QUIET_AT_MOST) if usual else QUIET_AT_MOST
