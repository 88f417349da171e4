from django.conf import settings
from django.db import models
from django.utils import timezone


class FailedAttempt(models.Model):
    """A wrong password or token, counted against one limit."""

    # A digest, because people type passwords where the name belongs.
    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key


class LinkedIdentity(models.Model):
    """Who a user is at an OpenID Connect provider. A name or an email address there can change hands; this cannot."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        verbose_name_plural = "linked identities"
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_for_an_identity"),
            models.UniqueConstraint(fields=["user", "issuer"], name="one_identity_at_a_provider"),
        ]

    def __str__(self) -> str:
        return self.subject
