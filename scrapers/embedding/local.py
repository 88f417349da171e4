"""A sentence-transformers model, exported to ONNX, run in this process."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from scrapers.embedding.embedder import EmbedError, EmbedSettings

# What MiniLM's authors cut texts to. Time grows faster than length.
MAX_TOKENS = 256


class OnnxEmbedder:
    def __init__(self, settings: EmbedSettings) -> None:
        options = onnxruntime.SessionOptions()
        # The other cores are left to polls and pages.
        options.intra_op_num_threads = 1
        try:
            tokenizer = Tokenizer.from_file(_path(settings, "tokenizer.json"))
            tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            weights = _path(settings, settings.file)
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:
            # The errors of these three libraries have no narrower class in common.
            raise EmbedError(
                f"The model {settings.model} could not be loaded ({type(error).__name__}). SLASHFEED_EMBEDDING_MODEL "
                f"must be a folder, or a model on Hugging Face, that has tokenizer.json and {settings.file}."
            ) from None
        self._inputs = [one.name for one in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """One at a time: in a batch, a quantised model's vector for a text depends on its neighbours."""
        return [self._vector(text) for text in texts]

    def _vector(self, text: str) -> list[float]:
        tokens = self._tokenizer.encode(text)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        states = self._session.run(None, {name: np.array([given[name]], np.int64) for name in self._inputs})[0]
        return list(states[0].mean(axis=0).tolist())


def _path(settings: EmbedSettings, name: str) -> str:
    if (folder := Path(settings.model).expanduser()).is_dir():
        return str(folder / name)
    from huggingface_hub import hf_hub_download

    # A copy that is here is never renewed: new weights would not fit the vectors that are stored.
    with suppress(FileNotFoundError):
        return hf_hub_download(settings.model, name, cache_dir=settings.folder, local_files_only=True)
    return hf_hub_download(settings.model, name, cache_dir=settings.folder)
