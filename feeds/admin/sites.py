from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from feeds.jobs.dispatch import refresh_soon
from feeds.models import Feed, Site
from feeds.sources import pacing


@admin.register(Site)
class SiteAdmin(admin.ModelAdmin[Site]):
    """The sites that have asked, by Retry-After, to be left alone."""

    list_display = ("name", "held_until")
    list_display_links = None
    actions = ("release",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return pacing.held_sites()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Site | None = None) -> bool:
        return False

    @admin.action(description=_("Stop waiting for the selected sites"), permissions=["change"])
    def release(self, request: HttpRequest, sites: QuerySet[Site]) -> None:
        names = list(sites.values_list("name", flat=True))
        pacing.release(sites)
        refresh_soon(Feed.objects.filter(site__in=names).exclude(problem=""))
        self.message_user(request, _("Their feeds will be fetched again."))
