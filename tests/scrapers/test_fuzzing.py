"""Whatever they are given, our own parsers answer with a result or with an error that a user can read."""

import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from scrapers.errors import ScrapeError
from scrapers.listing.apply import apply_rules
from scrapers.listing.rules import FIELDS, parse_rules
from scrapers.page import Page
from scrapers.syndication.opml import read_opml
from scrapers.syndication.parse import parse_feed


def mixtures(pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map("".join)


FEED_KEYS = "id url title content_html content_text summary date_published authors author name attachments mime_type"
FEED_KEYS += " size_in_bytes duration_in_seconds image icon home_page_url language external_url"
scalars = st.none() | st.booleans() | st.integers() | st.floats() | mixtures(["http://", "[", "<p>", "2026-01-", "\0"])
keys = st.sampled_from(FEED_KEYS.split())
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=8)


@given(
    st.dictionaries(keys, values, max_size=4), st.lists(st.dictionaries(keys, values, max_size=6) | values, max_size=3)
)
def test_a_json_feed_with_values_of_any_type(fields, items):
    body = json.dumps({"version": "https://jsonfeed.org/version/1.1", **fields, "items": items}).encode()
    with suppress(ScrapeError):
        for item in parse_feed(Page("https://example.org/", body)).items:
            assert item.url == "" or item.url.lower().startswith(("http://", "https://"))
            assert "\0" not in item.title + item.content + item.author + item.guid


OPML = ["<outline ", "</outline>", ">", "/>", 'xmlUrl="', 'xmlUrl="http://example.org/a" ', 'text="', '"', "&", "&#0;"]


@given(mixtures([*OPML, "http://[", 'category="/a,b" ', "<!--", "<![CDATA[", 'frss:xPathItem="//a[" ', "\0"]))
def test_opml_of_any_shape(inside):
    with suppress(ScrapeError):
        for outline in read_opml(f"<opml><body>{inside}</body></opml>".encode()).outlines:
            assert outline.url.lower().startswith(("http://", "https://"))


selectors = mixtures(["a", "li", "@href", " > ", "xpath:", "//", "json:", "[", "]", "*", ":not(", ")", "{", "}", "."])
LISTING = Page.of_html("https://example.org/", '<li><a href="/1">One</a><script type=application/ld+json>[{}]</script>')


@given(st.sampled_from(["li", "json:ld"]) | selectors, st.dictionaries(st.sampled_from(FIELDS), selectors, max_size=2))
def test_rules_of_any_shape(posts, others):
    with suppress(ScrapeError):
        listing = apply_rules(LISTING, parse_rules({"post_selector": posts, **others}))
        assert listing.items or listing.warnings
