"""Our own endpoints: seeing what an address gives before following it, and the rules of a listing."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import Router
from pydantic import BaseModel, Field

from feeds.api.adding import survey_of
from feeds.api.miniflux.feed_settings import Fetching, fetch_form
from feeds.api.miniflux.shapes import Shape
from feeds.api.miniflux.wire import Id, Refused, Text, replies, reply
from feeds.jobs.dispatch import start_now
from feeds.models import Feed
from feeds.reading.access import subscription_of, user_of
from feeds.sources.ownership import own_feed, set_rules
from scrapers.items import Item
from scrapers.listing.apply import apply_rules
from scrapers.listing.rules import FIELDS, Rules, parse_rules, rules_as_json
from scrapers.preview.source import Way

router = Router(tags=["Previews and listing rules"])

# Enough to judge a source by. A podcast's whole back catalogue would be megabytes.
MAX_PREVIEWED = 100

_Written = dict[Text, Text | None] | list[dict[Text, Text | None]]
_ABOUT_RULES = Field(
    description=f"An object, or a list of objects, with these fields: {', '.join(FIELDS)}.",
    examples=[{"post_selector": "article", "title_selector": "h2"}],
)
RulesField = Annotated[_Written | None, _ABOUT_RULES]


class PreviewRequest(Fetching):
    url: Text
    rules: RulesField = None


class RulesRequest(BaseModel):
    rules: Annotated[_Written, _ABOUT_RULES]


@dataclass(frozen=True)
class Post(Shape):
    url: str
    title: str
    author: str
    published_at: datetime | None
    image_url: str
    content: str


@dataclass(frozen=True)
class Posts(Shape):
    total: int
    items: list[Post]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Source(Posts):
    way: Way
    url: str
    title: str
    rules: list[dict[str, str]]
    needs_browser: bool


@dataclass(frozen=True)
class FeedRules(Shape):
    rules: list[dict[str, str]]
    inferred: bool
    suggested_rules: list[dict[str, str]]
    needs_browser: bool


def rules_from(written: Any) -> Rules:
    return () if written is None else parse_rules(written)


@router.post("/preview", response=replies(200, list[Source]))
def preview(request: HttpRequest, body: PreviewRequest) -> HttpResponse:
    """The ways of following an address, best first, each with up to 100 of its posts. Nothing is subscribed to."""
    rules, wanted = rules_from(body.rules), fetch_form(Feed(), body.url, body).instance
    sources = (
        Source(
            total=len(source.document.items),
            items=_posts(source.document.items),
            warnings=source.warnings,
            way=source.way,
            url=source.url,
            title=source.document.title,
            rules=rules_as_json(source.rules),
            needs_browser=source.way is Way.RENDERED,
        )
        for source in survey_of(user_of(request), body.url, wanted, rules).sources
    )
    return reply(list(sources))


@router.get("/feeds/{feed_id}/rules", response=replies(200, FeedRules))
def get_rules(request: HttpRequest, feed_id: Id) -> HttpResponse:
    """A feed that is not a listing has none. `suggested_rules` are offered when the page has been redesigned."""
    return _rules_of(subscription_of(user_of(request), feed_id).feed)


@router.put("/feeds/{feed_id}/rules", response=replies(200, FeedRules))
def replace_rules(request: HttpRequest, feed_id: Id, body: RulesRequest) -> HttpResponse:
    """The listing becomes your own, and is fetched again. Its settings page can restore the former rules."""
    subscription = subscription_of(user_of(request), feed_id)
    if (rules := parse_rules(body.rules)) != _listing(subscription.feed).rules:
        with transaction.atomic():
            set_rules(own_feed(subscription), rules, _("The rules were replaced through the API."))
            start_now(subscription.feed)
    return _rules_of(subscription.feed)


@router.post("/feeds/{feed_id}/rules/try", response=replies(200, Posts))
def try_rules(request: HttpRequest, feed_id: Id, body: RulesRequest) -> HttpResponse:
    """On the stored copy of the listing's page. Nothing is fetched or changed."""
    if not (snapshot := _listing(subscription_of(user_of(request), feed_id).feed).snapshots.first()):
        raise Refused(_("There is no copy of the page yet. Refresh the feed first."))
    found = apply_rules(snapshot.page, parse_rules(body.rules))
    return reply(Posts(len(found.items), _posts(found.items), found.warnings))


def _listing(feed: Feed) -> Feed:
    if not feed.is_listing:
        raise Refused(_("Only a listing has rules, and this is a feed."))
    return feed


def _rules_of(feed: Feed) -> HttpResponse:
    inferred = feed.is_listing and not feed.rules_typed
    return reply(FeedRules(rules_as_json(feed.rules), inferred, feed.suggested_rules or [], feed.js_rendered))


def _posts(items: tuple[Item, ...]) -> list[Post]:
    return [Post(it.url, it.title, it.author, it.published, it.image_url, it.content) for it in items[:MAX_PREVIEWED]]
