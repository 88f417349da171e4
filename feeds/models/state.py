from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Index, Q
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds.models.entry import Entry
from feeds.models.subscription import Subscription

# A query must say both to be served by the indexes of unread entries.
UNREAD = Q(read=False, hidden=False)


class _Unindexed(models.Func):
    """Keeps SQLite from walking an index on the column. PostgreSQL has statistics, and needs to see the column."""

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s")


def owned_by(user_id: int) -> Q:
    """The user's states, checked row by row, for a query that a narrower index than the user's can serve."""
    return Q(Exact(_Unindexed("user_id", output_field=models.BigIntegerField()), user_id))


class Label(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="labels", db_index=False)
    name = models.CharField(_("name"), max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_label_of_a_name")]

    def __str__(self) -> str:
        return self.name


class EntryState(models.Model):
    """One row for each subscriber and entry. A user sees an entry only through such a row."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="states", db_index=False)
    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="states", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="states", db_index=False)
    # A copy of the entry's, so that a page of any list is one walk along one index.
    date = models.DateTimeField()
    read = models.BooleanField(default=False)
    # The same for all that were marked together, which is how that is undone.
    read_at = models.DateTimeField(null=True)
    starred = models.BooleanField(default=False)
    # Its arrival, or the last change to its marks or its text. Apps ask what has changed since their last sync.
    changed_at = models.DateTimeField(default=timezone.now)
    # Set by a filter: kept, but in no list or count.
    hidden = models.BooleanField(default=False)
    # Shared by the user's copies of one story in different feeds. See feeds/reading/stories.py.
    story = models.BigIntegerField(null=True)
    # Where its podcast or video was left.
    played_seconds = models.PositiveIntegerField(default=0)
    labels = models.ManyToManyField(Label, blank=True, related_name="states")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "user"], name="one_state_for_an_entry")]
        indexes = [
            # Each has a line in statistics.py.
            Index(fields=["user", "date", "entry", "story", "hidden"], name="state_by_user"),
            # Sync clients page by id.
            Index(fields=["user", "entry", "story", "hidden"], condition=Q(hidden=False), name="state_by_arrival"),
            Index(fields=["subscription", "date", "entry"], name="state_by_subscription"),
            Index(fields=["user", "date", "entry", "story"], condition=UNREAD, name="state_unread"),
            Index(fields=["user", "date", "entry"], condition=Q(starred=True), name="state_starred"),
            Index(fields=["user", "entry"], condition=Q(starred=True), name="state_starred_by_arrival"),
            Index(fields=["user", "changed_at", "entry"], name="state_by_change"),
            Index(fields=["read_at"], condition=Q(read_at__isnull=False), name="state_by_marking"),
            Index(fields=["user", "date", "entry"], condition=Q(hidden=True), name="state_hidden"),
            Index(fields=["story"], condition=Q(story__isnull=False), name="state_by_story"),
            Index(
                fields=["user", "story", "subscription"],
                condition=UNREAD & Q(story__isnull=False),
                name="state_unread_stories",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user_id}: {self.entry_id}"
