"""Items that are not stored yet, as a preview lists them."""

from typing import Any

from feeds.models.entry import SUMMARY_LENGTH
from scrapers.markup.text import plain_text, shorten
from scrapers.preview.source import Source

SHOWN = 30


def item_rows(source: Source) -> dict[str, Any]:
    """The context of following/_items.html."""
    items = source.document.items
    return {
        "rows": [(item, shorten(plain_text(item.content), SUMMARY_LENGTH)) for item in items[:SHOWN]],
        "count": len(items),
        "more": len(items[SHOWN:]),
        "warnings": source.warnings,
    }
