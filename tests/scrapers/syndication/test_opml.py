import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from scrapers.browser.actions import Action, ActionKind
from scrapers.listing.rules import Rule
from scrapers.syndication.opml import MAX_OPML_BYTES, MAX_TAGS, OpmlError, read_opml, write_opml
from scrapers.syndication.outline import Outline

A, B = "https://a.example/feed", "https://b.example/feed"


def read(body):
    return read_opml(f'<?xml version="1.0"?>\n<opml version="2.0"><body>\n{body}\n</body></opml>'.encode())


def only(attributes):
    (outline,) = read(f'<outline xmlUrl="{A}" {attributes}/>').outlines
    return outline


def test_folders_nest_and_a_feed_in_several_is_one_outline():
    opml = read(
        f"""<outline text="Work"><outline title="A/B tests"><outline title="A" xmlUrl="{A}"/></outline>
        <outline text="B" xmlUrl="{B}" htmlUrl="https://b.example/"></outline></outline>
        <outline text="Empty"/><outline text="A again" xmlUrl="{A}" category="/Home/Garden, News"/>"""
    )
    assert opml.problems == ()
    assert opml.outlines == (
        Outline(A, "A", folders=(("Home", "Garden"), ("News",), ("Work", "A/B tests"))),
        Outline(B, "B", "https://b.example/", (("Work",),)),
    )


@pytest.mark.parametrize(
    ("line", "title", "url"),
    [
        (f'<outline text="R&D &eacute; &amp;" xmlUrl="{A}?a=1&copy=2"/>', "R&D é &", A + "?a=1&copy=2"),
        (f"<OUTLINE TEXT='1 > 0' XMLURL = ' {A} ' />", "1 > 0", A),
        (
            f'<outline text="The "best" one" description="<a href="/x" title="y">z</a>" xmlUrl="{A}"/>',
            'The "best" one',
            A,
        ),
        (f"<outline text=“Typed” xmlUrl=“{A}”/>", "Typed", A),
        (f"<outline text=Bare xmlUrl={A} />", "Bare", A),
        (f'<outline type="rss" url="{A}"/>', "", A),
        ('<outline xmlUrl="feed://a.example/feed"/>', "", A),
        ('<outline xmlUrl="a.example/feed"/>', "", A),
    ],
)
def test_a_line_that_is_not_quite_xml_is_read(line, title, url):
    assert read(f'{line}<outline xmlUrl="{B}"/>').outlines == (Outline(url, title), Outline(B))


def test_feeds_whose_tags_are_left_open_stay_in_their_folder():
    opml = read(f'<outline text="In"><outline xmlUrl="{A}"></outline><outline xmlUrl="{B}">')
    assert [outline.folders for outline in opml.outlines] == [(("In",),), ()]


def test_a_feed_that_is_commented_out_is_not_read():
    assert read(f'<!-- <outline xmlUrl="{A}"/> -->').outlines == ()


@pytest.mark.parametrize(
    "line",
    [
        '<outline text="Lost" xmlUrl="file:///feed.xml"/>',
        '<outline text="Lost" type="rss" htmlUrl="https://a.example/"/>',
        '<outline text="Lost" xmlUrl="https://a.exam',
    ],
)
def test_a_line_that_cannot_be_read_is_reported(line):
    opml = read(f'{line}\n<outline xmlUrl="{B}"/>')
    assert opml.outlines == (Outline(B),)
    (problem,) = opml.problems
    assert problem.startswith("Line 3: ") and "“Lost”" in problem


def test_a_file_that_breaks_off_says_so():
    opml = read_opml(f'<opml><body><outline xmlUrl="{A}"/>'.encode())
    assert len(opml.outlines) == 1 and "breaks off" in opml.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_the_files_encoding_is_honoured(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><opml><outline text="Café" xmlUrl="{A}"/></opml>'
    assert read_opml(text.encode(encoding)).outlines[0].title == "Café"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<html></html>", "not an OPML file"),
        (b" " * (MAX_OPML_BYTES + 1), "larger than"),
        (b"<outline/>" * (MAX_TAGS + 1), "more than"),
        (b'<outline text="a">' * 100, "deep"),
    ],
    ids=["other", "large", "long", "deep"],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(body, cause):
    with pytest.raises(OpmlError, match=cause):
        read_opml(body)


