"""Who is doing what in the background."""

from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    FETCH = "fetch"
    RENDER = "render"


class Lease(models.Model):
    """The right to work on some rows. Its id is a token that can be spent once, and is all that a task carries."""

    lane = models.CharField(max_length=30)
    queue = models.CharField(max_length=10, choices=Queue)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    host = models.CharField(max_length=255, blank=True)
    pid = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.lane} {self.pk}"


class Work(models.Model):
    """A row that falls due, and that one worker at a time takes on."""

    site = models.CharField(max_length=255, editable=False)
    # Null for never.
    due_at = models.DateTimeField(null=True, default=timezone.now, editable=False, db_index=True)
    lease = models.ForeignKey(Lease, models.SET_NULL, null=True, editable=False, related_name="+", db_index=False)
    failures = models.PositiveIntegerField(default=0, editable=False)
    # Its last attempt died with its worker. It may be the cause, so it next runs alone.
    suspect = models.BooleanField(default=False, editable=False)

    class Meta:
        abstract = True
        # Without the free rows, or SQLite would look through them all for those that are due.
        indexes = [models.Index(fields=["lease"], condition=models.Q(lease__isnull=False), name="%(class)s_leased")]

    @classmethod
    def is_in_use(cls) -> bool:
        """False for the work of an extra that is off, whose table is then left alone."""
        return True

    @classmethod
    def interrupted_changes(cls, message: str) -> dict[str, str | None]:
        """How to tell the user that attempts keep dying."""
        return {}


class WorkerGroup(models.Model):
    """A running set of `fetch` workers. Their number tells the dispatcher how much to hand out."""

    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
