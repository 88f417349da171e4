"""OPML files for tests."""

from feeds.sources.opml import import_outlines
from scrapers.syndication.opml import read_opml


def opml(*outlines):
    """Each outline is markup, or the address of a feed."""
    tags = (it if it.startswith("<") else f'<outline xmlUrl="{it}"/>' for it in outlines)
    return "<opml><body>\n" + "\n".join(tags) + "\n</body></opml>"


def take(user, text):
    return import_outlines(user, read_opml(text.encode()).outlines)
