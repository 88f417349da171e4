"""Which entries are archived, who sees the copies, and how long they stay."""

from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from feeds.models import ArchivedPage, ArchiveRequest, Entry, EntryState, Feed, User
from scrapers.net.sites import site_of

# A star that is taken off by mistake must not cost the only copy of a page.
UNSTARRED_GRACE = timedelta(days=1)
# Of the entries that were there before the setting asked for them, this many are queued in an hour.
CATCH_UP = 2000
_WITHOUT_COPY = Q(archived=None) & ~Q(url="")


def request_for_stars(states: QuerySet[EntryState]) -> None:
    """Before they are starred. One that was given up is tried again."""
    if settings.ARCHIVE != "off":
        _request(Entry.objects.filter(_WITHOUT_COPY, pk__in=states.filter(starred=False).values("entry")))


def request_for_arrivals(feed: Feed, entry_ids: list[int]) -> None:
    if settings.ARCHIVE == "all" and feed.feed_type != Feed.Type.IMPORTED:
        _request(Entry.objects.filter(_WITHOUT_COPY, feed=feed, pk__gte=entry_ids[0]))


def catch_up() -> None:
    """For stars that moved to another entry, and for what came while the setting was another."""
    if settings.ARCHIVE != "off":
        wanted = Entry.objects.filter(_wanted("pk", "feed"), _WITHOUT_COPY, archive_request=None)
        _request(wanted.order_by("-pk")[:CATCH_UP])


def drop_unwanted(requests: QuerySet[ArchiveRequest]) -> None:
    requests.exclude(_wanted("entry", "entry__feed")).delete()


def drop_unstarred() -> None:
    """Other copies go with their entries. So no change of the setting ever removes one."""
    if settings.ARCHIVE == "all":
        ArchivedPage.objects.filter(for_stars=True).update(for_stars=False)
    keeps = Q(starred=True) | Q(changed_at__gt=timezone.now() - UNSTARRED_GRACE)
    kept = Exists(EntryState.objects.filter(keeps, entry=OuterRef("entry")))
    ArchivedPage.objects.filter(~kept, for_stars=True).only("pk").delete()


def pages_of(user: User) -> QuerySet[ArchivedPage]:
    """Not those that only others' stars keep, which would give those stars away."""
    own = EntryState.objects.filter(user=user, entry=OuterRef("entry"))
    return ArchivedPage.objects.filter(Exists(own.filter(starred=True)) | Q(Exists(own), for_stars=False))


def page_of(state: EntryState) -> ArchivedPage | None:
    """The one among `pages_of` its user, if any."""
    page: ArchivedPage | None = getattr(state.entry, "archived", None)
    return page if page and (state.starred or not page.for_stars) else None


def problem_of(state: EntryState) -> str:
    """Why a starred entry has no archived page."""
    request = getattr(state.entry, "archive_request", None)
    return request.problem if request and state.starred and not page_of(state) else ""


def carry_over(entry_ids: Mapping[int, int], source: Feed) -> None:
    """Entries of a shared feed have been copied or replaced: those that stand for them get their archived pages."""
    for page in ArchivedPage.objects.filter(entry__feed=source).iterator(100):
        if (heir := entry_ids.get(page.entry_id)) and not ArchivedPage.objects.filter(entry=heir).exists():
            captures = list(page.captures.values_list("pk", flat=True))
            page.pk, page.entry_id = None, heir
            page.save()
            page.captures.add(*captures)


def _wanted(entry: str, feed: str) -> Q:
    starred = Q(**{f"{entry}__in": EntryState.objects.filter(starred=True).values("entry")})
    return starred | ~Q(**{f"{feed}__feed_type": Feed.Type.IMPORTED}) if settings.ARCHIVE == "all" else starred


def _request(entries: QuerySet[Entry]) -> None:
    requests = [ArchiveRequest(entry_id=key, site=site_of(url)) for key, url in entries.values_list("pk", "url")]
    ArchiveRequest.objects.bulk_create(
        requests, update_conflicts=True, unique_fields=["entry"], update_fields=["due_at", "failures", "problem"]
    )
