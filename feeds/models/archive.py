"""Archived pages, and where in which WARC file each part of them is."""

from django.db import models
from django.utils import timezone

from feeds.models.entry import Entry
from feeds.models.work import Work


class ArchiveRequest(Work):
    """Exists while the entry's page is still to be archived, and with no due time once that has been given up."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="archive_request")
    needs_browser = models.BooleanField(default=False)
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.entry_id)


class WarcFile(models.Model):
    """A file in the storage. It never changes."""

    name = models.CharField(max_length=200, unique=True)
    size = models.BigIntegerField()
    # The id of the user whose feeds it is from, or 0 for shared feeds. It outlives the user.
    owner_key = models.BigIntegerField()
    # When it was first found to hold nothing that is needed.
    emptied_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Capture(models.Model):
    """The records of one answer. The pages of one feed share those that are equal, such as their style sheet."""

    file = models.ForeignKey(WarcFile, models.PROTECT, related_name="captures")
    offset = models.BigIntegerField()
    length = models.BigIntegerField()
    # The id of the feed that it was made for, and the key of its exchange.
    key = models.CharField(max_length=60, db_index=True)
    # When it was last written or found for a page. That page is stored a moment later.
    used_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class ArchivedPage(models.Model):
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="archived")
    taken_at = models.DateTimeField()
    # The key of the page's exchange.
    key = models.CharField(max_length=32, db_index=True)
    # It was made for a star, so it is seen only by those who have starred the entry, and goes with the last star.
    for_stars = models.BooleanField()
    # The sanitised article. Empty where the entry's own text is as good.
    html = models.TextField(blank=True)
    # The id of each picture's capture, by its address.
    pictures = models.JSONField(default=dict)
    captures = models.ManyToManyField(Capture, related_name="pages")

    def __str__(self) -> str:
        return str(self.entry_id)
