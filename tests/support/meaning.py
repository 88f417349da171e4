"""Turning search by meaning on, with the real model."""

from functools import cache
from importlib.util import find_spec

from feeds.search import meaning
from scrapers.embedding.embedder import EmbedError, EmbedSettings
from tests.support.cache import CACHE, cache_folder
from tests.support.parts import missing

MINILM = EmbedSettings("Xenova/all-MiniLM-L6-v2", folder=CACHE / "models")


def need_onnxruntime():
    if not find_spec("onnxruntime"):
        missing("onnxruntime, which has no build for this Python")


@cache
def minilm():
    need_onnxruntime()
    from scrapers.embedding.local import OnnxEmbedder

    with cache_folder("models"):
        try:
            return OnnxEmbedder(MINILM)
        except EmbedError:
            missing(f"the model {MINILM.model}")


def turn_on(settings, embedder="onnx", embedding=MINILM):
    """As after a restart with these settings."""
    minilm()
    settings.EMBEDDER, settings.EMBEDDING = embedder, embedding
    meaning.asker.cache_clear()
    meaning.space.cache_clear()