def test_freshrss_rules_and_settings_are_taken():
    outline = only(
        """type="HTML+XPath" frss:xPathItem="//li" frss:xPathItemUri="a/@href" frss:xPathItemTitle="h2[" frss:ttl="-60"
        frss:cssFullContent="main" frss:cssContentFilter=".ad" frss:CURLOPT_COOKIE="id=hidden" frss:priority="main" """
    )
    assert outline.is_listing and outline.rules == (Rule("xpath://li", url_selector="xpath:a/@href"),)
    assert (outline.full_text, outline.body_selector, outline.remove_selector) == (True, "main", ".ad")
    assert (outline.interval_seconds, outline.paused) == (60, True)
    broken, cookie = outline.notes
    assert "title_selector" in broken and "curlopt_cookie" in cookie and "hidden" not in cookie


def test_freshrss_json_paths_are_translated():
    outline = only('type="JSON+DotNotation" frss:jsonItem="data.all-posts" frss:jsonItemUri="links.0"')
    assert outline.rules == (Rule('json:data."all-posts"', url_selector="json:links[0]"),)


def test_miniflux_settings_are_taken():
    outline = only(
        'miniflux:crawler="true" miniflux:scraperRules="main" miniflux:userAgent="Me/1" miniflux:rewriteRules="nl2br"'
    )
    assert (outline.full_text, outline.body_selector, outline.user_agent) == (True, "main", "Me/1")
    assert outline.notes == ("The Miniflux setting “rewriterules” has no counterpart here, and was not taken.",)


@pytest.mark.parametrize(
    "attributes",
    [
        'type="XML+XPath"',
        'type="HTML+XPath" frss:xPathItem="//["',
        'slashfeed:feedType="spa_listing" slashfeed:rules="{"',
    ],
)
def test_a_listing_whose_rules_cannot_be_taken_is_kept_with_a_note(attributes):
    outline = only(attributes)
    assert (outline.is_listing, outline.rules, len(outline.notes)) == (True, (), 1)


def test_every_setting_comes_back():
    listing = Outline(
        url=A,
        title='"A" & <B>',
        site_url="https://a.example/",
        folders=(("Home",), ("Work", "A/B, C")),
        is_listing=True,
        rules=(Rule('a[href^="/p"]', title_selector="xpath:.//h2"), Rule("li")),
        js_rendered=True,
        actions=(Action(ActionKind.CLICK, "button.more", 3),),
        full_text=True,
        body_selector="main > div",
        remove_selector=".ad",
        interval_seconds=3600,
        paused=True,
        user_agent="Me/1",
    )
    outlines = (listing, Outline(A, is_listing=True, rules=(Rule("tr"),)), Outline(B, body_selector="main"))
    opml = read_opml(write_opml(outlines).encode())
    assert (opml.outlines, opml.problems) == (outlines, ())


def test_a_password_in_an_address_is_not_written():
    assert read_opml(write_opml([Outline("https://me:p@ss@a.example/feed")]).encode()).outlines == (Outline(A),)


NAMES = st.lists(st.sampled_from([*"a/,&<>\"'é潮=", "&amp;", "<outline", " b=", "-->"]), min_size=1, max_size=4).map(
    lambda pieces: "".join(pieces).strip()
)
FOLDERS = st.sets(st.lists(NAMES, min_size=1, max_size=3).map(tuple), max_size=3).map(sorted).map(tuple)


@given(st.lists(st.tuples(NAMES, FOLDERS), max_size=4))
def test_any_names_and_folders_are_written_as_xml_and_come_back(feeds):
    outlines = {Outline(f"{A}?n={n}&m=1", title, folders=folders) for n, (title, folders) in enumerate(feeds)}
    written = write_opml(outlines).encode()
    assert etree.fromstring(written).tag == "opml"
    assert set(read_opml(written).outlines) == outlines
