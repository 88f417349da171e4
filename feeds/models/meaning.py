from typing import Any

from django.conf import settings
from django.db import models

from feeds.models.entry import Entry
from feeds.models.work import Lease, Work


class Embedding(models.Model):
    """Replaced and never changed, so that a process finds all that is new to it above the last id that it read."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="embedding")
    # A fingerprint of the settings that made it.
    model = models.BigIntegerField()
    # A signed byte for each dimension.
    vector = models.BinaryField()

    def __str__(self) -> str:
        return str(self.entry_id)


def set_null_while_in_use(*args: Any) -> None:
    """Spares every poll a query while search by meaning is off."""
    if EmbeddingRequest.is_in_use():
        models.SET_NULL(*args)


set_null_while_in_use.lazy_sub_objs = True  # type: ignore[attr-defined]


class EmbeddingRequest(Work):
    """Exists for as long as the entry's present text is still to be embedded."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="embedding_request")
    lease = models.ForeignKey(
        Lease, set_null_while_in_use, null=True, editable=False, related_name="+", db_constraint=False
    )

    def __str__(self) -> str:
        return str(self.entry_id)

    @classmethod
    def is_in_use(cls) -> bool:
        return settings.EMBEDDER != "off"
