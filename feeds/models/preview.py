from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils import timezone

from feeds.models.fetching import FetchSettings
from feeds.models.rules import Snapshot
from feeds.models.work import Work
from scrapers.listing.rules import parse_rules

if TYPE_CHECKING:
    from scrapers.preview.source import Source


class Preview(Work, FetchSettings):
    """An address that a user has pasted and not yet subscribed to. It is finished once it is no longer due."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="previews")
    created_at = models.DateTimeField(default=timezone.now)
    # The spellings of the address to try.
    urls = models.JSONField()
    # The page is wanted as it is, to try rules or selectors on.
    page_only = models.BooleanField(default=False)
    needs_browser = models.BooleanField(default=False)
    stage = models.CharField(max_length=20, blank=True)
    # Why it is waiting, or has found nothing, or has found only feeds.
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.site

    @classmethod
    def interrupted_changes(cls, message: str) -> dict[str, str | None]:
        return {"problem": message, "due_at": None}

    @property
    def is_finished(self) -> bool:
        return self.due_at is None


class PreviewChoice(models.Model):
    """One way of following it, with the page that was fetched or rendered, so that subscribing asks for neither."""

    preview = models.ForeignKey(Preview, models.CASCADE, related_name="choices")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="choices")
    way = models.CharField(max_length=20)
    url = models.TextField()
    # Null for a feed. Empty for a page in which no list was found, but on which one can still be pointed out.
    rules = models.JSONField(null=True)
    rules_typed = models.BooleanField(default=False)
    js_reason = models.TextField(blank=True)
    endpoint = models.JSONField(null=True)
    # For the list of choices, which should not have to parse them all.
    title = models.TextField(blank=True)
    first_title = models.TextField(blank=True)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title

    @property
    def source(self) -> Source:
        # Late, or every command would load all the parsers.
        from scrapers.listing.data.endpoint import Endpoint
        from scrapers.preview.source import Source, Way

        rules = parse_rules(self.rules) if self.rules else ()
        endpoint = Endpoint.from_json(self.endpoint) if self.endpoint else None
        return Source(Way(self.way), self.url, self.snapshot.page, rules, self.js_reason, endpoint)
