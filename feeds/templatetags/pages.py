"""What the frame of a page needs to know."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from feeds.models import User

register = template.Library()

# The name of each page's URL, its icon and its title.
_SECTIONS = (
    ("add_feed", "add", _("Add a feed")),
    ("subscriptions", "feed", _("Subscriptions")),
    ("filters", "filter", _("Filters")),
    ("notifications", "bell", _("Notifications")),
    ("health", "health", _("Health")),
    ("transfer", "transfer", _("Import and export")),
    ("apps", "link", _("Apps")),
    ("preferences", "settings", _("Preferences")),
)
_STAFF_SECTIONS = (
    ("status", "info", _("Status")),
    ("admin:feeds_user_changelist", "user", _("Users")),
    ("admin:index", "shield", _("Admin")),
)


@dataclass(frozen=True)
class Section:
    url: str
    icon: str
    title: str
    is_current: bool


@register.simple_tag
def sections(request: HttpRequest) -> list[Section]:
    offered = _SECTIONS + (_STAFF_SECTIONS if request.user.is_staff else ())
    return [
        Section(url := reverse(name), icon, str(title), request.path.startswith(url)) for name, icon, title in offered
    ]


@register.simple_tag
def has_accounts() -> bool:
    return User.objects.exists()
