"""Telling that two texts are the same story. All of these values are stored, so the method must never change.

Texts are compared by their runs of three words. The hashes of all runs lie side by side in one large integer, so that
each step is one operation on that integer rather than a Python loop over the words.
"""

import re
from dataclasses import dataclass

from xxhash import xxh3_128_digest

from scrapers.markup.fingerprints import fingerprint

# Different entries can be equal up to about this many words: "Bug fixes and other improvements. Thanks for…"
MIN_WORDS_FOR_HASH = 50
# Below this, entries written to one template are as alike as two copies of one story.
MIN_WORDS_FOR_SIMHASH = 80
# The start of a book tells it apart as well as the whole.
MAX_CHARACTERS = 60_000
# Of the simhash's 256 bits. Reached where about five in six runs are shared; unrelated texts differ in 128. With only
# 64 bits, chance moves the distance too far to tell an edited copy from a text that is half boilerplate.
MAX_DISTANCE = 48
KEY_COUNT = 6
# Keys leave out this many words at each end, or a feed's footer would give the same key to all its entries.
WRAPPER_WORDS = 50
# Text with fewer UTF-8 bytes a character is in Latin letters. It is split five times faster as ASCII, and loses only
# its accented letters, in every copy alike.
MAX_LATIN_BYTES = 1.2

_ASCII_WORDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else ord(" ") for code in range(256))
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so each character is a token.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_VERSION = re.compile(r"\d+(?:[.-]\d+)+")


@dataclass(frozen=True, slots=True)
class Likeness:
    """Each is 0 or empty where the text is too short for it to be safe. The integers fit signed 64-bit columns."""

    content_hash: int = 0
    # 32 bytes.
    simhash: bytes = b""
    # KEY_COUNT of them. Near copies share at least one, in the same place; unrelated texts share none.
    keys: tuple[int, ...] = ()


def likeness_of(text: str, title: str = "") -> Likeness:
    """Of an entry's plain text. Entries whose titles name different versions or dates never match."""
    return _likeness(text, title, with_simhash=True)


def lookup_keys(text: str, title: str = "") -> tuple[int, ...]:
    """A copy shares one of these. They cost less than `likeness_of`, which is needed only once one is shared."""
    partial = _likeness(text, title, with_simhash=False)
    return partial.keys or ((partial.content_hash,) if partial.content_hash else ())


def _likeness(text: str, title: str, *, with_simhash: bool) -> Likeness:
    data = text.encode(errors="replace")
    tokens, words = _tokens(text[:MAX_CHARACTERS], is_latin=len(data) < MAX_LATIN_BYTES * len(text))
    if words < MIN_WORDS_FOR_HASH:
        return Likeness()
    edition = " ".join(_VERSION.findall(title)).encode()
    content_hash = fingerprint(edition + b"|" + data.translate(None, b" \t\r\n"))
    if words < MIN_WORDS_FOR_SIMHASH:
        return Likeness(content_hash)
    count = len(tokens) - 2
    hashes = int.from_bytes(b"".join(map(xxh3_128_digest, tokens)), "little")
    # Each word's hash meets those of the next two, a few bits askew so that their order counts.
    low = hashes ^ hashes >> 129 ^ hashes >> 259
    mask = (1 << 128 * count) - 1
    simhash = b""
    if with_simhash:
        high = hashes ^ hashes >> 133 ^ hashes >> 267
        simhash = _majority(low & mask, count) + _majority(high & mask, count)
    return Likeness(content_hash, simhash, _keys((low & mask).to_bytes(16 * count, "little"), count, edition))


def are_near_copies(a: Likeness, b: Likeness) -> bool:
    if a.content_hash and a.content_hash == b.content_hash:
        return True
    if set(a.keys).isdisjoint(b.keys):
        return False
    return (int.from_bytes(a.simhash) ^ int.from_bytes(b.simhash)).bit_count() <= MAX_DISTANCE


def _tokens(text: str, is_latin: bool) -> tuple[list[bytes], int]:
    """The tokens, and how many words they are worth."""
    if is_latin:
        tokens = text.encode("ascii", "replace").translate(_ASCII_WORDS).split()
        return tokens, len(tokens)
    tokens = " ".join(_TOKEN.findall(text.lower())).encode().split()
    return tokens, min(len(tokens), max(len(tokens) // 2, text.count(" ") + 1))


def _majority(lanes: int, count: int) -> bytes:
    """The bits that are set in most of `count` lanes of 128 bits.

    `planes[n]` holds bit n of a counter for every position. Adding the upper half of the lanes to the lower, again
    and again, leaves one lane of totals.
    """
    planes, left = [lanes], count
    while left > 1:
        left = (left + 1) // 2
        shift = 128 * left
        mask, carry = (1 << shift) - 1, 0
        for number, plane in enumerate(planes):
            lower, upper = plane & mask, plane >> shift
            either = lower ^ upper
            planes[number], carry = either ^ carry, lower & upper | either & carry
        planes.append(carry)
    # Compare every total with half the count at once, from the lowest bit up.
    greater = 0
    for number, plane in enumerate(planes):
        greater = greater & plane if count // 2 >> number & 1 else greater | plane
    return greater.to_bytes(16)


def _keys(runs: bytes, count: int, edition: bytes) -> tuple[int, ...]:
    """Each names the two runs that come first in two fixed random orders, which a copy most likely has too."""
    margin = 16 * min(WRAPPER_WORDS, count // 8)
    runs = runs[margin : len(runs) - margin]
    firsts = [_first_by_byte(runs, place) for place in range(2 * KEY_COUNT)]
    return tuple(fingerprint(b"%d%s%s%s" % (n, firsts[2 * n], firsts[2 * n + 1], edition)) for n in range(KEY_COUNT))


def _first_by_byte(runs: bytes, place: int) -> bytes:
    column = runs[place::16]
    least = 0
    while (at := column.find(least)) < 0:
        least += 1
    first = b"\xff" * 16
    while at >= 0:
        first = min(first, runs[16 * at : 16 * at + 16])
        at = column.find(least, at + 1)
    return first
