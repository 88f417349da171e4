from django.db import models

from feeds.models.entry import Recognisable
from feeds.models.feed import Feed


class Tombstone(Recognisable):
    """What is left of an entry that retention removed, so that its item is not taken for new if it comes again."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="tombstones")

    def __str__(self) -> str:
        return str(self.pk)
