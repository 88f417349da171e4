import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from feeds.models.searches import SavedSearch
from feeds.models.state import Label
from feeds.models.subscription import Folder, Subscription


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class PublishedFeed(models.Model):
    """A list that anyone who knows the secret can read. It names one list, or none for the starred entries."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="published_feeds")
    secret = models.CharField(max_length=32, unique=True, default=new_secret, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    subscription = models.OneToOneField(Subscription, models.CASCADE, null=True, related_name="+")
    folder = models.OneToOneField(Folder, models.CASCADE, null=True, related_name="+")
    label = models.OneToOneField(Label, models.CASCADE, null=True, related_name="+")
    search = models.OneToOneField(SavedSearch, models.CASCADE, null=True, related_name="+")
    # Of what was last served, and when that was first seen to differ from what came before.
    version = models.CharField(max_length=32, blank=True, editable=False)
    changed_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return str(self.pk)
