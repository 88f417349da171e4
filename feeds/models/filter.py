from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds.models.notification import Destination
from feeds.models.searches import MAX_QUERY_LENGTH
from feeds.models.state import Label


class Filter(models.Model):
    """What to do with the entries that match a search, as they arrive. feeds.reading.filter_actions does it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="filters")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    name = models.CharField(_("name"), max_length=200, blank=True)
    query = models.CharField(_("search"), max_length=MAX_QUERY_LENGTH)
    paused = models.BooleanField(_("paused"), default=False)

    mark_read = models.BooleanField(_("Mark as read"), default=False)
    star = models.BooleanField(_("Star"), default=False)
    hide = models.BooleanField(_("Hide"), default=False)
    label = models.ForeignKey(Label, models.SET_NULL, null=True, blank=True, related_name="filters")
    destination = models.ForeignKey(
        Destination, models.SET_NULL, null=True, blank=True, related_name="filters", verbose_name=_("notify")
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or self.query
