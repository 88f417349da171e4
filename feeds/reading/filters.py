"""Running users' filters over entries: as they arrive, when their full text does, or when asked to."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from feeds.models import Entry, EntryState, Filter, Subscription, User
from feeds.models.prepared import Prepared, slots
from feeds.reading.filter_actions import Effect, effects_of
from feeds.search import index
from feeds.search.conditions import Conditions
from feeds.search.query import QueryError, parse_query
from feeds.search.sieve import Sieve

logger = logging.getLogger(__name__)

# Each costs every poll that brings the user something a query or two.
MAX_FILTERS = 200
# Entries asked about at once, whose text is held in memory meanwhile.
_CHUNK = 500

# The ids of the states that each effect is due to.
Due = dict[Effect, set[int]]

_any_filter = Prepared(lambda: Filter.objects.filter(user__in=slots("users")).values_list("pk")[:1])


def filter_arrivals(subscriptions: Sequence[Subscription], entry_ids: Sequence[int]) -> None:
    """The entries are indexed and have their states. Each filter sees them as they came, so order is of no account."""
    user_ids = {one.user_id for one in subscriptions}
    if user_ids and entry_ids and _any_filter(users=user_ids):
        index.flush()
        rules = _active(user_ids)
        for start in range(0, len(entry_ids), _CHUNK):
            _apply(_due(rules, subscriptions, entry_ids[start : start + _CHUNK]))


@contextmanager
def filtering_changes(entry: Entry) -> Iterator[None]:
    """Around a change to an entry's words. Only what was not due before is done, so that nothing is done twice."""
    subscriptions = Subscription.objects.filter(feed=entry.feed_id)
    rules = _active(subscriptions.values_list("user", flat=True))
    followers = list(subscriptions) if rules else []
    before = _due(rules, followers, [entry.pk])
    actions = {effect.action for rule in rules for effect in effects_of(rule)}
    settled = {action: _ids(entry.states.filter(action.settled)) for action in actions if action.settled}
    yield
    # A filter reaches entries older than itself only when the user asks it to.
    due = _due([rule for rule in rules if rule.created_at <= entry.arrived], followers, [entry.pk])
    for effect, state_ids in due.items():
        state_ids.difference_update(before.get(effect, ()), settled.get(effect.action, ()))
    _apply(due)


def apply_to_existing(rule: Filter) -> int:
    """Returns how many entries matched."""
    state_ids = _ids(conditions_of(rule).states())
    with transaction.atomic():
        for effect in effects_of(rule):
            if not effect.action.on_arrival_only:
                effect.apply(state_ids)
    return len(state_ids)


def conditions_of(rule: Filter, subscription_ids: Collection[int] | None = None) -> Conditions:
    """Strict, or `-folder:Work` would match everything once that folder was renamed."""
    return Conditions(rule.user_id, parse_query(rule.query), strict=True, subscriptions=subscription_ids)


def problem_of(rule: Filter) -> str:
    """Why the filter cannot run, if it cannot."""
    try:
        conditions_of(rule, subscription_ids=())
    except QueryError as error:
        return str(error)
    return ""


def hidden_states(user: User) -> QuerySet[EntryState]:
    return EntryState.objects.filter(user=user, hidden=True)


def bring_back(states: QuerySet[EntryState]) -> int:
    return states.update(hidden=False, changed_at=timezone.now())


def _active(user_ids: Iterable[int]) -> list[Filter]:
    return list(Filter.objects.filter(user__in=user_ids, paused=False).select_related("user", "label", "destination"))


def _due(rules: Iterable[Filter], subscriptions: Iterable[Subscription], entry_ids: Sequence[int]) -> Due:
    subscription_ids = [one.pk for one in subscriptions]
    due: Due = defaultdict(set)
    sieve = Sieve(entry_ids)
    for rule in rules:
        with _contained(f"Filter {rule.pk}"), timezone.override(rule.user.time_zone or None):
            if possible := sieve.possible(parse_query(rule.query)):
                state_ids = _ids(conditions_of(rule, subscription_ids).states(possible))
                for effect in effects_of(rule):
                    due[effect].update(state_ids)
    return due


def _apply(due: Due) -> None:
    for effect in sorted(due, key=lambda effect: effect.turn):
        if due[effect]:
            with _contained(f"The filter action {effect.action.setting}"):
                effect.apply(due[effect])


@contextmanager
def _contained(what: str) -> Iterator[None]:
    """One user's filter must not cost anybody their entries."""
    try:
        with transaction.atomic():
            yield
    except QueryError:
        # The list of filters shows it to the one who can mend it.
        pass
    except Exception:
        logger.exception("%s failed, and was skipped.", what)


def _ids(states: QuerySet[EntryState]) -> list[int]:
    return list(states.values_list("pk", flat=True))
