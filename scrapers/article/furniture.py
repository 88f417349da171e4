"""Blocks of text that recur across a site's articles, and so belong to none of them."""

from collections import Counter
from collections.abc import Sequence

# A feed's memory: for each of its latest different articles, the fingerprints of its blocks. JSON as it stands.
Memory = list[list[int]]

# Enough to see a notice that only every fourth article carries, in at most 25 kB of JSON.
REMEMBERED_ARTICLES = 16
# Two articles may well quote the same statement; three seldom do.
MIN_ARTICLES = 3
# Articles that share this much of the smaller one are versions of one text.
SAME_ARTICLE_SHARE = 0.5


def remember(memory: Sequence[Sequence[int]], blocks: frozenset[int]) -> Memory:
    """The memory with one more article's `blocks`, which replace those of any earlier version of it."""
    if not blocks:
        return [list(seen) for seen in memory]
    others = [
        list(seen)
        for seen in memory
        if len(blocks.intersection(seen)) < SAME_ARTICLE_SHARE * min(len(blocks), len(seen))
    ]
    return [*others, sorted(blocks)][-REMEMBERED_ARTICLES:]


def furniture_of(memory: Sequence[Sequence[int]]) -> frozenset[int]:
    """What to pass as `Hints.furniture`."""
    counts = Counter(block for seen in memory for block in seen)
    return frozenset(block for block, count in counts.items() if count >= MIN_ARTICLES)
