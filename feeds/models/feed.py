from array import array
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds.models.fetching import FetchSettings
from feeds.models.icon import Icon
from feeds.models.work import Work
from scrapers.listing.rules import Rules
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.links import MAX_URL_LENGTH
from scrapers.net.sites import site_of


class Feed(Work, FetchSettings):
    """Fetched once for all its subscribers. One with an owner has that subscriber alone."""

    class Type(models.TextChoices):
        XML = "xml", _("Feed (RSS, Atom or JSON Feed)")
        SPA_LISTING = "spa_listing", _("Listing (a page read by rules)")
        IMPORTED = "imported", _("Imported entries (never fetched)")

    class State(models.TextChoices):
        NEW = "new", _("Not fetched yet")
        OK = "ok", _("Working")
        WAITING = "waiting", _("Waiting")
        FAILING = "failing", _("Failing")
        BROKEN = "broken", _("Rules no longer match")
        GONE = "gone", _("Gone")

    url = models.CharField(_("address"), max_length=MAX_URL_LENGTH)
    url_hash = models.BigIntegerField(editable=False, db_index=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="own_feeds")
    feed_type = models.CharField(max_length=20, choices=Type, default=Type.XML)
    title = models.TextField(blank=True)
    site_url = models.TextField(blank=True, editable=False)
    language = models.CharField(max_length=35, blank=True, editable=False)
    icon = models.ForeignKey(Icon, models.SET_NULL, null=True, editable=False, related_name="feeds")

    # Listings.
    js_rendered = models.BooleanField(_("built by JavaScript"), default=False)
    js_reason = models.TextField(blank=True, editable=False)
    rendered_at = models.DateTimeField(null=True, editable=False)
    # The page's own JSON request, which stands in for a render.
    endpoint = models.JSONField(null=True, editable=False)
    # Rules that a person wrote or picked are never replaced without asking.
    rules_typed = models.BooleanField(default=False, editable=False)
    suggested_rules = models.JSONField(null=True, editable=False)
    backfilled = models.BooleanField(default=False, editable=False)

    # Full text.
    scraper_enabled = models.BooleanField(_("fetch full text"), default=False)
    body_selector = models.TextField(_("body selector"), blank=True)
    remove_selectors = models.TextField(_("remove selectors"), blank=True, help_text=_("One on each line."))

    # What the subscribers want, taken together. Intervals are in seconds.
    paused = models.BooleanField(default=False, editable=False)
    fixed_interval = models.PositiveIntegerField(null=True, editable=False)
    adaptive = models.BooleanField(default=True, editable=False)

    # What the last polls found.
    state = models.CharField(max_length=10, choices=State, default=State.NEW, editable=False)
    problem = models.TextField(blank=True, editable=False)
    checked_at = models.DateTimeField(_("last checked"), null=True, editable=False)
    succeeded_at = models.DateTimeField(_("last success"), null=True, editable=False)
    # When subscribers were last told that it had broken.
    break_noted_at = models.DateTimeField(null=True, editable=False)
    last_posted_at = models.DateTimeField(null=True, editable=False)
    post_gap = models.PositiveIntegerField(default=0, editable=False)
    ttl = models.PositiveIntegerField(default=0, editable=False)
    etag = models.TextField(blank=True, editable=False)
    last_modified = models.TextField(blank=True, editable=False)
    downloaded_at = models.DateTimeField(null=True, editable=False)
    polls_since_download = models.PositiveIntegerField(default=0, editable=False)
    # Where a permanent redirect led at the last poll. A second poll that agrees moves the feed.
    moved_to = models.TextField(blank=True, editable=False)
    # The hashes of the addresses that it has moved from, by which an old OPML file still finds it.
    former_url_hashes = models.JSONField(default=list, editable=False)
    # What it stored before its last move may have been for the followers of a secret address alone.
    moved_at = models.DateTimeField(null=True, editable=False)
    has_tombstones = models.BooleanField(default=False, editable=False)
    packed_fingerprints = models.BinaryField(default=b"")

    class Meta:
        indexes = [*Work.Meta.indexes, models.Index(fields=["feed_type", "due_at"], name="feed_due_by_type")]
        constraints = [
            models.UniqueConstraint(
                fields=["url_hash", "feed_type"],
                condition=models.Q(owner=None),
                name="one_shared_feed_for_an_address",
            )
        ]

    def __str__(self) -> str:
        # Not the whole address, which may be a secret.
        return self.title or urlsplit(self.url).hostname or ""

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive_from_url()
        super().save(*args, **kwargs)

    def derive_from_url(self) -> None:
        self.url_hash, self.site = fingerprint(self.url), site_of(self.url)

    @classmethod
    def interrupted_changes(cls, message: str) -> dict[str, str | None]:
        return {"state": cls.State.FAILING, "problem": message}

    @property
    def is_listing(self) -> bool:
        return self.feed_type == self.Type.SPA_LISTING

    @property
    def has_backlog(self) -> bool:
        """What was there before it was followed is still to be fetched."""
        return not self.succeeded_at or (self.is_listing and not self.backfilled)

    @property
    def rules(self) -> Rules:
        return tuple(row.rule for row in self.listing_rules.all())

    @property
    def fingerprints(self) -> set[int]:
        """Of the items that the source held at the last poll."""
        return set(array("q", bytes(self.packed_fingerprints)))

    @property
    def open_to_newcomers(self) -> models.Q:
        """Of its entries, those that anyone who asked its present address could have seen."""
        if not self.moved_at:
            return models.Q()
        return models.Q(arrived__gt=self.moved_at) | models.Q(fingerprint__in=self.fingerprints)

    @staticmethod
    def pack(fingerprints: Iterable[int]) -> bytes:
        return array("q", fingerprints).tobytes()


class FeedEvent(models.Model):
    """One line of a feed's history."""

    class Kind(models.TextChoices):
        FETCHED = "fetched", _("Fetched")
        UNCHANGED = "unchanged", _("Unchanged")
        DEFERRED = "deferred", _("Put off")
        FAILED = "failed", _("Failed")
        MOVED = "moved", _("Moved")
        RULES_CHANGED = "rules", _("Rules changed")

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=10, choices=Kind)
    message = models.TextField(blank=True)
    new_entries = models.PositiveIntegerField(default=0)
    # The way back from a change of rules.
    former_rules = models.JSONField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.message or self.get_kind_display()
