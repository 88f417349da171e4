"""Which entries are most about what was asked: BM25, with the same result on either database."""

import math
from collections.abc import Sequence

from feeds.search.documents import MAX_LENGTH, Document
from feeds.search.query import Words
from feeds.search.words import fold

# BM25's usual constants: how soon more mentions stop counting, and how much a long text is discounted.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
# Above what any number of mentions in the text can earn, which is under 1.
_TITLE_SCORE = 1.0
# Reciprocal rank fusion. With these, the nearest entry that lacks the words comes after about a dozen that have them.
_RANK_OFFSET, _WORDS_WEIGHT = 10, 2


def ranked(documents: Sequence[Document], terms: Sequence[Words]) -> list[int]:
    """Their entries' ids, best first. Equals stay in the order given."""
    titles = [_spaced(document.title) for document in documents]
    texts = [_spaced(document.text[:MAX_LENGTH]) for document in documents]
    usual_length = sum(map(len, texts)) / max(len(texts), 1)
    scores = [0.0] * len(documents)
    for term in terms:
        needles = [f" {'  '.join(phrase)} " for phrase in term.phrases]
        earned = []
        for title, text in zip(titles, texts, strict=True):
            mentions = sum(map(text.count, needles))
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(text) / usual_length)
            earned.append(mentions / (mentions + damping) + _TITLE_SCORE * any(map(title.__contains__, needles)))
        rarity = math.log(1 + len(documents) / max(sum(map(bool, earned)), 1))
        scores = [score + rarity * more for score, more in zip(scores, earned, strict=True)]
    return [documents[at].entry_id for at in sorted(range(len(documents)), key=lambda at: -scores[at])]


def blended(by_words: Sequence[int], by_meaning: Sequence[int]) -> list[int]:
    """One order from two. An entry that is in both has both its scores."""
    scores = {key: _WORDS_WEIGHT / (_RANK_OFFSET + rank) for rank, key in enumerate(by_words, 1)}
    for rank, key in enumerate(by_meaning, 1):
        scores[key] = scores.get(key, 0) + 1 / (_RANK_OFFSET + rank)
    return sorted(scores, key=lambda key: -scores[key])


def _spaced(text: str) -> str:
    """Each word has a space of its own on either side, so that neighbours are both counted."""
    return f" {'  '.join(fold(text).split())} "
