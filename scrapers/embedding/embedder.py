"""What every embedder takes, gives and raises."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from scrapers.errors import ScrapeError


class EmbedError(ScrapeError):
    """Nothing can be embedded now, through no fault of the texts."""


class TextRefused(EmbedError):
    """One of the texts may be the cause."""


@dataclass(frozen=True)
class EmbedSettings:
    model: str
    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    # The weights, within the model's folder.
    file: str = "onnx/model_quantized.onnx"
    # Where downloaded models are kept.
    folder: Path | None = None


class Embedder(Protocol):
    """Made from EmbedSettings. Safe to share between threads."""

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        """A vector for each text, all of one length. Raises EmbedError."""
