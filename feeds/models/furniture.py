from django.db import models

from feeds.models.feed import Feed


class Furniture(models.Model):
    """The paragraphs of a feed's latest articles, as hashes. Those that recur belong to the site, not to an article."""

    feed = models.OneToOneField(Feed, models.CASCADE, primary_key=True, related_name="furniture")
    memory = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.feed_id)
