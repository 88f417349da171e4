"""Making vectors, and this process's copy of those that are stored. Importing this imports NumPy."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from feeds.models import Embedding
from feeds.search.meaning_requests import current_model
from scrapers.embedding.embedder import Embedder, EmbedError
from scrapers.extensions import EMBEDDERS

# The copy is then read anew, which drops the vectors of deleted entries.
_COPY_SECONDS = 24 * 3600
# Rows read at once, and the most that are copied when a few are added.
_BLOCK = 4096


def new_embedder() -> Embedder:
    embedder: Embedder = EMBEDDERS.load(settings.EMBEDDER)(settings.EMBEDDING)
    return embedder


def vectors_of(embedder: Embedder, texts: Sequence[str]) -> list[bytes]:
    """Each is scaled to fill a signed byte, since only its direction counts. Raises EmbedError."""
    vectors = embedder.embed(texts)
    if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) != 1 or not len(vectors[0]):
        raise EmbedError("The embedder must give one vector for each text, all of one length.")
    matrix = np.array(vectors, np.float64)
    if not np.isfinite(matrix).all():
        raise EmbedError("The embedder gave a vector with something other than numbers in it.")
    peaks = np.abs(matrix).max(axis=1, keepdims=True)
    return [row.tobytes() for row in np.rint(127 * matrix / np.where(peaks, peaks, 1)).astype(np.int8)]


@dataclass(frozen=True)
class _Block:
    entries: NDArray[np.int64]
    vectors: NDArray[np.int8]
    # Infinite for a vector that has been replaced, which then resembles nothing.
    lengths: NDArray[np.float32]

    @classmethod
    def of(cls, entries: NDArray[np.int64], vectors: NDArray[np.int8]) -> _Block:
        lengths = np.linalg.norm(vectors.astype(np.float32), axis=1)
        return cls(entries, vectors, np.maximum(lengths, 1, dtype=np.float32))

    def joined(self, other: _Block) -> _Block:
        return _Block(
            np.concatenate([self.entries, other.entries]),
            np.concatenate([self.vectors, other.vectors]),
            np.concatenate([self.lengths, other.lengths]),
        )


class Space:
    """Everyone's vectors. Reading them from the database for each search would take ten times as long."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reset(0, 0)

    def _reset(self, model: int, size: int) -> None:
        self._kind, self._last_id, self._made_at = (model, size), 0, time.monotonic()
        self._blocks: list[_Block] = []

    def nearest(self, vector: bytes, least: float) -> NDArray[np.int64]:
        """The ids of the entries whose cosine with it is above `least`, nearest first, whoever they belong to."""
        with self._lock:
            self._catch_up(current_model(), len(vector))
            blocks = list(self._blocks)
        if not blocks:
            return np.empty(0, np.int64)
        aim = np.frombuffer(vector, np.int8).astype(np.float32)
        aim /= max(float(np.linalg.norm(aim)), 1)
        # Unlike `@`, einsum neither copies the block as floats nor starts threads.
        cosines = np.concatenate([np.einsum("ij,j->i", block.vectors, aim) / block.lengths for block in blocks])
        near = np.flatnonzero(cosines > least)
        return np.concatenate([block.entries for block in blocks])[near[np.argsort(-cosines[near])]]

    def _catch_up(self, model: int, size: int) -> None:
        if self._kind != (model, size) or time.monotonic() - self._made_at > _COPY_SECONDS:
            self._reset(model, size)
        stored = Embedding.objects.order_by("pk").values_list("pk", "entry", "model", "vector")
        # What was read before this call may since have been replaced.
        is_first = not self._blocks
        while rows := list(stored.filter(pk__gt=self._last_id)[:_BLOCK]):
            fitting = {entry: vector for _, entry, made_by, vector in rows if (made_by, len(vector)) == self._kind}
            entries = np.array(list(fitting), np.int64)
            for block in () if is_first else self._blocks:
                block.lengths[np.isin(block.entries, entries)] = np.inf
            block = _Block.of(entries, np.frombuffer(b"".join(fitting.values()), np.int8).reshape(-1, size))
            has_room = self._blocks and len(self._blocks[-1].entries) + len(entries) <= _BLOCK
            self._blocks.append(self._blocks.pop().joined(block) if has_room else block)
            self._last_id = rows[-1][0]
