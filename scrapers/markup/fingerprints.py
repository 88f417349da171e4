"""Hashes that are stored, and so must never change between versions."""

from xxhash import xxh3_64_intdigest


def fingerprint(value: str | bytes) -> int:
    """63 bits, to fit a database's signed integer. Zero stands for an empty value."""
    if not value:
        return 0
    return xxh3_64_intdigest(value.encode(errors="replace") if isinstance(value, str) else value) >> 1
