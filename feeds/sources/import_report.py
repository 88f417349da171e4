"""The result of a user's latest OPML import for each feed, as far as the workers have got."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds.models import Feed, OpmlImport, User
from feeds.sources.opml import Taken

# A feed that was put off for less than this, such as a listing on its way to the browser, is still under way.
SHORT_WAIT = timedelta(minutes=1)


class Outcome(models.TextChoices):
    """Those that need a look come first."""

    FAILED = "failed", _("Failed")
    WAITING = "waiting", _("Put off")
    ADDED = "added", _("Added")
    PENDING = "pending", _("Not fetched yet")
    PAUSED = "paused", _("Added, paused")
    KNOWN = "known", _("Already followed")
    DROPPED = "dropped", _("Removed or merged since")


@dataclass(frozen=True)
class Result:
    taken: Taken
    outcome: Outcome
    cause: str = ""


@dataclass(frozen=True)
class Report:
    at: datetime
    results: tuple[Result, ...]
    # A sentence for each line of the file that could not be read.
    problems: tuple[str, ...]

    @property
    def pending(self) -> int:
        return sum(result.outcome == Outcome.PENDING for result in self.results)

    @property
    def done(self) -> int:
        return len(self.results) - self.pending


def keep_report(user: User, taken: Sequence[Taken], problems: Sequence[str]) -> None:
    OpmlImport(user=user, feeds=[asdict(feed) for feed in taken], problems=list(problems)).save()


def latest_report(user: User) -> Report | None:
    if not (kept := OpmlImport.objects.filter(user=user).first()):
        return None
    soon = timezone.now() + SHORT_WAIT
    rows = user.subscriptions.values_list("pk", "paused", "feed__state", "feed__due_at", "feed__problem")
    current = {
        key: (_outcome(state, paused, is_due=due_at is not None and due_at < soon), problem)
        for key, paused, state, due_at, problem in rows
    }
    results = [
        Result(taken, *current.get(taken.subscription_id, (Outcome.DROPPED, "")))
        if taken.added
        else Result(taken, Outcome.KNOWN if taken.subscription_id in current else Outcome.DROPPED)
        for taken in (Taken(**fields) for fields in kept.feeds)
    ]
    order = list(Outcome)
    results.sort(key=lambda it: (it.outcome != Outcome.FAILED, not it.taken.notes, order.index(it.outcome)))
    return Report(kept.at, tuple(results), tuple(kept.problems))


def _outcome(state: str, paused: bool, *, is_due: bool) -> Outcome:
    if paused:
        return Outcome.PAUSED
    if state == Feed.State.NEW or (state == Feed.State.WAITING and is_due):
        return Outcome.PENDING
    if state == Feed.State.WAITING:
        return Outcome.WAITING
    return Outcome.ADDED if state == Feed.State.OK else Outcome.FAILED
