"""The embedding worker."""

import logging
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from feeds.models import Embedding, EmbeddingRequest
from feeds.models.locks import serialized
from feeds.search.documents import stored_documents
from feeds.search.meaning_requests import current_model, is_on
from feeds.sources.intervals import backoff
from feeds.sources.leases import Run
from scrapers.embedding.embedder import EmbedError, TextRefused

logger = logging.getLogger(__name__)

# Characters of an entry's title and opening: about what the small models read.
MAX_LENGTH = 1500
OUTAGE_WAIT = timedelta(minutes=5)
# Under it, ids become visible in order. Each process's copy of the vectors relies on that.
_LOCK = "embeddings"


def embed_entries(run: Run) -> None:
    ours = EmbeddingRequest.objects.filter(lease=run.lease_id)
    if not is_on() or not (documents := stored_documents(list(ours.values_list("pk", flat=True)))):
        return
    from feeds.search.meaning_vectors import new_embedder, vectors_of

    try:
        # Made for each batch, so that an idle worker holds no model.
        vectors = vectors_of(new_embedder(), [f"{one.title}\n{one.text}"[:MAX_LENGTH] for one in documents])
    except EmbedError as error:
        logger.warning("Entries could not be embedded. %s", error)
        _put_off(run, error)
        return
    made = {document.entry_id: vector for document, vector in zip(documents, vectors, strict=True)}
    with serialized(_LOCK):
        ids, model = list(ours.select_for_update().values_list("pk", flat=True)), current_model()
        Embedding.objects.filter(entry__in=ids).delete()
        Embedding.objects.bulk_create(Embedding(entry_id=key, model=model, vector=made[key]) for key in ids)
        ours.delete()


def _put_off(run: Run, error: EmbedError) -> None:
    ours, now = EmbeddingRequest.objects.filter(lease=run.lease_id), timezone.now()
    if not isinstance(error, TextRefused):
        EmbeddingRequest.objects.filter(lease=None, due_at__lte=now).update(due_at=now + OUTAGE_WAIT)
        # Behind the others, in case this batch is the cause after all.
        ours.update(lease=None, due_at=timezone.now() + OUTAGE_WAIT)
    elif len(failures := ours.values_list("failures", flat=True)) == 1:
        ours.update(lease=None, failures=F("failures") + 1, due_at=now + timedelta(seconds=backoff(failures[0] + 1)))
    else:
        # Each is then tried alone.
        ours.update(lease=None, suspect=True)
