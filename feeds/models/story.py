"""What it takes to notice that entries of different feeds tell the same story."""

from django.db import models

from feeds.models.entry import Entry


class StoryKey(models.Model):
    """A hash of an address or of part of a text, and the entries that have it. The hash is the id."""

    # Pairs of 64-bit ids: an entry, then its feed. One row for a key makes a lookup a single step at any size.
    holders = models.BinaryField()
    # The ordinal of the day on which the last was added.
    day = models.IntegerField()

    def __str__(self) -> str:
        return str(self.pk)


class Twin(models.Model):
    """Two entries of different feeds that are one story. Stored both ways round."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="twins", db_index=False)
    other = models.ForeignKey(Entry, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "other"], name="one_twin_for_a_pair")]

    def __str__(self) -> str:
        return f"{self.entry_id} = {self.other_id}"
