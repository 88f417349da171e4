import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.items import MAX_ITEMS, Enclosure
from scrapers.markup.text import plain_text
from scrapers.page import Page
from scrapers.syndication.document import NotAFeed, TooManyItems
from scrapers.syndication.parse import parse_feed
from scrapers.syndication.xml_feed import MAX_BROKEN_LENGTH
from tests.scrapers.syndication.documents import ATOM, JSON_FEED, NAMESPACES, RDF, RSS, URL, atom, rss

MOMENT = datetime(2026, 3, 5, 14, 33, tzinfo=UTC)


def parse(text, known=()):
    return parse_feed(Page.of_html(URL, text), known)


def titles(text):
    return [item.title for item in parse(text).items]


@pytest.mark.parametrize("document", [RSS, RDF, ATOM, JSON_FEED], ids=["rss", "rdf", "atom", "json"])
def test_every_format_gives_the_same_feed(document):
    feed = parse(document)
    assert (feed.title, feed.site_url, feed.language) == ("Tides & times", "https://example.org/", "en-GB")
    assert feed.icon_url == "https://example.org/icon.png"
    first, second = feed.items
    assert (first.title, first.url, first.guid) == ("Café", "https://example.org/posts/one", "urn:one")
    assert (first.author, first.published) == ("The desk", MOMENT)
    assert first.content == '<p>Full <img src="https://example.org/posts/a.png"></p>'
    assert first.enclosures == (Enclosure("https://example.org/one.mp3", "audio/mpeg", 1234, 3723),)
    assert first.image_url == "https://example.org/one.jpg"
    assert (second.title, second.published, second.content) == ("", None, "<p>1 &lt; 2</p>")


@pytest.mark.parametrize("document", [RSS, RDF, ATOM, JSON_FEED], ids=["rss", "rdf", "atom", "json"])
def test_only_items_that_changed_are_read_again(document):
    first, second = parse(document).items
    again = parse(document.replace("Full", "Edited").replace("Tides", "Waves"), [first.fingerprint, second.fingerprint])
    assert again.unchanged == {second.fingerprint}
    assert [plain_text(item.content) for item in again.items] == ["Edited"]
    assert again.title == "Waves & times"


def test_the_publishers_interval_is_read():
    assert (parse(RSS).ttl_seconds, parse(RDF).ttl_seconds, parse(ATOM).ttl_seconds) == (5400, 43_200, 0)


def test_xml_base_applies_at_every_level():
    entry = '<entry xml:base="b/"><link href="c"/><content type="html" xml:base="d/">&lt;img src="e"></content></entry>'
    (item,) = parse(f'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/a/">{entry}</feed>').items
    assert (item.url, item.content) == ("https://example.org/a/b/c", '<img src="https://example.org/a/b/d/e">')


def test_xhtml_becomes_html():
    div = '<h:div xmlns:h="http://www.w3.org/1999/xhtml">a &lt;b><h:br/><h:em/>c</h:div>'
    assert parse(atom(f'<content type="xhtml">{div}</content>')).items[0].content == "a &lt;b&gt;<br><em></em>c"


@pytest.mark.parametrize(
    ("document", "title"),
    [
        (rss("<title>Vec&lt;T> and the &lt;b> tag</title>"), "Vec<T> and the <b> tag"),
        (rss("<title><![CDATA[<em>It</em>&#8217;s\n here]]></title>"), "It’s here"),
        (rss("<media:title>Picture</media:title><title>Post</title>"), "Post"),
        (atom("<title>&lt;b>Bold&lt;/b> &amp;amp;</title>"), "<b>Bold</b> &amp;"),
        (atom('<title type="html">&lt;b>Bold&lt;/b> &amp;amp;</title>'), "Bold &"),
        (atom("<source><title>Elsewhere</title></source>"), ""),
    ],
)
def test_a_title_is_plain_text(document, title):
    assert titles(document) == [title]


@pytest.mark.parametrize(
    ("document", "url"),
    [
        (rss("<guid>https://example.org/a</guid>"), "https://example.org/a"),
        (rss('<guid isPermaLink="false">https://example.org/a</guid>'), ""),
        (rss("<link>javascript:x()</link><guid>7</guid>"), ""),
        (rss("<link>https://example.org/?a=1&copy=2</link>"), "https://example.org/?a=1&copy=2"),
        (atom("<id>tag:example.org,2026:1</id>"), ""),
        (
            atom('<link rel="replies" href="/r"/><link type="text/xml" href="/x"/><link href="/a"/>'),
            "https://example.org/a",
        ),
    ],
)
def test_the_link_is_the_items_web_page(document, url):
    assert parse(document).items[0].url == url


def test_a_summary_wins_over_content_that_is_only_a_caption():
    item = rss("<description>The whole long story</description><content:encoded>Photo</content:encoded>")
    assert parse(item).items[0].content == "<p>The whole long story</p>"


def test_a_videos_description_and_thumbnail_are_found_in_its_group():
    group = '<media:thumbnail url="/t.jpg"/><media:description>One\n\nTwo</media:description>'
    (item,) = parse(rss(f"<media:group>{group}</media:group>")).items
    assert (item.content, item.image_url) == ("<p>One</p><p>Two</p>", "https://example.org/t.jpg")


