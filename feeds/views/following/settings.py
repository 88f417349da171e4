"""One subscription's settings."""

from copy import copy

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feeds.jobs.dispatch import dispatch, start_now
from feeds.models import Feed, FeedEvent
from feeds.reading.access import subscription_of, user_of
from feeds.sources.health import activity_of
from feeds.sources.ownership import own_feed, save_fetch_changes
from feeds.sources.subscriptions import unfollow
from feeds.views.following.fetch_form import FetchForm
from feeds.views.following.subscription_form import SubscriptionForm
from feeds.views.following.wording import way_in_use

SHOWN_RULE_CHANGES = 5


def edit(request: HttpRequest, key: int) -> HttpResponse:
    subscription = subscription_of(user_of(request), key)
    feed = subscription.feed
    if feed.feed_type == Feed.Type.IMPORTED:
        return redirect("subscriptions")
    # Forms write into their instances even when they are not valid.
    form = SubscriptionForm(request.POST or None, instance=copy(subscription))
    fetch_form = FetchForm(request.POST or None, instance=copy(feed))
    if form.is_valid() & fetch_form.is_valid():
        with transaction.atomic():
            form.save()
            if fetch_form.has_changed():
                feed = own_feed(form.instance)
                feed.url = fetch_form.instance.url
                feed.copy_settings_from(fetch_form.instance)
                save_fetch_changes(feed)
                start_now(feed)
        dispatch()
        messages.success(request, _("The settings are saved."))
        return redirect("subscription_settings", key)
    form.fields["title"].widget.attrs["placeholder"] = str(feed)
    context = {
        "subscription": subscription,
        "feed": feed,
        "form": form,
        "fetch_form": fetch_form,
        "activity": activity_of(feed),
        "way": way_in_use(feed),
        "rule_changes": feed.events.filter(kind=FeedEvent.Kind.RULES_CHANGED)[:SHOWN_RULE_CHANGES],
        "starred": subscription.states.filter(starred=True).count(),
    }
    return render(request, "following/settings.html", context)


@require_POST
def unsubscribe(request: HttpRequest, key: int) -> HttpResponse:
    subscription = subscription_of(user_of(request), key)
    messages.success(request, _("You no longer follow %s.") % subscription)
    unfollow([subscription])
    return redirect("home")
