"""What a request may say about a feed, and applying it as the settings pages do."""

from copy import copy
from typing import Annotated, Any

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from feeds.api.miniflux.catalogue import DEFAULT_CATEGORY, Catalogue
from feeds.api.miniflux.wire import Refused, Text, check
from feeds.jobs.dispatch import dispatch, start_now
from feeds.models import Feed, Subscription
from feeds.reading.folders import file_under, take_out
from feeds.sources.opml import MAX_TITLE_LENGTH
from feeds.sources.ownership import own_feed, save_fetch_changes
from feeds.sources.wishes import apply_wishes
from feeds.views.following.fetch_form import FetchForm
from feeds.views.following.full_text import SelectorsForm
from scrapers.markup.links import absolute_url
from scrapers.markup.text import one_line, shorten

_Secret = Annotated[Text | None, Field(description="Never returned. Empty keeps what is stored.")]
_Unsupported = Annotated[Text | None, Field(description="Must be empty: SlashFeed has no such setting.")]
# Taking these in silence would leave the user believing that they hold.
_UNSUPPORTED = (
    *("blocklist_rules", "keeplist_rules", "block_filter_entry_rules", "keep_filter_entry_rules"),
    *("rewrite_rules", "urlrewrite_rules", "proxy_url"),
)


class Fetching(BaseModel):
    username: _Secret = None
    password: _Secret = None
    cookie: _Secret = None
    user_agent: Text | None = None
    rendering: Annotated[Feed.Rendering | None, Field(description="When to use a browser.")] = None


class FeedSettings(Fetching):
    title: Text | None = None
    site_url: Text | None = None
    category_id: int | None = None
    crawler: Annotated[bool | None, Field(description="Fetch each entry's full text.")] = None
    disabled: bool | None = None
    scraper_rules: Annotated[Text | None, Field(description="The selector of an article's body.")] = None
    blocklist_rules: _Unsupported = None
    keeplist_rules: _Unsupported = None
    block_filter_entry_rules: _Unsupported = None
    keep_filter_entry_rules: _Unsupported = None
    rewrite_rules: _Unsupported = None
    urlrewrite_rules: _Unsupported = None
    proxy_url: _Unsupported = None


class FeedChanges(FeedSettings):
    feed_url: Text | None = None
    forget_secrets: Annotated[bool | None, Field(description="Drop the stored password, cookies and headers.")] = None


class _FetchForm(FetchForm):
    actions = None  # type: ignore[assignment]

    class Meta(FetchForm.Meta):
        fields = ("url", "rendering", "user_agent")  # type: ignore[assignment]


def fetch_form(feed: Feed, url: str, asked: Fetching, *, forget_secrets: bool = False) -> FetchForm:
    """Valid, with a copy of the feed as its instance."""
    data: dict[str, Any] = {
        "url": url,
        "rendering": asked.rendering or feed.rendering,
        "user_agent": feed.user_agent if asked.user_agent is None else asked.user_agent,
        "username": asked.username,
        "password": asked.password,
        "cookies": asked.cookie,
        "forget_secrets": forget_secrets,
    }
    form = _FetchForm(data, instance=copy(feed))
    check(form)
    return form


def check_settings(catalogue: Catalogue, asked: FeedSettings) -> None:
    """Before anything is fetched or changed."""
    if asked.category_id and asked.category_id not in catalogue.categories:
        raise Refused(_("This category does not exist or does not belong to this user."))
    if asked.title is not None and not one_line(asked.title):
        raise Refused(_("The feed title cannot be empty."))
    if asked.site_url and not absolute_url("", asked.site_url):
        raise Refused(_("Invalid site URL."))
    if unsupported := [name for name in _UNSUPPORTED if getattr(asked, name)]:
        raise Refused(
            _("SlashFeed has no %s. Leave it empty; to block or keep entries, use a filter.") % unsupported[0]
        )
    check(SelectorsForm({"body_selector": asked.scraper_rules}))


def apply_settings(
    catalogue: Catalogue, subscription: Subscription, asked: FeedSettings, fetching: FetchForm | None = None
) -> None:
    """Apps send back the whole feed as they got it, so only what differs counts as a change."""
    shown = catalogue.feeds([subscription.pk])[subscription.pk]
    if asked.title not in (None, shown.title):
        subscription.title = shorten(one_line(asked.title or ""), MAX_TITLE_LENGTH)
    if asked.site_url not in (None, shown.site_url):
        subscription.site_url = absolute_url("", asked.site_url)
    if asked.crawler is not None:
        subscription.full_text = asked.crawler
    if asked.disabled is not None:
        subscription.paused = asked.disabled
    with transaction.atomic():
        subscription.save(update_fields=["title", "site_url", "full_text", "paused"])
        if asked.category_id and asked.category_id != shown.category.id:
            take_out([subscription.pk])
            file_under([] if asked.category_id == DEFAULT_CATEGORY else [(subscription.pk, asked.category_id)])
        if asked.scraper_rules is not None and (selector := asked.scraper_rules.strip()) != shown.scraper_rules:
            Feed.objects.filter(pk=own_feed(subscription).pk).update(body_selector=selector)
        if fetching and fetching.has_changed():
            feed = own_feed(subscription)
            feed.url = fetching.instance.url
            feed.copy_settings_from(fetching.instance)
            save_fetch_changes(feed)
            start_now(feed)
        apply_wishes(subscription.feed)
    dispatch()
