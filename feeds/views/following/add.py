"""Paste, look, confirm."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from feeds.jobs.dispatch import dispatch, start_first_poll, start_now
from feeds.models import Feed, Preview, PreviewChoice, Subscription
from feeds.reading.access import preview_of, user_of
from feeds.sources.previews import create_preview, follow_source, wants_full_text
from feeds.views.following.fetch_form import FetchForm
from feeds.views.following.item_rows import item_rows
from feeds.views.following.subscription_form import NewSubscriptionForm
from feeds.views.following.wording import STAGES, WAYS
from scrapers.preview.survey import Stage

# A preview that no worker has begun by now has none to begin it.
NO_WORKER_SECONDS = 15


def paste(request: HttpRequest) -> HttpResponse:
    form = FetchForm(request.POST or None, initial={"url": request.GET.get("url", "")})
    if not form.is_valid():
        return render(request, "following/add.html", {"form": form})
    with transaction.atomic():
        created = create_preview(user_of(request), request.POST["url"], form.instance)
        start_now(created)
    return redirect("preview", created.pk)


def preview(request: HttpRequest, key: int) -> HttpResponse:
    try:
        found = preview_of(user_of(request), key)
    except Http404:
        messages.warning(request, _("That preview has expired. Paste the address again."))
        return redirect("add_feed")
    if request.headers.get("HX-Request"):
        waiting = render(request, "following/_progress.html", progress_of(found))
        return HttpResponseClientRefresh() if found.is_finished else waiting
    # An address that came with no scheme may have answered only to its second spelling.
    draft = Feed(url=found.urls[0].removeprefix("https://") if len(found.urls) > 1 else found.urls[0])
    draft.copy_settings_from(found)
    draft.sealed_secrets = ""
    context = {"form": FetchForm(instance=draft), **progress_of(found)}
    choices = list(found.choices.all())
    if offered := [choice for choice in choices if choice.rules != []]:
        chosen = next((one for one in offered if str(one.pk) == request.GET.get("choice")), offered[0])
        return _offer(request, context, chosen, offered)
    return render(request, "following/add.html", {**context, "bare": choices[0] if choices else None})


def progress_of(found: Preview) -> dict[str, Any]:
    now = timezone.now()
    unclaimed = not found.stage and not found.needs_browser and not found.is_finished
    return {
        "preview": found,
        "stage": STAGES[Stage.RENDERING if found.needs_browser else found.stage or Stage.FETCHING],
        "waits_for_turn": found.needs_browser and found.lease_id is None,
        "no_worker": unclaimed and (now - found.created_at).total_seconds() > NO_WORKER_SECONDS,
    }


def _offer(
    request: HttpRequest, context: dict[str, Any], chosen: PreviewChoice, offered: list[PreviewChoice]
) -> HttpResponse:
    user, source = user_of(request), chosen.source
    initial = {"title": chosen.title, "full_text": wants_full_text(source)}
    form = NewSubscriptionForm(request.POST or None, instance=Subscription(user=user), initial=initial)
    if form.is_valid():
        return _subscribe(request, chosen)
    context |= {
        "subscribe_form": form,
        "chosen": chosen,
        "way": WAYS[chosen.way],
        "others": [(choice, WAYS[choice.way]) for choice in offered if choice != chosen],
        "existing": user.subscriptions.filter(feed__url=chosen.url).first(),
        **item_rows(source),
    }
    return render(request, "following/add.html", context)


def _subscribe(request: HttpRequest, chosen: PreviewChoice) -> HttpResponse:
    user, full_text = user_of(request), "full_text" in request.POST
    with transaction.atomic():
        subscription, created = follow_source(
            user, chosen.source, chosen.preview, full_text=full_text, rules_typed=chosen.rules_typed
        )
        if created:
            data = request.POST.copy()
            # Left as it was, the name goes on following the feed's own.
            if data.get("title", "").strip() == chosen.title:
                data["title"] = ""
            subscription.feed.refresh_from_db()
            NewSubscriptionForm(data, instance=subscription).save()
    if created:
        start_first_poll(subscription.feed)
    dispatch()
    return redirect("subscription", subscription.pk)
