from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds.models.feed import Feed

MINUTE, HOUR = 60, 3600


class Folder(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="folders")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    name = models.CharField(_("name"), max_length=200)
    # Closed in the sidebar.
    collapsed = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["parent", "name"], name="one_subfolder_of_a_name"),
            models.UniqueConstraint(
                fields=["user", "name"], condition=models.Q(parent=None), name="one_top_folder_of_a_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Subscription(models.Model):
    """One user's wishes for a feed. None of them changes what another user reads."""

    INTERVALS = [
        (5 * MINUTE, _("Every 5 minutes")),
        (15 * MINUTE, _("Every 15 minutes")),
        (30 * MINUTE, _("Every 30 minutes")),
        (HOUR, _("Every hour")),
        (3 * HOUR, _("Every 3 hours")),
        (6 * HOUR, _("Every 6 hours")),
        (12 * HOUR, _("Every 12 hours")),
        (24 * HOUR, _("Every day")),
        (7 * 24 * HOUR, _("Every week")),
    ]

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="subscriptions", db_index=False)
    feed = models.ForeignKey(Feed, models.CASCADE, related_name="subscriptions")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Empty for the feed's own.
    title = models.CharField(_("name"), max_length=300, blank=True)
    # As an imported file gave it. It is one user's word, so it stays off the feed.
    site_url = models.TextField(blank=True, editable=False)
    folders = models.ManyToManyField(Folder, blank=True, related_name="subscriptions")
    paused = models.BooleanField(_("paused"), default=False)
    # In seconds. Null follows how often the feed posts.
    interval = models.PositiveIntegerField(_("check"), null=True, blank=True, choices=INTERVALS)
    full_text = models.BooleanField(_("fetch full text"), default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "feed"], name="one_subscription_to_a_feed")]

    def __str__(self) -> str:
        return self.title or str(self.feed)
