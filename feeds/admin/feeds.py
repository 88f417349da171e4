from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.defaultfilters import date
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from feeds.jobs.dispatch import refresh_soon, start_now
from feeds.jobs.foreground import fetch_page
from feeds.models import Feed, ListingRule, Subscription
from feeds.reading.access import user_of
from feeds.sources.full_text import request_backfill
from feeds.sources.moves import feeds_at
from feeds.sources.ownership import save_fetch_changes
from feeds.sources.rule_changes import note_rule_change
from feeds.sources.wishes import apply_wishes
from feeds.views.following.fetch_form import FetchForm
from feeds.views.following.full_text import SelectorsForm
from feeds.views.following.snapshots import page_status, snapshot_urls
from feeds.views.following.wording import way_in_use

SHOWN_EVENTS = 10
_SECRETS = ("username", "password", "cookies", "headers", "forget_secrets")


class FeedForm(FetchForm, SelectorsForm):
    class Meta(FetchForm.Meta):
        widgets = {"title": forms.TextInput({"class": "vTextField"}), **SelectorsForm.Meta.widgets}

    def clean(self) -> dict[str, Any]:
        data, feed = super().clean(), self.instance
        if self.errors:
            return data
        # The tick is an explicit choice, which SlashFeed then does not overrule.
        if "js_rendered" in self.changed_data:
            feed.rendering = Feed.Rendering.ALWAYS if data["js_rendered"] else Feed.Rendering.NEVER
        twins = feeds_at(data["url"]).filter(owner=None, feed_type=data["feed_type"]).exclude(pk=feed.pk)
        if feed.owner_id is None and (twin := twins.first()):
            self.add_error("url", _("Feed %d already has this address.") % twin.pk)
        if feed.sealed_secrets and feed.pk and feed.subscriptions.count() > 1:
            self.add_error(None, _("Several users follow this feed, and would all read what these secrets open."))
        return data


class PageForm(FetchForm):
    """Only what it takes to fetch the page of a feed that may not be saved yet."""

    class Meta(FetchForm.Meta):
        fields = ("url", "js_rendered", "ignore_robots", "user_agent", "actions")


class RuleInline(admin.StackedInline[ListingRule, Feed]):
    model = ListingRule

    def get_extra(self, request: HttpRequest, obj: Feed | None = None, **kwargs: Any) -> int:
        return 0 if obj and obj.rules else 1


@admin.register(Feed)
class FeedAdmin(admin.ModelAdmin[Feed]):
    form = FeedForm
    inlines = (RuleInline,)
    list_display = (
        "id",
        "name",
        "kind",
        "js_rendered",
        "scraper_enabled",
        "subscribers",
        "last_result",
        "checked",
    )
    list_display_links = ("name",)
    list_filter = ("state", "feed_type", "js_rendered", "scraper_enabled")
    search_fields = ("title", "url")
    actions = ("refresh", "fetch_full_text")
    readonly_fields = ("owner", "way", "last_result", "succeeded_at", "due_at", "history")

    class Media:
        css = {"all": ("css/following.css",)}

    def get_fieldsets(self, request: HttpRequest, obj: Feed | None = None) -> Any:
        folded = ("collapse",)
        return [
            (None, {"fields": ("url", "title", "feed_type", "js_rendered", "scraper_enabled")}),
            *([(_("Last result"), {"fields": self.readonly_fields})] if obj else []),
            (_("Full text"), {"fields": ("body_selector", "remove_selectors"), "classes": folded}),
            (_("Fetching"), {"fields": ("ignore_robots", "user_agent", *_SECRETS, "actions"), "classes": folded}),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feed]:
        return super().get_queryset(request).annotate(subscriber_count=Count("subscriptions"))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.page_view))
        return [path("<id:key>/page/", view, name="feeds_feed_page"), *super().get_urls()]

    def page_view(self, request: HttpRequest, key: int) -> HttpResponse:
        """For "Test rules": the page that the unsaved form describes. A new feed has the key 0."""
        if not (self.has_change_permission(request) if key else self.has_add_permission(request)):
            raise PermissionDenied
        form = PageForm(request.POST, instance=Feed.objects.filter(pk=key).first())
        if not form.is_valid():
            return JsonResponse(
                {"error": " ".join(f"{form[name].label}: {why[0]}" for name, why in form.errors.items())}
            )
        feed = form.instance
        return page_status(fetch_page(user_of(request), feed.url, feed, rendered=feed.js_rendered))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        feed = context["original"]
        context["fetch_url"] = reverse("admin:feeds_feed_page", args=[feed.pk if feed else 0])
        context["urls"] = snapshot_urls(feed and feed.snapshots.values_list("pk", flat=True).first())
        return super().render_change_form(request, context, *args, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would list every entry and mark."""
        return [str(feed) for feed in objs], {}, set(), []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        feed: Feed = form.instance
        former = feed.rules
        super().save_related(request, form, formsets, change)
        if feed.rules != former:
            feed.rules_typed = True
            note_rule_change(feed, former, "Staff changed the rules.")
        if not change:
            Subscription.objects.create(user=user_of(request), feed=feed)
        subscribers = list(feed.subscriptions.values_list("user", flat=True))
        if feed.sealed_secrets and subscribers:
            feed.owner_id = subscribers[0]
        save_fetch_changes(feed)
        if "scraper_enabled" in form.changed_data:
            feed.subscriptions.update(full_text=feed.scraper_enabled)
        if feed.scraper_enabled:
            request_backfill(feed)
        if subscribers:
            apply_wishes(feed)
        start_now(feed)

    @admin.display(description=_("name"), ordering="title")
    def name(self, feed: Feed) -> str:
        return str(feed)

    @admin.display(description=_("type"), ordering="feed_type")
    def kind(self, feed: Feed) -> str:
        return feed.get_feed_type_display().partition(" (")[0]

    @admin.display(description=_("last checked"), ordering="checked_at")
    def checked(self, feed: Feed) -> str | None:
        return date(timezone.localtime(feed.checked_at), "j M Y, H:i") if feed.checked_at else None

    @admin.display(description=_("subscribers"), ordering="subscriber_count")
    def subscribers(self, feed: Any) -> int:
        return int(feed.subscriber_count)

    @admin.display(description=_("last result"), ordering="state")
    def last_result(self, feed: Feed) -> str:
        return f"{feed.get_state_display()}. {feed.problem}" if feed.problem else feed.get_state_display()

    @admin.display(description=_("source"))
    def way(self, feed: Feed) -> str:
        return f"{way_in_use(feed)}. {feed.js_reason}".strip()

    @admin.display(description=_("history"))
    def history(self, feed: Feed) -> str:
        rows = (
            (date(timezone.localtime(event.at), "j M H:i"), event.get_kind_display(), event.new_entries, event.message)
            for event in feed.events.all()[:SHOWN_EVENTS]
        )
        return format_html_join("", "<div>{} · {} · +{} {}</div>", rows)

    @admin.action(description=_("Refresh the selected feeds now"), permissions=["change"])
    def refresh(self, request: HttpRequest, feeds: QuerySet[Feed]) -> None:
        refresh_soon(feeds)
        self.message_user(request, _("They are being refreshed. Reload to see the results."))

    @admin.action(description=_("Fetch the full text of the selected feeds again"), permissions=["change"])
    def fetch_full_text(self, request: HttpRequest, feeds: QuerySet[Feed]) -> None:
        for feed in feeds:
            request_backfill(feed, redo=True)
        self.message_user(request, _("Their entries' pages will be fetched again."))
