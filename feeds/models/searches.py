from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from feeds.models.entry import Entry

MAX_QUERY_LENGTH = 1000


class SavedSearch(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_searches")
    name = models.CharField(_("name"), max_length=200)
    query = models.CharField(_("search"), max_length=MAX_QUERY_LENGTH)

    class Meta:
        verbose_name_plural = "saved searches"

    def __str__(self) -> str:
        return self.name


class SearchDocument(models.Model):
    """An entry's place in the search index. Where its words are kept depends on the database: see feeds.search."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="document")

    def __str__(self) -> str:
        return str(self.entry_id)
