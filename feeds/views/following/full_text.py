"""Choosing which part of a feed's article pages is the text, with a preview."""

from copy import copy
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from feeds.jobs.dispatch import dispatch
from feeds.jobs.foreground import fetch_page
from feeds.models import Entry, Feed, Preview, Subscription
from feeds.reading.access import subscription_of, user_of
from feeds.reading.display import for_display
from feeds.sources.full_text import hints_for, request_backfill
from feeds.sources.ownership import own_feed
from feeds.sources.wishes import apply_wishes
from feeds.views.proxy import proxied_url
from scrapers.article.extract import extract_article
from scrapers.errors import ScrapeError
from scrapers.markup.selectors import check_selector

MAX_REMOVE_SELECTORS = 50
SAMPLE_ENTRIES = 10


class SelectorsForm(forms.ModelForm[Feed]):
    class Meta:
        model = Feed
        fields = ("body_selector", "remove_selectors")
        widgets = {
            "body_selector": forms.TextInput({"class": "vTextField"}),
            "remove_selectors": forms.Textarea({"rows": 3}),
        }

    def clean_body_selector(self) -> str:
        return self._checked([self.cleaned_data["body_selector"]])

    def clean_remove_selectors(self) -> str:
        return self._checked(self.cleaned_data["remove_selectors"].splitlines())

    def _checked(self, lines: list[str]) -> str:
        selectors = list(filter(None, map(str.strip, lines)))
        if len(selectors) > MAX_REMOVE_SELECTORS:
            raise forms.ValidationError(_("Give at most %d selectors.") % MAX_REMOVE_SELECTORS)
        try:
            for selector in selectors:
                check_selector(selector)
        except ScrapeError as error:
            raise forms.ValidationError(str(error)) from None
        return "\n".join(selectors)


def edit(request: HttpRequest, key: int) -> HttpResponse:
    subscription = subscription_of(user_of(request), key)
    form = SelectorsForm(request.POST or None, instance=copy(subscription.feed))
    if not form.is_valid():
        entries = _with_pages(subscription).order_by("-date", "-id")[:SAMPLE_ENTRIES]
        return render(
            request, "following/article.html", {"subscription": subscription, "form": form, "entries": entries}
        )
    with transaction.atomic():
        feed = own_feed(subscription) if form.has_changed() else subscription.feed
        Feed.objects.filter(pk=feed.pk).update(**form.cleaned_data)
        subscription.full_text = True
        subscription.save(update_fields=["full_text"])
        apply_wishes(feed)
        request_backfill(feed, redo="redo" in request.POST)
    dispatch()
    messages.success(request, _("The selectors are saved."))
    return redirect("subscription_settings", key)


@require_POST
def preview(request: HttpRequest, key: int) -> HttpResponse:
    user = user_of(request)
    subscription = subscription_of(user, key)
    feed = subscription.feed
    form, wanted = SelectorsForm(request.POST, instance=feed), request.POST.get("entry", "")
    entry = _with_pages(subscription).filter(pk=int(wanted[:18]) if wanted.isdecimal() else 0).first()
    context: dict[str, Any] = {}
    try:
        if not form.is_valid():
            raise ScrapeError(" ".join(str(error) for errors in form.errors.values() for error in errors))
        if entry:
            # The page is fetched once, not at each keystroke.
            fetched = user.previews.filter(page_only=True, urls__0=entry.url, problem="").last()
            context = _extracted(fetched or fetch_page(user, entry.url, feed, rendered=False), entry)
    except ScrapeError as error:
        context = {"problem": str(error)}
    return render(request, "following/_article_preview.html", {**context, "key": key})


def _with_pages(subscription: Subscription) -> QuerySet[Entry]:
    return subscription.feed.entries.filter(states__subscription=subscription).exclude(url="")


def _extracted(fetched: Preview, entry: Entry) -> dict[str, Any]:
    if not (choice := fetched.choices.first()):
        return {"problem": fetched.problem, "is_waiting": not fetched.is_finished}
    content = extract_article(choice.snapshot.page, hints_for(entry)).content
    return {"html": SafeString(for_display(content, partial(proxied_url, feed_id=entry.feed_id)))}
