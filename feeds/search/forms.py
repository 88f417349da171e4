"""The other forms of an English word.

The index holds words as they were written, and a search asks for each form. That keeps stemming off the polling
path, and lets quotes ask for one form alone.
"""

import re
from functools import lru_cache

_SHORT_SYLLABLE = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
_CONSONANT_AND_Y = re.compile(r"[^aeiou]y$")
_HISSING = ("s", "x", "z", "ch", "sh")
# "-ing" after a doubled letter.
_LONGEST_ENDING = 4
# Shorter ones are mostly abbreviations.
_MIN_LETTERS = 3


@lru_cache(maxsize=1024)
def forms_of(word: str) -> tuple[str, ...]:
    """The folded word with its singular, plural, -ed and -ing forms. Some may not be words, and so find nothing."""
    if len(word) < _MIN_LETTERS or not (word.isascii() and word.isalpha()):
        return (word,)
    import snowballstemmer

    stem = snowballstemmer.stemmer("english").stemWord
    roots = {word[:-cut] + end for cut in range(1, _LONGEST_ENDING + 1) for end in ("", "e", "y")}
    # Spelling alone would take "news" for a plural, and "caring" for a form of "car".
    bases = [root for root in roots if word in _inflections(root) and stem(root) == stem(word)] or [word]
    forms = {form for base in bases for form in (base, *_inflections(base))}
    return tuple(sorted(form for form in forms if stem(form) == stem(word)))


def _inflections(base: str) -> list[str]:
    if _CONSONANT_AND_Y.search(base):
        return [f"{base[:-1]}ies", f"{base[:-1]}ied", f"{base}ing"]
    if base.endswith("e"):
        return [f"{base}s", f"{base}d", f"{base}ing" if base.endswith("ee") else f"{base[:-1]}ing"]
    forms = [f"{base}es" if base.endswith(_HISSING) else f"{base}s", f"{base}ed", f"{base}ing"]
    if base.endswith("o"):
        forms.append(f"{base}es")
    if _SHORT_SYLLABLE.search(base):
        forms += [f"{base}{base[-1]}ed", f"{base}{base[-1]}ing"]
    return forms
