"""Whether a feed's own text is the whole of each article, or only its beginning."""

import re
from collections.abc import Sequence

from scrapers.items import Item
from scrapers.markup.text import plain_text

# The latest items show what the feed does now.
SAMPLE_SIZE = 20
# WordPress cuts at 55 words and few others go past 100. In UTF-8 bytes, which are alike for a thought in any script.
MAX_TEASER_BYTES = 700
# A longer text that breaks off with "Read more" is still a teaser, up to a point.
MAX_CUT_BYTES = 3000
# One whole article among short ones shows a feed that cuts nothing; a few of them, beyond doubt.
MIN_TEASER_SHARE = 0.8
_STRUCTURE = re.compile(r"</p>\s*<h[23]\b|</figure>\s*<h[23]\b|<pre\b")
_BREAKS_OFF = re.compile(
    r"(?:…|\.\.\.)[\])]?$|(?:read (?:more|on|the (?:rest|full))|continue reading|keep reading|weiterlesen"
    r"|lire la suite|leer más|seguir leyendo|leia mais|continua a leggere|lees verder|читать далее|続きを読む|阅读全文)"
    r"[^.]{0,120}\W*$",
    re.IGNORECASE,
)


def is_teaser(items: Sequence[Item]) -> bool:
    """Whether these items, from one feed, would be worth fetching in full."""
    sample = items[:SAMPLE_SIZE]
    return bool(sample) and sum(map(_teases, sample)) >= MIN_TEASER_SHARE * len(sample)


def _teases(item: Item) -> bool:
    is_episode = any(enclosure.mime_type.startswith(("audio/", "video/")) for enclosure in item.enclosures)
    if not item.url or not item.title or is_episode or "<iframe" in item.content:
        return False
    text = plain_text(item.content)
    size = len(text.encode())
    # A microblog that must give titles takes them from the start of the post.
    if text.startswith(item.title.rstrip(".… ")) and (item.title.endswith(("…", "...")) or text == item.title):
        return False
    # Excerpts are cut from the plain text, so they have no sections or code.
    is_short = size <= MAX_TEASER_BYTES and not _STRUCTURE.search(item.content)
    return is_short or (size <= MAX_CUT_BYTES and bool(_BREAKS_OFF.search(text[-200:])))