def test_the_real_image_replaces_its_placeholder():
    item = rss('<description><![CDATA[<img src="blank.gif" data-src="/real.jpg">]]></description>')
    assert parse(item).items[0].content == '<img src="https://example.org/real.jpg">'


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a\x0bb\x00", "ab"),
        ("a&#11;b", "ab"),
        ("caf&eacute;&nbsp;&hellip;", "café …"),
        ("R&D & more", "R&D & more"),
        ("1 < 2", "1 < 2"),
        ("&#99999999999999999999;", "\ufffd"),
        ("a<br>b", "a b"),
        ("a</title><undeclared:prefix/><title>", "a"),
    ],
)
def test_a_slip_in_one_item_costs_no_item(written, read):
    assert titles(rss("<title>1</title>", f"<title>{written}</title>", "<title>3</title>")) == ["1", read, "3"]


@pytest.mark.parametrize("before", ["\n ", "\ufeff", "<br /><b>Warning</b>: no such file<br />", "<!-- <feed> -->"])
def test_text_before_the_declaration_is_skipped(before):
    assert parse(before + RSS) == parse(RSS)


def test_an_item_whose_end_tag_is_missing_ends_at_the_next():
    document = rss("<title>1</title>", "<title>2</title>", "<title>3</title>")
    assert titles(document.replace("</item>", "", 1)) == titles(document.replace("</item>", "")) == ["1", "2", "3"]


def test_item_tags_in_cdata_comments_and_content_are_not_items():
    inner = (
        '<!-- <entry> --><summary><![CDATA[</entry><entry>]]></summary><content type="xml"><entry>x</entry></content>'
    )
    assert titles(atom(inner + "<title>1</title>")) == ["1"]


def test_atom_may_use_any_prefix_or_be_a_single_entry():
    entry = '<a:entry xmlns:a="http://www.w3.org/2005/Atom"><a:title>1</a:title></a:entry>'
    assert titles(entry) == titles(f"<feed>{entry}</feed>") == ["1"]


@pytest.mark.parametrize(
    ("encoding", "declaration", "header"),
    [
        ("koi8-r", '<?xml version="1.0" encoding="KOI8-R"?>', "text/xml"),
        ("cp1251", '<?xml version="1.0" encoding="utf-8"?>', "text/xml; charset=windows-1251"),
        ("utf-16", "", ""),
    ],
)
def test_a_legacy_encoding_is_honoured(encoding, declaration, header):
    body = (declaration + rss("<title>Прилив</title>")).encode(encoding)
    assert parse_feed(Page(URL, body, header)).items[0].title == "Прилив"


def test_entities_are_never_expanded_or_fetched(tmp_path):
    (tmp_path / "private").write_text("private")
    bomb = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    doctype = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{bomb}<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert titles(doctype + rss("<title>&e12; &file;</title>")) == ["&e12; &file;"]


def test_deep_nesting_costs_no_item():
    deep = "<div>" * 5000 + "</div>" * 5000
    document = rss(f"<title>1</title><description>{deep}</description>", f"<title>2</title><x><![CDATA[{deep}]]></x>")
    assert titles(document) == ["1", "2"]


@pytest.mark.parametrize("document", [rss(), atom(), "<feed/>", '{"version": "https://jsonfeed.org/version/1.1"}'])
def test_a_feed_may_be_empty(document):
    assert parse(document).items == ()


@pytest.mark.parametrize(
    "document",
    [
        "",
        "<!doctype html><html><body><p>Hello",
        f"<html><script>const example = `{rss('<title>1</title>')}`</script></html>",
        "<html><body><feed></feed></body></html>",
        '<svg><rdf:RDF xmlns:rdf="urn:x"></rdf:RDF></svg>',
        '<properties><entry key="a">b</entry></properties>',
        '{"items": [{"name": "An API"}]}',
        '{"items": ' + "[" * 100_000,
        "[]",
    ],
    ids=range(9),
)
def test_other_documents_are_not_feeds(document):
    with pytest.raises(NotAFeed):
        parse(document)


def test_a_prefix_that_is_never_declared_has_its_usual_meaning():
    assert parse(RSS.replace(NAMESPACES, "")) == parse(RSS)


def test_a_huge_broken_item_is_refused():
    with pytest.raises(NotAFeed, match="broken XML"):
        parse(rss("<b>" * MAX_BROKEN_LENGTH))


def test_too_many_items_are_refused():
    with pytest.raises(TooManyItems):
        parse(rss(*["<title>1</title>"] * (MAX_ITEMS + 1)))
    with pytest.raises(TooManyItems):
        parse(json.dumps({"version": "https://jsonfeed.org/version/1", "items": [{}] * (MAX_ITEMS + 1)}))


@pytest.mark.parametrize("document", [RSS, RDF, ATOM, JSON_FEED], ids=["rss", "rdf", "atom", "json"])
def test_a_document_cut_anywhere_gives_only_whole_items(document):
    whole = parse(document).items
    counts = set()
    for end in range(0, len(document), 7):
        try:
            items = parse(document[:end]).items
        except NotAFeed:
            continue
        counts.add(len(items))
        assert items == whole[: len(items)]
    assert (1 in counts) == (document is not JSON_FEED)


DAMAGE = [
    "<",
    ">",
    "&",
    "&#x0;",
    "]]>",
    "<![CDATA[",
    "<!--",
    "<item>",
    "</item>",
    "</entry>",
    '"',
    "<author>",
    "<link>",
]


@given(st.sampled_from([RSS, RDF, ATOM]), st.lists(st.tuples(st.integers(0, 999), st.sampled_from(DAMAGE)), max_size=4))
def test_any_damage_gives_safe_items_or_a_clear_error(document, damage):
    for place, text in damage:
        at = len(document) * place // 1000
        document = document[:at] + text + document[at:]
    try:
        items = parse(document).items
    except NotAFeed:
        return
    assert all("<script" not in item.content and item.url[:4] in ("", "http") for item in items)
