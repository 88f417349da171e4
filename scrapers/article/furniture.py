"""Paragraphs that recur across a site's articles, and so belong to none of them."""

from collections import Counter
from collections.abc import Sequence

from lxml.html import HtmlElement

from scrapers.article.measure import has_media, length, letters, text_of
from scrapers.markup.fingerprints import fingerprint

# A feed's memory: for each of its latest different articles, the fingerprints of its blocks. JSON as it stands.
Memory = list[list[int]]

# Enough to see a notice that only every fourth article carries.
REMEMBERED_ARTICLES = 16
# Furniture stands near an article's ends. With this many blocks from each, a memory is at most 20 kB of JSON.
BLOCKS_AT_EACH_END = 30
# Two articles may well quote the same statement; three seldom do.
MIN_ARTICLES = 3
# Articles that share this much of the shorter one are versions of one text.
SAME_ARTICLE_SHARE = 0.5
# "That's it!" recurs by chance.
MIN_BLOCK = 25
# Where more than this would go, the articles are written to a template, and the template is their text.
MAX_REMOVED_SHARE = 0.5
# An ingredient, a table's cell or a quotation may recur and still belong.
_PARAGRAPHS = ".//p[not(ancestor::*[self::li or self::dd or self::td or self::blockquote or self::figure])]"


def remember(memory: Sequence[Sequence[int]], blocks: frozenset[int]) -> Memory:
    """The memory with one more article's `blocks`, which replace those of any earlier version of it."""
    furniture = furniture_of(memory)
    own = blocks - furniture
    if not own:
        return [list(seen) for seen in memory]
    others = [list(seen) for seen in memory if not _are_versions(own, frozenset(seen) - furniture)]
    return [*others, sorted(blocks)][-REMEMBERED_ARTICLES:]


def _are_versions(one: frozenset[int], other: frozenset[int]) -> bool:
    return len(one & other) >= SAME_ARTICLE_SHARE * min(len(one), len(other))


def furniture_of(memory: Sequence[Sequence[int]]) -> frozenset[int]:
    """What to pass as `Hints.furniture`."""
    counts = Counter(block for seen in memory for block in seen)
    return frozenset(block for block, count in counts.items() if count >= MIN_ARTICLES)


def remove_furniture(container: HtmlElement, furniture: frozenset[int]) -> frozenset[int]:
    """Returns the article's blocks, those removed included, so that furniture stays known as such."""
    blocks = {paragraph: _fingerprint(paragraph) for paragraph in container.xpath(_PARAGRAPHS) if _may_go(paragraph)}
    recurring = [paragraph for paragraph, block in blocks.items() if block in furniture]
    removed = sum(length(paragraph.text_content()) for paragraph in recurring)
    if removed <= MAX_REMOVED_SHARE * length(container.text_content()):
        for paragraph in recurring:
            paragraph.drop_tree()
    ordered = list(blocks.values())
    return frozenset(ordered[:BLOCKS_AT_EACH_END] + ordered[-BLOCKS_AT_EACH_END:])


def _fingerprint(paragraph: HtmlElement) -> int:
    return fingerprint(letters(paragraph.text_content()))


def _may_go(paragraph: HtmlElement) -> bool:
    """Not code, a heading set in bold, or the line that introduces what follows."""
    text = text_of(paragraph)
    if length(text) < MIN_BLOCK or text.endswith((":", "：")) or has_media(paragraph):
        return False
    if len(paragraph) == 1 and text_of(paragraph[0]) == text:
        return paragraph[0].tag != "code" and (paragraph[0].tag not in ("b", "strong") or text.endswith((".", "!")))
    following = paragraph.getnext()
    return following is None or following.tag != "pre"
