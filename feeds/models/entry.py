from django.db import models

from feeds.models.feed import Feed
from feeds.models.work import Work

# More than the widest list shows.
SUMMARY_LENGTH = 200
IDENTITY_COLUMNS = ("guid_hash", "url_hash", "title_hash", "text_hash", "date_hash")


class Recognisable(models.Model):
    """By these an item is recognised when it comes again."""

    fingerprint = models.BigIntegerField(default=0)
    guid_hash = models.BigIntegerField(default=0)
    url_hash = models.BigIntegerField(default=0)
    title_hash = models.BigIntegerField(default=0)
    text_hash = models.BigIntegerField(default=0)
    date_hash = models.BigIntegerField(default=0)

    class Meta:
        abstract = True


class Entry(Recognisable):
    """Narrow, because lists read many. Ids only grow, and are never used again."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="entries", db_index=False)
    url = models.TextField(blank=True)
    title = models.TextField(blank=True)
    author = models.TextField(blank=True)
    # A line of plain text, for lists.
    summary = models.TextField(blank=True)
    image_url = models.TextField(blank=True)
    # As the source states it.
    published = models.DateTimeField(null=True)
    arrived = models.DateTimeField()
    # What lists show and sort by: the stated date, but no later than the arrival.
    date = models.DateTimeField()
    # It came with the first fetch or from older pages, and so was never news.
    in_backlog = models.BooleanField(default=False)
    # Until when it is, or was, kept from sync clients for its full text to come. Null if it never was.
    held_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            # With the hashes, so that looking for an item among years of entries reads a few pages, not one for each.
            models.Index(fields=["feed", "date", "fingerprint", *IDENTITY_COLUMNS], name="entry_by_feed"),
            models.Index(fields=["held_until"], condition=models.Q(held_until__isnull=False), name="entry_held"),
        ]

    def __str__(self) -> str:
        return self.title or self.summary


class EntryBody(models.Model):
    """Both texts are sanitised HTML."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="body")
    feed_html = models.TextField(blank=True)
    full_html = models.TextField(blank=True)
    # Why there is no full text, once that has been tried.
    full_text_note = models.TextField(blank=True)
    # How often an edit has had the page fetched again.
    refetches = models.PositiveSmallIntegerField(default=0)
    # The fields of scrapers.items.Enclosure.
    enclosures = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.entry_id)


class FullTextRequest(Work):
    """Exists for as long as the entry's page is still to be fetched."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="full_text_request")
    needs_browser = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.entry_id)
