"""What to ask a feed's server, and recording how the poll went."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from feeds.models import Entry, Feed, FeedEvent
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.models.prepared import Prepared, slot
from feeds.models.rows import insert_rows, update_row
from feeds.notifications.events import announce_break
from feeds.sources import intervals
from feeds.sources.icons import icon_for
from feeds.sources.ingest import MAX_TITLE_LENGTH, Incoming, ingest, prepare
from feeds.sources.moves import move
from feeds.sources.rule_changes import adopt_repair, keep_snapshot
from feeds.sources.tally import Outcome, Result
from feeds.sources.visitor import SiteBusy
from scrapers.errors import Deferred, ScrapeError
from scrapers.listing.rules import Rules, rules_as_json
from scrapers.markup.text import shorten, without_controls
from scrapers.net.client import Request
from scrapers.net.errors import StatusError
from scrapers.net.response import Response, Validators
from scrapers.page import Page
from scrapers.syndication.document import ParsedFeed

# Some servers answer 304 whatever has changed, so every so often they are asked without validators.
MAX_CONDITIONAL_POLLS = 10
MAX_CONDITIONAL_AGE = timedelta(days=3)
MAX_PROBLEM_LENGTH = 600
_ACCEPT_FEED = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
_ACCEPT_LISTING = "text/html, application/xhtml+xml, application/json;q=0.9, */*;q=0.8"
# What a worker learns about a listing holds whether or not the poll then succeeds.
_LEARNED = ("js_rendered", "js_reason", "rendered_at", "endpoint")


@dataclass(frozen=True)
class Poll:
    """A successful poll. It has no document where the server said that nothing had changed."""

    document: ParsedFeed | None = None
    # None where the feed's own address was not asked: a render, or its endpoint.
    response: Response | None = None
    snapshot: Page | None = None
    repaired_rules: Rules = ()
    notes: tuple[str, ...] = ()
    changes: Mapping[str, Any] = field(default_factory=dict)


class Broken(ScrapeError):
    """The page came, but its rules no longer find its posts."""

    def __init__(self, message: str, page: Page, suggestion: Rules = ()) -> None:
        super().__init__(message)
        self.page = page
        self.suggestion = suggestion


def poll_request(feed: Feed) -> Request:
    recent = feed.downloaded_at is not None and timezone.now() - feed.downloaded_at < MAX_CONDITIONAL_AGE
    # A 304 would not prove that the new address holds the feed.
    conditional = recent and feed.polls_since_download < MAX_CONDITIONAL_POLLS and not feed.moved_to
    validators = Validators(feed.etag, feed.last_modified) if conditional else Validators()
    accept = _ACCEPT_LISTING if feed.is_listing else _ACCEPT_FEED
    return Request(feed.url, feed.profile, {"Accept": accept, **validators.as_headers()})


def record_success(feed: Feed, poll: Poll) -> Outcome:
    return store_poll(feed, prepared(feed, poll))


def prepared(feed: Feed, poll: Poll) -> tuple[Poll, list[Incoming]]:
    """All that can be done before the database is locked."""
    return poll, prepare(feed, poll.document.items) if poll.document else []


def store_poll(feed: Feed, ready: tuple[Poll, list[Incoming]]) -> Outcome:
    """Store what the poll found and release the feed. Nothing is stored if the lease has been taken back."""
    poll, incoming = ready
    now, document, response = timezone.now(), poll.document, poll.response
    changes = {"state": Feed.State.OK, "problem": "", "failures": 0, "succeeded_at": now, **poll.changes}
    changes |= _response_changes(feed, response, now) if response else {}
    with serialized(ENTRIES_LOCK):
        if not update_row(Feed, _held(feed), {"suspect": False}):
            return Outcome(Result.DEFERRED, "Another worker has taken the feed over.")
        new = ingest(feed, incoming, document.unchanged) if document else []
        if new:
            changes |= _learn_rhythm(feed)
        if document:
            changes |= _document_changes(feed, document)
        wait = intervals.poll_interval(feed, now, response.fresh_seconds if response else 0)
        _release(feed, now, wait, changes)
        if poll.repaired_rules:
            adopt_repair(feed, poll.repaired_rules)
        if poll.snapshot:
            keep_snapshot(feed, poll.snapshot, is_news=bool(new or poll.repaired_rules))
        kind = FeedEvent.Kind.FETCHED if incoming else FeedEvent.Kind.UNCHANGED
        _note(feed, kind, " ".join(poll.notes), len(new))
        if document and response and response.moved_to and response.moved_to == feed.moved_to:
            move(feed.pk, response.moved_to)
    return Outcome(Result.DONE if incoming else Result.UNCHANGED, " ".join(poll.notes), len(new))


@transaction.atomic
def record_failure(feed: Feed, error: ScrapeError) -> None:
    now, problem = timezone.now(), shorten(without_controls(str(error)), MAX_PROBLEM_LENGTH)
    if isinstance(error, SiteBusy):
        _release(feed, now, error.seconds, {"checked_at": feed.checked_at})
    elif isinstance(error, Deferred):
        waiting = {"state": Feed.State.WAITING, "problem": problem}
        if _release(feed, now, error.seconds, waiting) and problem != feed.problem:
            _note(feed, FeedEvent.Kind.DEFERRED, problem)
    else:
        changes = {"state": Feed.State.FAILING, "problem": problem, "failures": feed.failures + 1, "moved_to": ""}
        wait: float | None = intervals.backoff(feed.failures + 1, intervals.poll_interval(feed, now))
        if isinstance(error, StatusError) and error.status == 410:
            changes["state"], wait = Feed.State.GONE, None
        if isinstance(error, Broken):
            changes |= {"state": Feed.State.BROKEN, "suggested_rules": rules_as_json(error.suggestion) or None}
        if _release(feed, now, wait, changes):
            _note(feed, FeedEvent.Kind.FAILED, problem)
            announce_break(feed, is_final=wait is None)
            if isinstance(error, Broken):
                keep_snapshot(feed, error.page, is_news=feed.state != Feed.State.BROKEN)


def _release(feed: Feed, now: datetime, wait: float | None, changes: Mapping[str, Any]) -> bool:
    due_at = None if wait is None else now + timedelta(seconds=wait)
    learned = {name: getattr(feed, name) for name in _LEARNED} if feed.is_listing else {}
    released = {"lease_id": None, "suspect": False, "due_at": due_at, "checked_at": now, **learned, **changes}
    return update_row(Feed, _held(feed), released)


def _held(feed: Feed) -> dict[str, int]:
    return {"id": feed.pk, "lease_id": feed.lease_id} if feed.lease_id else {"id": feed.pk}


def _response_changes(feed: Feed, response: Response, now: datetime) -> dict[str, Any]:
    sent = response.validators
    if response.not_modified:
        return {
            "etag": sent.etag or feed.etag,
            "last_modified": sent.last_modified or feed.last_modified,
            # A move that began since the last download needs two real ones as proof.
            "polls_since_download": MAX_CONDITIONAL_POLLS if response.moved_to else feed.polls_since_download + 1,
        }
    return {
        "etag": sent.etag,
        "last_modified": sent.last_modified,
        "polls_since_download": 0,
        "downloaded_at": now,
        "moved_to": response.moved_to,
    }


def _document_changes(feed: Feed, document: ParsedFeed) -> dict[str, Any]:
    feed.ttl = min(document.ttl_seconds, intervals.LONGEST)
    site_url = document.site_url or feed.site_url
    changes = {
        # A page's title often names its newest post, or a count.
        "title": feed.title if feed.is_listing and feed.title else shorten(document.title, MAX_TITLE_LENGTH),
        "site_url": site_url,
        "language": document.language[:35],
        "ttl": feed.ttl,
        "suggested_rules": None,
        "packed_fingerprints": Feed.pack([*document.unchanged, *(item.fingerprint for item in document.items)]),
    }
    changes["title"] = changes["title"] or feed.title
    if feed.icon_id is None:
        changes["icon_id"] = icon_for(document.icon_url, site_url or feed.url)
    return changes


@Prepared
def _newest_dates() -> QuerySet[Any, Any]:
    return Entry.objects.filter(feed=slot("feed")).order_by("-date").values_list("date")[: intervals.RHYTHM_ENTRIES]


def _learn_rhythm(feed: Feed) -> dict[str, Any]:
    dates = [date for (date,) in _newest_dates(feed=feed.pk)]
    feed.last_posted_at, feed.post_gap = dates[0], intervals.typical_gap(dates)
    return {"last_posted_at": feed.last_posted_at, "post_gap": feed.post_gap}


def _note(feed: Feed, kind: FeedEvent.Kind, message: str, new_entries: int = 0) -> None:
    insert_rows(FeedEvent, [{"feed_id": feed.pk, "kind": kind, "message": message, "new_entries": new_entries}])
