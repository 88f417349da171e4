"""Which entries get their full text, and storing it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from urllib.parse import urldefrag

from django.db.models import F, QuerySet
from django.utils import timezone

from feeds.models import Entry, EntryBody, EntryState, Feed, FullTextRequest, Furniture
from feeds.models.entry import SUMMARY_LENGTH
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.reading.filters import filtering_changes
from feeds.reading.stories import fold
from feeds.search import index
from feeds.sources.twins import Telling, find_twins
from scrapers.article.article import Article, Hints
from scrapers.article.furniture import furniture_of, remember
from scrapers.markup.links import url_key
from scrapers.markup.text import plain_text, shorten
from scrapers.net.sites import site_of

# Of a feed's back catalogue only this many are fetched unasked. The others are when someone opens them.
BACKFILL_ENTRIES = 30
# Some feeds put a count of comments in each item, and so edit it at every poll.
MAX_REFETCHES = 3
# Sync clients fetch an entry only once, so a new one waits for the first attempt at its full text, but no longer.
MAX_HOLD = timedelta(minutes=5)


def request_for_new(feed: Feed, entry_ids: list[int]) -> None:
    if not feed.has_backlog:
        _request(feed, Entry.objects.filter(feed=feed, pk__gte=entry_ids[0]))
    else:
        request_backfill(feed)
    awaiting = Entry.objects.filter(pk__in=FullTextRequest.objects.filter(entry__gte=entry_ids[0]).values("entry"))
    awaiting.update(held_until=F("arrived") + MAX_HOLD)


def request_backfill(feed: Feed, *, redo: bool = False) -> None:
    """For the newest entries that lack it, or with `redo` also for all those that were tried before."""
    newest = Entry.objects.filter(feed=feed).order_by("-date", "-id")
    untried = newest.filter(body__full_html="", body__full_text_note="")
    _request(feed, untried.filter(pk__in=list(newest.values_list("pk", flat=True)[:BACKFILL_ENTRIES])))
    if redo:
        _request(feed, newest.exclude(pk__in=untried.values("pk")))


def request_again(feed: Feed, entry_ids: list[int]) -> None:
    """For entries whose link or text was edited after their pages were tried."""
    tried = EntryBody.objects.filter(entry__in=entry_ids).exclude(full_html="", full_text_note="")
    keys = list(tried.filter(refetches__lt=MAX_REFETCHES).values_list("pk", flat=True))
    EntryBody.objects.filter(pk__in=keys).update(refetches=F("refetches") + 1)
    _request(feed, Entry.objects.filter(pk__in=keys))


def request_one(entry: Entry) -> FullTextRequest | None:
    """None where the entry has no page of its own."""
    _request(entry.feed, Entry.objects.filter(pk=entry.pk))
    return FullTextRequest.objects.filter(entry=entry).first()


def has_own_page(feed: Feed, url: str) -> bool:
    """A changelog's entries are anchors in the listing, whose page is every entry at once."""
    return bool(url) and url_key(urldefrag(url).url) != url_key(urldefrag(feed.url).url)


def _request(feed: Feed, entries: QuerySet[Entry]) -> None:
    wanted: Iterable[tuple[int, str]] = entries.values_list("pk", "url")
    requests = [
        FullTextRequest(entry_id=key, site=site_of(url), due_at=timezone.now())
        for key, url in wanted
        if has_own_page(feed, url)
    ]
    FullTextRequest.objects.bulk_create(requests, ignore_conflicts=True)


def hints_for(entry: Entry) -> Hints:
    """Needs no query where the entry came with its body, its feed and that feed's furniture."""
    furniture = getattr(entry.feed, "furniture", None)
    return Hints(
        title=entry.title,
        teaser=entry.body.feed_html,
        body_selector=entry.feed.body_selector,
        remove_selectors=tuple(filter(None, map(str.strip, entry.feed.remove_selectors.splitlines()))),
        furniture=furniture_of(furniture.memory if furniture else []),
    )


def store_article(entry: Entry, article: Article) -> None:
    """The feed's text stays beside it. What the entry lacks, it takes from the page."""
    telling = Telling.of(entry.title, plain_text(article.content), article.url, article.canonical_url)
    with serialized(ENTRIES_LOCK):
        with filtering_changes(entry):
            _store_article(entry, article, telling.text)
            index.refresh([entry.pk])
        fold(find_twins(entry.feed_id, {entry.pk: telling}))
        _end_hold(entry)


def _store_article(entry: Entry, article: Article, text: str) -> None:
    EntryBody.objects.filter(entry=entry).update(full_html=article.content, full_text_note="")
    EntryState.objects.filter(entry=entry).update(changed_at=timezone.now())
    furniture, _ = Furniture.objects.select_for_update().get_or_create(feed=entry.feed)
    furniture.memory = remember(furniture.memory, article.blocks)
    furniture.save()
    found: dict[str, str | datetime | None] = {
        "title": article.title if entry.feed.is_listing else "",
        "author": article.author,
        "image_url": article.image_url,
        "summary": shorten(text, SUMMARY_LENGTH),
        "published": article.published,
    }
    changes = {name: value for name, value in found.items() if value and not getattr(entry, name)}
    if article.published and not entry.published:
        changes["date"] = min(article.published, entry.arrived)
        EntryState.objects.filter(entry=entry).update(date=changes["date"])
    if changes:
        Entry.objects.filter(pk=entry.pk).update(**changes)


def store_note(entry: Entry, note: str) -> None:
    EntryBody.objects.filter(entry=entry).update(full_text_note=note)
    _end_hold(entry)


def _end_hold(entry: Entry) -> None:
    now = timezone.now()
    Entry.objects.filter(pk=entry.pk, held_until__gt=now).update(held_until=now)
