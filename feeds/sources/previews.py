"""Looking at an address before following it. The page and the commands both come through here."""

from collections.abc import Callable, Sequence
from functools import partial

from django.db import transaction
from django.utils import timezone

from feeds.models import Feed, Preview, PreviewChoice, Snapshot, Subscription, User
from feeds.models.fetching import FetchSettings
from feeds.models.locks import ENTRIES_LOCK, serialized
from feeds.sources.leases import still_held
from feeds.sources.polling import Poll, record_success
from feeds.sources.subscriptions import follow, follow_again
from feeds.sources.visitor import Visitor
from scrapers.article.teasers import is_teaser
from scrapers.errors import ScrapeError
from scrapers.listing.rules import Rules, rules_as_json
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.links import url_key
from scrapers.net.addresses import spellings, split_credentials
from scrapers.net.client import Request
from scrapers.net.sites import site_of
from scrapers.preview.source import Source, Way
from scrapers.preview.survey import Means, NothingToFollow, Stage, Survey

# Someone is waiting, and a dead https port is followed by a try at http.
PREVIEW_SECONDS = 15


def urls_for(address: str, settings: FetchSettings) -> list[str]:
    """What to try. A password in the address moves into `settings`."""
    urls = spellings(address)
    settings.profile = split_credentials(urls[0], settings.profile)[1]
    return [split_credentials(url, settings.profile)[0] for url in urls]


def means_for(
    settings: FetchSettings, visitor: Visitor, rules: Rules = (), report: Callable[[Stage], None] = lambda stage: None
) -> Means:
    return Means(
        fetch=lambda url: visitor.fetch(Request(url, settings.profile, seconds=PREVIEW_SECONDS)).page,
        check_robots=partial(visitor.check_robots, settings=settings),
        render=partial(visitor.render, settings=settings, rules=rules),
        data=partial(visitor.data, settings=settings),
        report=report,
    )


def create_preview(user: User, address: str, settings: FetchSettings, **fields: bool) -> Preview:
    urls = urls_for(address, settings)
    preview = Preview(user=user, urls=urls, site=site_of(urls[0]), **fields)
    preview.copy_settings_from(settings)
    preview.save()
    return preview


@transaction.atomic
def store_survey(preview: Preview, found: Survey) -> None:
    if not _finish(preview, found.note):
        return
    snapshots = {page: Snapshot.of(page) for page in {source.page for source in found.sources}}
    Snapshot.objects.bulk_create(snapshots.values())
    for source in found.sources:
        describe(PreviewChoice(preview=preview, snapshot=snapshots[source.page]), source).save()


@transaction.atomic
def store_page(preview: Preview, bare: Source, problem: str = "") -> None:
    """A page with no rules yet."""
    if _finish(preview, problem):
        snapshot = Snapshot.of(bare.page)
        snapshot.save()
        preview.choices.create(snapshot=snapshot, way=bare.way, url=bare.url, rules=[], js_reason=bare.js_reason)


def store_failure(preview: Preview, error: ScrapeError) -> None:
    if isinstance(error, NothingToFollow):
        store_page(preview, error.bare, str(error))
    else:
        _finish(preview, str(error))


def describe(choice: PreviewChoice, source: Source) -> PreviewChoice:
    items = source.document.items
    choice.way, choice.url, choice.js_reason = source.way, source.url, source.js_reason
    choice.rules = rules_as_json(source.rules) or None
    choice.endpoint = source.endpoint.as_json() if source.endpoint else None
    choice.title, choice.count = source.document.title, len(items)
    choice.first_title = items[0].title if items else ""
    return choice


def _finish(preview: Preview, problem: str) -> bool:
    ours = still_held(preview)
    return bool(ours.update(lease=None, due_at=None, problem=problem))


def wants_full_text(source: Source) -> bool:
    return bool(source.rules) or is_teaser(source.document.items)


def follow_source(
    user: User, source: Source, settings: FetchSettings, *, full_text: bool, rules_typed: bool = False
) -> tuple[Subscription, bool]:
    """Subscribe, and store the items that the preview found, so that there is something to read at once."""
    draft = draft_feed(source.url, settings, source.rules, rules_typed=rules_typed)
    if not source.rules:
        # A feed is never rendered, so that choice must not keep it from being shared.
        draft.rendering, draft.actions = Feed.Rendering.AUTO, []
    elif source.way is Way.RENDERED:
        draft.js_rendered, draft.js_reason, draft.rendered_at = True, source.js_reason, timezone.now()
        draft.endpoint = source.endpoint.as_json() if source.endpoint else None
    items = source.document.items
    if source.rules and not (rules_typed or draft.is_customised) and (same := _following_same_list(user, source)):
        return follow_again(same, full_text=full_text), False
    # Undated posts sort by arrival, so they must arrive together with those of the older pages.
    must_wait = source.has_older_pages and not draft.js_rendered and not all(item.published for item in items)
    with serialized(ENTRIES_LOCK):
        subscription, created = follow(user, draft, source.rules, full_text=full_text)
        if draft.pk and items and not must_wait:
            # A real poll follows at once, for the validators and the older pages. A render is too dear to repeat.
            soon = {"backfilled": True} if draft.js_rendered else {"due_at": timezone.now()}
            record_success(draft, Poll(source.document, snapshot=source.page if source.rules else None, changes=soon))
    return subscription, created


def _following_same_list(user: User, source: Source) -> Subscription | None:
    """Rules inferred on another day can differ, and still find the list that the user follows."""
    links = {fingerprint(url_key(item.url)) for item in source.document.items}
    same_page = user.subscriptions.filter(feed__url_hash=fingerprint(source.url), feed__feed_type=Feed.Type.SPA_LISTING)
    return next(
        (one for one in same_page if one.feed.entries.filter(url_hash__in=links).count() * 2 > len(links)), None
    )


def draft_feed(url: str, settings: FetchSettings, rules: Sequence[object] = (), *, rules_typed: bool = False) -> Feed:
    draft = Feed(url=url, feed_type=Feed.Type.SPA_LISTING if rules else Feed.Type.XML, rules_typed=rules_typed)
    draft.copy_settings_from(settings)
    return draft
