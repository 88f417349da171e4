"""Following any address in one step, taking the choices that the page would offer first."""

import time
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from feeds import outbound
from feeds.jobs.dispatch import dispatch, has_workers, start_first_poll, start_now
from feeds.models import Feed, Subscription, User
from feeds.models.fetching import FetchSettings
from feeds.sources.previews import create_preview, follow_source, means_for, urls_for, wants_full_text
from feeds.sources.visitor import Visitor
from scrapers.browser.renderer import Rendered, RendererUnavailable
from scrapers.errors import ScrapeError
from scrapers.listing.rules import Rules
from scrapers.preview.source import listings_in
from scrapers.preview.survey import Survey, survey

# Under the minute after which proxies and apps give up.
RENDER_WAIT_SECONDS = 50
_LOOK_SECONDS = 0.2


class NotAdded(ScrapeError):
    """A page that needs a browser gave nothing to follow, or not in time."""


class _NeedsBrowser(Exception):
    """Browsers run only in the render workers, which bound how many there are."""


def add_by_address(
    user: User,
    address: str,
    settings: FetchSettings | None = None,
    *,
    full_text: bool | None = None,
    rules: Rules = (),
) -> tuple[Subscription, bool]:
    """The subscription, and whether it is new. Raises ScrapeError. Not to be called inside a transaction.

    With `full_text=None`, listings and feeds of teasers get their full text.
    """
    settings = settings or Feed()
    source = survey_of(user, address, settings, rules).unasked()
    if full_text is None:
        # Adding a feed again must not undo the user's choice.
        full_text = wants_full_text(source) and not user.subscriptions.filter(feed__url=source.url).exists()
    subscription, created = follow_source(user, source, settings, full_text=full_text, rules_typed=bool(rules))
    subscription.feed.refresh_from_db()
    if created:
        start_first_poll(subscription.feed)
    dispatch()
    return subscription, created


def survey_of(user: User, address: str, settings: FetchSettings, rules: Rules = ()) -> Survey:
    """The ways of following an address. A password in it moves into `settings`."""
    urls = urls_for(address, settings)
    try:
        with Visitor(paced=False) as visitor:
            means = replace(means_for(settings, visitor), render=_hand_over)
            return survey(urls, means, rules, render=settings.render_choice)
    except _NeedsBrowser:
        return _rendered_survey(user, address, settings, rules)


def _hand_over(url: str) -> Rendered:
    outbound.renderer()
    if not has_workers():
        raise RendererUnavailable(_("No worker is running to render it. Start SlashFeed with `slashfeed serve`."), 0)
    raise _NeedsBrowser


def _rendered_survey(user: User, address: str, settings: FetchSettings, rules: Rules) -> Survey:
    with transaction.atomic():
        preview = create_preview(user, address, settings, needs_browser=True, page_only=bool(rules))
        start_now(preview)
    give_up = time.monotonic() + RENDER_WAIT_SECONDS
    while not preview.is_finished:
        if time.monotonic() > give_up:
            preview.delete()
            raise NotAdded(
                _("This page needs a browser, and none was free in time. Try again, or add it on SlashFeed's own page.")
            )
        time.sleep(_LOOK_SECONDS)
        preview.refresh_from_db()
    if rules and (bare := preview.choices.first()):
        return Survey(tuple(listings_in(bare.url, bare.snapshot.page, rules, bare.js_reason)))
    if sources := [choice.source for choice in preview.choices.select_related("snapshot") if choice.rules != []]:
        return Survey(tuple(sources), preview.problem)
    raise NotAdded(preview.problem)
