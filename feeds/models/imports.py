"""What is kept of the files that a user has imported."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from feeds.models.entry import Entry


class OpmlImport(models.Model):
    """The report of a user's latest one."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    # The fields of feeds.sources.opml.Taken, for each feed.
    feeds = models.JSONField(default=list)
    problems = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.at:%Y-%m-%d %H:%M}"


class ImportedEntry(models.Model):
    """Where an entry that came from a file says that it was published."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="imported")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    # The hash of its link, or else of its title or its text.
    key = models.BigIntegerField()
    guid = models.TextField(blank=True)
    feed_url = models.TextField(blank=True)
    feed_title = models.TextField(blank=True)
    site_url = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["user", "key"], name="imported_by_key")]

    def __str__(self) -> str:
        return str(self.entry_id)
