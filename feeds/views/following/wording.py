"""How the ways of following a source are named on the pages."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from feeds.models import Feed
from scrapers.preview.source import Way
from scrapers.preview.survey import Stage

WAYS: dict[str, StrOrPromise] = {
    Way.FEED: _("Feed"),
    Way.PAGE_FEED: _("This page's feed"),
    Way.SITE_FEED: _("The whole site's feed"),
    Way.MARKUP: _("Read from the page"),
    Way.DATA: _("Read from the page's data"),
    Way.RENDERED: _("Read from the page, in a browser"),
}
STAGES: dict[str, StrOrPromise] = {
    Stage.FETCHING: _("Fetching the page"),
    Stage.FEEDS: _("Looking for feeds"),
    Stage.POSTS: _("Looking for posts"),
    Stage.RENDERING: _("Opening the page in a browser"),
}


def way_in_use(feed: Feed) -> StrOrPromise:
    if not feed.is_listing:
        return WAYS[Way.FEED]
    if feed.endpoint:
        return _("Read from the page's own data endpoint, with no browser")
    if feed.js_rendered:
        return WAYS[Way.RENDERED]
    return WAYS[Way.DATA if any(rule.reads_data for rule in feed.rules) else Way.MARKUP]
