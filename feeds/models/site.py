"""What is owed to each site, whichever feed or process is asking."""

from datetime import UTC, datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Site(models.Model):
    """A registrable domain, or an IP address."""

    name = models.CharField(max_length=255, primary_key=True)
    next_request_at = models.DateTimeField(default=LONG_AGO)
    next_render_at = models.DateTimeField(default=LONG_AGO)
    held_until = models.DateTimeField(_("asked us to wait until"), default=LONG_AGO, db_index=True)

    def __str__(self) -> str:
        return self.name


class RobotsFile(models.Model):
    origin = models.CharField(max_length=300, primary_key=True)
    text = models.TextField(blank=True)
    fetched_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.origin
