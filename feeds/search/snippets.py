"""The passage that shows why an entry was found."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString

from feeds.search.documents import MAX_LENGTH
from feeds.search.query import Phrase
from feeds.search.words import UNSPACED, fold, words_of

# In characters. A row of a list shows two lines, and the first mark has to be on them.
LENGTH = 160
LEAD = 30
# The text is searched a stretch at a time, because only folded text can be searched quickly, and only the original
# can be shown. They overlap so that no word or short phrase is cut in all of them.
_STRETCH, _OVERLAP = 300, 100
_SPACE_OR_STOP = r"\s!-/:-@\[-`{-~¡«»¿\u200b\u2010-\u2027\u3001-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff1f"
_PICTURES = "\u2600-\u27bf\U0001f000-\U0001faff"
_WORD = re.compile(rf"[{UNSPACED}{_PICTURES}]|[^{_SPACE_OR_STOP}{UNSPACED}{_PICTURES}]+(?:\+\+|#)?")

Span = tuple[int, int]


def snippet(text: str, phrases: Collection[Phrase]) -> SafeString:
    """HTML with <mark> around the phrases. It is the opening of the text if none of them is in it."""
    first = _first_position(text, phrases)
    start = _after_space(text, first - LEAD, first) if first > LEAD else 0
    end = _after_space(text, start + LENGTH, start + LENGTH + LEAD)
    passage = text[start:end].rstrip()
    marked = highlight(passage, phrases)
    return SafeString(f"{'…' if start else ''}{marked}{'…' if end < len(text) else ''}")


def highlight(text: str, phrases: Collection[Phrase]) -> SafeString:
    parts, done = [], 0
    for start, end in _spans(text, phrases):
        if end > done:
            start = max(start, done)
            parts += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
    return SafeString("".join([*parts, escape(text[done:])]))


def _first_position(text: str, phrases: Collection[Phrase]) -> int:
    lowered = text.lower()
    # Most words are written as they are indexed, but for their case.
    if len(lowered) == len(text) and (found := [m.start() for p in phrases if (m := _as_written(p).search(lowered))]):
        return min(found)
    whole = fold(text[:MAX_LENGTH])
    if not any(phrase[0] in whole for phrase in phrases):
        return 0
    needles = [f" {' '.join(phrase)} " for phrase in phrases]
    start = 0
    while start < min(len(text), MAX_LENGTH):
        stretch = text[start : _after_space(text, start + _STRETCH, start + _STRETCH + LEAD)]
        folded = f" {' '.join(words_of(stretch))} "
        if any(needle in folded for needle in needles) and (span := next(_spans(stretch, phrases), None)):
            return start + span[0]
        start = _after_space(text, start + _STRETCH - _OVERLAP, start + _STRETCH - _OVERLAP + LEAD)
    return 0


@lru_cache(maxsize=512)
def _as_written(phrase: Phrase) -> re.Pattern[str]:
    """It opens with the letters, not with a boundary, which lets the search skip ahead."""
    letters = re.escape(" ".join(phrase))
    return re.compile(rf"{letters}(?<!\w{letters})(?![\w+#])")


def _after_space(text: str, position: int, limit: int) -> int:
    """The start of the next word, if there is one before the limit."""
    return text.find(" ", position, limit) + 1 or position


def _spans(text: str, phrases: Collection[Phrase]) -> Iterator[Span]:
    words: list[str] = []
    places: list[Span] = []
    for found in _WORD.finditer(text):
        raw = found[0]
        for word in (raw.lower(),) if raw.isascii() and raw.isalnum() else words_of(raw):
            words.append(word)
            places.append(found.span())
    openings = {phrase[0] for phrase in phrases}
    for at, word in enumerate(words):
        if word in openings:
            lengths = [len(phrase) for phrase in phrases if tuple(words[at : at + len(phrase)]) == phrase]
            if lengths:
                yield places[at][0], places[at + max(lengths) - 1][1]
