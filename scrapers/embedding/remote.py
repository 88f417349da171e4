"""An endpoint that speaks OpenAI's embeddings API, as Ollama and llama.cpp do."""

from collections.abc import Sequence

import httpx

from scrapers.embedding.embedder import EmbedError, EmbedSettings, TextRefused

# A user may be waiting for a single text. A batch gets more time for each of its texts.
SECONDS = 4
SECONDS_A_TEXT = 1
_ABOUT_THE_TEXT = (400, 413, 422)


class OpenAiEmbedder:
    """The address is the operator's own, so neither the address guard nor the proxy for feeds applies."""

    def __init__(self, settings: EmbedSettings) -> None:
        self._settings = settings
        self._tls = httpx.create_ssl_context()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """No error quotes the request or the reply, either of which may hold the key."""
        reply = self._post(texts)
        if not reply.is_success:
            kind = TextRefused if reply.status_code in _ABOUT_THE_TEXT else EmbedError
            raise kind(f"The embedding endpoint answered {reply.status_code}. Check its address, model and key.")
        try:
            vectors = {item["index"]: list(map(float, item["embedding"])) for item in reply.json()["data"]}
            return [vectors[index] for index in range(len(texts))]
        except ValueError, TypeError, LookupError:
            raise EmbedError("The embedding endpoint sent no vectors. Check SLASHFEED_EMBEDDING_URL.") from None

    def _post(self, texts: Sequence[str]) -> httpx.Response:
        settings = self._settings
        try:
            return httpx.post(
                f"{settings.url}/embeddings",
                json={"model": settings.model, "input": list(texts)},
                headers={"Authorization": f"Bearer {settings.key}"} if settings.key else {},
                timeout=httpx.Timeout(SECONDS + SECONDS_A_TEXT * len(texts), connect=SECONDS),
                verify=self._tls,
                trust_env=False,
            )
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise EmbedError(
                f"The embedding endpoint did not answer ({type(error).__name__}). Check SLASHFEED_EMBEDDING_URL."
            ) from None
