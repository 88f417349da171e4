"""Telling that two texts are the same story. Lookup keys are stored, so their method must never change.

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
KEY_COUNT = 4
# About eight words: too many to recur by chance, and few enough for most to escape an edit.
PASSAGE_BYTES = 40
# Keys leave out this much at each end, or a feed's footer would give the same key to all its entries.
WRAPPER_BYTES = 250
# Text with fewer UTF-8 bytes a character is in Latin letters. It is split five times faster as ASCII, and loses only
# its accented letters, in every copy alike.
MAX_LATIN_BYTES = 1.2

_ASCII_WORDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else ord(" ") for code in range(256))
_NOT_ASCII_LETTERS = bytes(code for code in range(256) if _ASCII_WORDS[code] == ord(" "))
_MIXER = 0x9E3779B97F4A7C15
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so each character is a token.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_VERSION = re.compile(r"\d+(?:[.-]\d+)+")


@dataclass(frozen=True, slots=True)
class Likeness:
    """Each is 0 or empty where the text is too short for it to be safe."""

    content_hash: int = 0
    # 32 bytes.
    simhash: bytes = b""
    # The versions and dates in the title. Entries that differ in them never match.
    edition: bytes = b""


def lookup_keys(text: str, title: str = "") -> tuple[int, ...]:
    """Hashes of a few passages, picked by their own content, so that a copy most likely has one of them too.

    Every new entry needs these, and only one that shares a key needs its `likeness_of`, which costs five times as much.
    """
    data = text[:MAX_CHARACTERS].encode(errors="replace")
    if _is_latin(text[:MAX_CHARACTERS], data):
        letters = (
            data.translate(_ASCII_WORDS, _NOT_ASCII_LETTERS) if data.count(b" ") >= MIN_WORDS_FOR_HASH - 1 else b""
        )
    else:
        letters = "".join(text[:MAX_CHARACTERS].lower().split()).encode(errors="replace")
    margin = min(WRAPPER_BYTES, len(letters) // 8)
    first, last = margin + PASSAGE_BYTES, len(letters) - margin
    if last - first < PASSAGE_BYTES:
        return ()
    # One multiplication makes each byte a hash of the few before it.
    marks = (int.from_bytes(letters, "little") * _MIXER).to_bytes(len(letters) + 8, "little")
    keys, edition = [], _edition(title)
    for mark in range(256):
        at, found = first, set()
        while (at := marks.find(mark, at + 1, last)) >= 0:
            found.add(fingerprint(letters[at - PASSAGE_BYTES : at] + edition))
        keys += sorted(found)
        if len(keys) >= KEY_COUNT:
            break
    return tuple(keys[:KEY_COUNT])


def likeness_of(text: str, title: str = "") -> Likeness:
    """Of an entry's plain text."""
    data = text.encode(errors="replace")
    tokens, words = _tokens(text[:MAX_CHARACTERS], _is_latin(text, data))
    if words < MIN_WORDS_FOR_HASH:
        return Likeness()
    content_hash = fingerprint(data.translate(None, b" \t\r\n"))
    if words < MIN_WORDS_FOR_SIMHASH:
        return Likeness(content_hash, b"", _edition(title))
    count = len(tokens) - 2
    hashes = int.from_bytes(b"".join(map(xxh3_128_digest, tokens)), "little")
    # Each word's hash meets those of the next two, a few bits askew so that their order counts.
    low = hashes ^ hashes >> 129 ^ hashes >> 259
    high = hashes ^ hashes >> 133 ^ hashes >> 267
    mask = (1 << 128 * count) - 1
    return Likeness(content_hash, _majority(low & mask, count) + _majority(high & mask, count), _edition(title))


def are_near_copies(a: Likeness, b: Likeness) -> bool:
    if not a.content_hash or a.edition != b.edition:
        return False
    if not (a.simhash and b.simhash):
        return a.content_hash == b.content_hash
    return (int.from_bytes(a.simhash) ^ int.from_bytes(b.simhash)).bit_count() <= MAX_DISTANCE


def _edition(title: str) -> bytes:
    return " ".join(_VERSION.findall(title)).encode()


def _is_latin(text: str, encoded: bytes) -> bool:
    return len(encoded) < MAX_LATIN_BYTES * len(text)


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
