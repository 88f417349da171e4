from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from feeds.models.sealing import seal, unseal
from feeds.models.work import Work
from scrapers.errors import ScrapeError


class Destination(models.Model):
    """Where a user's notifications go. The address is sealed too: that of a chat room is its password."""

    class Kind(models.TextChoices):
        WEBHOOK = "webhook", _("Webhook")
        APPRISE = "apprise", _("Apprise")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="destinations")
    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(max_length=10, choices=Kind, editable=False)
    sealed_secrets = models.TextField(editable=False)
    # All that is shown of the address: a webhook's site, or the scheme of an Apprise service.
    hint = models.CharField(max_length=255, editable=False)
    wants_breaks = models.BooleanField(_("Tell me here when a feed breaks"), default=True)
    breaks_sent_at = models.DateTimeField(null=True, editable=False)

    # The last attempt. No problem means that it was delivered.
    tried_at = models.DateTimeField(null=True, editable=False)
    problem = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def set_secrets(self, url: str, key: str) -> None:
        self.sealed_secrets = seal({"url": url, "key": key})

    def secrets(self) -> tuple[str, str]:
        """The address, and the key that signs. Raises ScrapeError."""
        try:
            stored = unseal(self.sealed_secrets)
        except ScrapeError:
            raise ScrapeError(
                "The stored address cannot be read, because the server's secret key has changed. Enter it again."
            ) from None
        return stored["url"], stored["key"]


class Notification(Work):
    """Exists until it is delivered or given up. Its text is made when it is sent, so a poll pays for one small row."""

    class Event(models.TextChoices):
        NEW_ENTRIES = "new_entries"
        BROKEN_FEEDS = "broken_feeds"
        TEST = "test"

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="notifications")
    event = models.CharField(max_length=20, choices=Event)
    # The ids of the entry states, or of the subscriptions that broke.
    keys = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.event} {self.pk}"
