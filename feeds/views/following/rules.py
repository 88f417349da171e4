"""The rule editor, for a listing that is followed and for one that is being previewed."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feeds.jobs.dispatch import start_now
from feeds.jobs.foreground import fetch_page
from feeds.models import FeedEvent, ListingRule, Subscription
from feeds.reading.access import choice_of, subscription_of, user_of
from feeds.sources.ownership import own_feed, set_rules
from feeds.sources.previews import describe
from feeds.views.following.snapshots import page_status, snapshot_urls
from scrapers.errors import ScrapeError
from scrapers.listing.rules import FIELDS, MAX_RULES, Rules, parse_rules


class RuleForm(forms.ModelForm[ListingRule]):
    class Meta:
        model = ListingRule
        fields = FIELDS
        widgets = {name: forms.TextInput({"spellcheck": "false", "autocapitalize": "none"}) for name in FIELDS}


class BaseRuleFormSet(forms.BaseFormSet[RuleForm]):
    rules: Rules = ()

    def clean(self) -> None:
        if not any(self.errors):
            kept = [form for form in self.forms if form.cleaned_data and not form.cleaned_data["DELETE"]]
            self.rules = tuple(form.instance.rule for form in kept)
            if not self.rules:
                raise forms.ValidationError(_("Click a post's title, or type a post selector."))


RuleFormSet = forms.formset_factory(
    RuleForm,
    BaseRuleFormSet,
    extra=0,
    can_delete=True,
    max_num=MAX_RULES,
    validate_max=True,
    absolute_max=2 * MAX_RULES,
)


def edit_subscription(request: HttpRequest, key: int) -> HttpResponse:
    subscription = _listing_of(request, key)
    feed = subscription.feed
    suggested = parse_rules(feed.suggested_rules) if feed.suggested_rules else ()
    formset = _formset(request, () if "current" in request.GET else suggested, feed.rules)
    if formset.is_valid():
        _save(request, subscription, formset.rules, _("You changed the rules."))
        return redirect("subscription", key)
    context = {
        "name": str(subscription),
        "back": reverse("subscription_settings", args=[key]),
        "fetch_url": reverse("rule_editor_page", args=[key]),
        "is_suggestion": bool(suggested) and "current" not in request.GET,
    }
    snapshots = list(feed.snapshots.only("feed", "taken_at"))
    return _editor(request, formset, snapshots[0].pk if snapshots else None, {**context, "snapshots": snapshots})


def edit_choice(request: HttpRequest, key: int) -> HttpResponse:
    choice = choice_of(user_of(request), key)
    if choice.rules is None:
        raise Http404
    source, back = choice.source, reverse("preview", args=[choice.preview_id])
    formset = _formset(request, source.rules)
    if formset.is_valid():
        try:
            if formset.rules != source.rules:
                choice.rules_typed = True
                describe(choice, replace(source, rules=formset.rules, endpoint=None)).save()
            return redirect(f"{back}?choice={choice.pk}")
        except ScrapeError as error:
            messages.error(request, str(error))
    return _editor(request, formset, choice.snapshot_id, {"name": choice.title or choice.preview.site, "back": back})


@require_POST
def fetch_again(request: HttpRequest, key: int) -> HttpResponse:
    feed = _listing_of(request, key).feed
    return page_status(fetch_page(user_of(request), feed.url, feed, rendered=feed.js_rendered))


@require_POST
def restore(request: HttpRequest, key: int, event_id: int) -> HttpResponse:
    subscription = _listing_of(request, key)
    event = get_object_or_404(subscription.feed.events, pk=event_id, kind=FeedEvent.Kind.RULES_CHANGED)
    _save(request, subscription, parse_rules(event.former_rules), _("You went back to earlier rules."))
    return redirect("subscription_settings", key)


def _listing_of(request: HttpRequest, key: int) -> Subscription:
    subscription = subscription_of(user_of(request), key)
    if not subscription.feed.is_listing:
        raise Http404
    return subscription


def _formset(request: HttpRequest, *candidates: Rules) -> BaseRuleFormSet:
    """Starts with the first of the candidates that has any rules."""
    initial = [asdict(rule) for rule in next(filter(None, candidates), ())] or [{}]
    # Named as the admin names its inlines, so that one script serves both.
    formset = RuleFormSet(request.POST or None, initial=None if request.POST else initial, prefix="listing_rules")
    assert isinstance(formset, BaseRuleFormSet)
    return formset


def _save(request: HttpRequest, subscription: Subscription, rules: Rules, reason: str) -> None:
    with transaction.atomic():
        feed = own_feed(subscription)
        set_rules(feed, rules, reason)
        start_now(feed)
    messages.success(request, _("The rules are saved."))


def _editor(
    request: HttpRequest, formset: BaseRuleFormSet, snapshot_id: int | None, context: dict[str, Any]
) -> HttpResponse:
    return render(request, "following/rules.html", {"formset": formset, "urls": snapshot_urls(snapshot_id), **context})
