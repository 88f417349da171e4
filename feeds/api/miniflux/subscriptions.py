"""Feeds, which are our subscriptions."""

from base64 import b64encode
from typing import Annotated

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import Router
from pydantic import Field

from feeds.api.adding import add_by_address, survey_of
from feeds.api.miniflux import shapes
from feeds.api.miniflux.catalogue import Catalogue
from feeds.api.miniflux.feed_settings import (
    FeedChanges,
    FeedSettings,
    Fetching,
    apply_settings,
    check_settings,
    fetch_form,
)
from feeds.api.miniflux.listings import RulesField, rules_from
from feeds.api.miniflux.wire import Id, Refused, Text, no_content, replies, reply
from feeds.jobs.dispatch import dispatch, refresh_soon, start_now
from feeds.jobs.foreground import poll_now
from feeds.models import Feed, Icon
from feeds.reading import counts, marks
from feeds.reading.access import icon_of, subscription_of, user_of
from feeds.reading.timeline import states_in
from feeds.sources import opml
from feeds.sources.import_report import keep_report
from feeds.sources.subscriptions import unfollow
from scrapers.preview.source import Source
from scrapers.preview.survey import NothingToFollow
from scrapers.syndication.opml import MAX_OPML_BYTES, read_opml

router = Router(tags=["Feeds"])

_XML = {"text/xml": {"schema": {"type": "string"}}}
# An Atom feed's root element comes within this many bytes.
_ROOT_BYTES = 2000


class NewFeedRequest(FeedSettings):
    feed_url: Annotated[Text, Field(description="A feed, or any page that SlashFeed can follow.")]
    listing_rules: RulesField = None


class DiscoverRequest(Fetching):
    url: Text


@router.get("/feeds", response=replies(200, list[shapes.Feed]))
def list_feeds(request: HttpRequest) -> HttpResponse:
    return reply(sorted(Catalogue(user_of(request)).feeds().values(), key=lambda it: it.title.casefold()))


@router.post("/feeds", response=replies(201, shapes.NewFeed))
def create_feed(request: HttpRequest, body: NewFeedRequest) -> HttpResponse:
    """Returns once the first entries are stored. A page with no feed has its rules inferred, unless they are given."""
    user, rules = user_of(request), rules_from(body.listing_rules)
    catalogue = Catalogue(user)
    body.title = body.title or None
    check_settings(catalogue, body)
    wanted = fetch_form(Feed(), body.feed_url, body).instance
    exists = Refused(_("This feed already exists."))
    if not rules and user.subscriptions.filter(feed__url=wanted.url).exists():
        raise exists
    # With selectors, full text is turned on only once they are stored.
    full_text = False if body.scraper_rules else body.crawler
    subscription, created = add_by_address(user, body.feed_url, wanted, full_text=full_text, rules=rules)
    if not created:
        raise exists
    apply_settings(catalogue, subscription, body)
    return reply(shapes.NewFeed(subscription.pk), 201)


@router.get("/feeds/counters", response=replies(200, shapes.Counters))
def count_entries(request: HttpRequest) -> HttpResponse:
    """By the id of the feed. Those with none are left out."""
    found = counts.read_by_subscription(user_of(request)), counts.unread_by_subscription(user_of(request))
    return reply(shapes.Counters(*({str(key): count for key, count in one.items()} for one in found)))


@router.put("/feeds/refresh", response=replies(204))
def refresh_all_feeds(request: HttpRequest) -> HttpResponse:
    """Hands them to the workers, and returns at once."""
    fetched = Feed.objects.exclude(feed_type=Feed.Type.IMPORTED)
    refresh_soon(fetched.filter(subscriptions__user=user_of(request), subscriptions__paused=False))
    return no_content()


@router.get("/feeds/{feed_id}", response=replies(200, shapes.Feed))
def get_feed(request: HttpRequest, feed_id: Id) -> HttpResponse:
    subscription = subscription_of(user_of(request), feed_id)
    return reply(Catalogue(user_of(request)).feeds([subscription.pk])[feed_id])


