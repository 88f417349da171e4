"""Our own reader may go before feedparser only because it gives the same items."""

import subprocess
import sys
from email.utils import format_datetime
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.syndication.choose import choose_feed, choose_item
from scrapers.syndication.xml_feed import XmlFeed
from tests.scrapers.syndication.documents import ATOM, RDF, RSS, URL, atom, rss


def assert_readers_agree(text):
    document = XmlFeed(text, URL)
    feed = document.feed()
    assert document.sources
    for source in document.sources:
        ours, theirs = document.strict.item(source), document.lenient.item(source)
        assert choose_item(ours, feed, URL, 0) == choose_item(theirs, feed, URL, 0)


@pytest.mark.parametrize("document", [RSS, RDF, ATOM], ids=["rss", "rdf", "atom"])
def test_the_readers_agree_on_each_formats_items(document):
    assert_readers_agree(document)


@pytest.mark.parametrize("text", [RSS, ATOM], ids=["rss", "atom"])
def test_the_readers_agree_on_the_feed_itself(text):
    document = XmlFeed(text, URL)
    ours, theirs = (choose_feed(reader.feed(text), URL, (), ()) for reader in (document.strict, document.lenient))
    assert ours == theirs


def joined(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=6).map(" ".join)


WORDS = ("tide", "café", "潮", "R&D", "1 < 2", '"so"', "it’s")
MARKUP = ("<p>", "</p>", "<b>bold</b>", '<a href="../x?a=1&amp;b=2">x</a>', '<img src="p.png">', "<br>", "&amp;", "潮")
ITEMS = st.fixed_dictionaries(
    {
        "title": joined(*WORDS),
        "author": joined(*WORDS),
        "summary": joined(*WORDS),
        "content": joined(*MARKUP),
        "link": st.sampled_from(["https://example.org/a?b=1&c=2", "/a", "a/b"]),
        "id": st.sampled_from(["https://example.org/?p=1", "tag:example.org,2026:1", "17"]),
        "date": st.datetimes(),
    }
)


@given(st.lists(ITEMS, min_size=1, max_size=3), st.sampled_from([escape, "<![CDATA[{}]]>".format]))
def test_the_readers_agree_on_generated_feeds(items, quoted):
    assert_readers_agree(
        rss(
            *(
                f"<title>{quoted(it['title'])}</title><link>{escape(it['link'])}</link><guid>{it['id']}</guid>"
                f"<dc:creator>{quoted(it['author'])}</dc:creator><pubDate>{format_datetime(it['date'])}</pubDate>"
                f"<description>{quoted(it['summary'])}</description>"
                f"<content:encoded>{quoted(it['content'])}</content:encoded>"
                for it in items
            )
        )
    )
    assert_readers_agree(
        atom(
            *(
                f'<title>{quoted(it["title"])}</title><link href="{escape(it["link"])}"/><id>{it["id"]}</id>'
                f"<author><name>{quoted(it['author'])}</name></author><updated>{it['date'].isoformat()}</updated>"
                f'<summary>{quoted(it["summary"])}</summary><content type="html">{quoted(it["content"])}</content>'
                for it in items
            )
        )
    )


def test_a_sound_feed_does_not_load_feedparser():
    program = (
        "import sys; from scrapers.page import Page; from scrapers.syndication.parse import parse_feed;"
        "print(len(parse_feed(Page('', sys.stdin.buffer.read())).items), 'feedparser' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], input=RSS.encode()).split() == [b"2", b"False"]
