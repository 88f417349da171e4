"""The admin: feeds with their rules, sites' holds, and users."""

from importlib import import_module

from django.contrib import admin
from django.contrib.auth.models import Group
from django.utils.translation import gettext_lazy as _
from django_q.models import OrmQ, Schedule, Success

for module in (
    "feeds.admin.feeds",
    "feeds.admin.sites",
    "feeds.admin.users",
    "django.contrib.auth.admin",
    "django_q.admin",
):
    import_module(module)

admin.site.site_header = admin.site.site_title = _("SlashFeed admin")
# The list of feeds needs the room, and the first page has the same four links.
admin.site.enable_nav_sidebar = False
admin.site.index_title = _("Administration")
# Whoever can edit a schedule or a queued task can run any function. The other two are never used.
admin.site.unregister([Schedule, OrmQ, Success, Group])