@router.put("/feeds/{feed_id}", response=replies(201, shapes.Feed))
def update_feed(request: HttpRequest, feed_id: Id, body: FeedChanges) -> HttpResponse:
    """Changing what is fetched gives you your own copy of a feed that others follow too. Its entries get new ids."""
    subscription, catalogue = subscription_of(user_of(request), feed_id), Catalogue(user_of(request))
    check_settings(catalogue, body)
    feed, fetching = subscription.feed, None
    if feed.feed_type != Feed.Type.IMPORTED:
        url = feed.url if body.feed_url is None else body.feed_url
        fetching = fetch_form(feed, url, body, forget_secrets=bool(body.forget_secrets))
    apply_settings(catalogue, subscription, body, fetching)
    return reply(catalogue.feeds([feed_id])[feed_id], 201)


@router.delete("/feeds/{feed_id}", response=replies(204))
def delete_feed(request: HttpRequest, feed_id: Id) -> HttpResponse:
    unfollow([subscription_of(user_of(request), feed_id)])
    return no_content()


@router.put("/feeds/{feed_id}/refresh", response=replies(204))
def refresh_feed(request: HttpRequest, feed_id: Id) -> HttpResponse:
    """Returns once the feed is fetched, with its problem if that failed. A render is left to the workers."""
    feed = subscription_of(user_of(request), feed_id).feed
    if feed.js_rendered:
        start_now(feed)
        return no_content()
    poll_now([feed.pk], forced=True)
    dispatch()
    if problem := subscription_of(user_of(request), feed_id).feed.problem:
        raise Refused(problem)
    return no_content()


@router.put("/feeds/{feed_id}/mark-all-as-read", response=replies(204))
def mark_feed_read(request: HttpRequest, feed_id: Id) -> HttpResponse:
    marks.mark_read(states_in(user_of(request), subscription_of(user_of(request), feed_id)))
    return no_content()


@router.get("/feeds/{feed_id}/icon", response=replies(200, shapes.Icon))
def get_feed_icon(request: HttpRequest, feed_id: Id) -> HttpResponse:
    return _icon(subscription_of(user_of(request), feed_id).feed.icon)


@router.get("/icons/{icon_id}", response=replies(200, shapes.Icon))
def get_icon(request: HttpRequest, icon_id: Id) -> HttpResponse:
    return _icon(icon_of(user_of(request), icon_id))


@router.post("/discover", response=replies(200, list[shapes.Discovered]))
def discover(request: HttpRequest, body: DiscoverRequest) -> HttpResponse:
    """What can be followed at an address, best first. Each `url` can be given as a `feed_url`."""
    try:
        best, *others = survey_of(user_of(request), body.url, fetch_form(Feed(), body.url, body).instance).sources
    except NothingToFollow as error:
        return reply(shapes.Error(str(error)), 404)
    # The page's address leads to the best source alone, so its other lists cannot be named by one.
    return reply([_discovered(source) for source in (best, *(other for other in others if not other.rules))])


@router.get("/export", response=replies(200), openapi_extra={"responses": {200: {"content": _XML}}})
def export_opml(request: HttpRequest) -> HttpResponse:
    return HttpResponse(opml.export_opml(user_of(request)), "text/xml; charset=utf-8")


@router.post("/import", response=replies(201, shapes.Notice), openapi_extra={"requestBody": {"content": _XML}})
def import_opml(request: HttpRequest) -> HttpResponse:
    """The body is an OPML file. Its feeds are stored as due; the Import page shows how each has fared."""
    found = read_opml(request.read(MAX_OPML_BYTES + 1))
    keep_report(user_of(request), opml.import_outlines(user_of(request), found.outlines), found.problems)
    dispatch()
    return reply(shapes.Notice(" ".join((_("Feeds imported successfully"), *found.problems))), 201)


def _icon(icon: Icon | None) -> HttpResponse:
    if not (icon and icon.data):
        raise Http404
    return reply(shapes.Icon(icon.pk, icon.media_type, f"{icon.media_type};base64,{b64encode(icon.data).decode()}"))


def _discovered(source: Source) -> shapes.Discovered:
    title, start = source.document.title or source.url, source.page.body[:_ROOT_BYTES].lstrip()
    if source.rules:
        return shapes.Discovered(title, source.url, "listing")
    return shapes.Discovered(title, source.url, "json" if start[:1] == b"{" else "atom" if b"<feed" in start else "rss")
