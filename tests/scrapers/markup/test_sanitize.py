import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.markup.sanitize import MAX_DEPTH, sanitize
from scrapers.markup.text import plain_text
from scrapers.markup.tree import parse_html

BASE = "https://example.org/posts/one"


def attribute(html, path):
    return parse_html(sanitize(html, BASE)).xpath(path)


def test_relative_links_and_images_resolve_against_the_base():
    html = '<a href="../about">a</a><img src="pic.png"><video poster="/p.jpg" src="//cdn.example/v.mp4"></video>'
    assert sorted(attribute(html, "//@href|//@src|//@poster")) == [
        "https://cdn.example/v.mp4",
        "https://example.org/about",
        "https://example.org/p.jpg",
        "https://example.org/posts/pic.png",
    ]


@pytest.mark.parametrize(
    "html",
    [
        '<img src="data:image/gif;base64,R0lG" data-src="/real.jpg">',
        '<img src="/blank.gif"><noscript><img src="/real.jpg"></noscript>',
        '<img src="/small.jpg" srcset="/small.jpg 300w, /real.jpg 1200w,/huge.jpg 4000w">',
        '<picture><source srcset="/real.jpg"><img src=""></picture>',
        '<img width="1" height="1" src="/blank.gif" data-lazy-src="/real.jpg">',
        '<img src="/real.jpg"><img src="/pixel.gif" width="1" height="1">',
    ],
)
def test_the_real_image_is_the_one_that_stays(html):
    assert attribute(html, "//img/@src") == ["https://example.org/real.jpg"]


def test_footnotes_stay_inside_the_article():
    html = '<a href="#fn1">1</a><a href="#elsewhere">2</a><p id="fn1">Note</p>'
    assert attribute(html, "//@href|//@id") == ["#in-fn1", BASE + "#elsewhere", "in-fn1"]


def test_known_players_stay_and_other_frames_become_links():
    html = '<iframe src="//www.youtube.com/embed/abc"></iframe><iframe src="/map" title="Map"></iframe>'
    assert attribute(html, "//iframe/@src") == ["https://www.youtube-nocookie.com/embed/abc"]
    assert attribute(html, "//a/@href|//a/text()") == ["https://example.org/map", "Map"]


def test_tracking_parameters_go():
    assert attribute('<a href="/x?utm_source=a&id=1#b">x</a>', "//@href") == ["https://example.org/x?id=1#b"]


def test_plain_text_joins_words_across_inline_tags_only():
    assert plain_text(sanitize("<p title='a>b'>un<b>done</b> &amp; 1 < 2</p><p>next", BASE)) == "undone & 1 < 2 next"


def test_below_the_deepest_nesting_only_the_words_are_kept():
    clean = sanitize("<div>" * 900 + "deep<script>x()</script>" + "</div>" * 900 + "<p>after", BASE)
    assert clean.count("<div>") <= MAX_DEPTH
    assert plain_text(clean) == "deep after"


@pytest.mark.parametrize("control", ["\x00", "\x1f", "\ud800", "\uffff", "&#1;"])
def test_control_characters_go_from_long_text_too(control):
    assert sanitize("é" * 300 + control, BASE) == "é" * 300


PIECES = """<script>x()</script> <svg><script> </svg> <math><mtext> <noscript> </noscript> <style> <!-- --> <p
onclick=x() > <img_src=x_onerror=x()> <a_href="javascript:x()"> <a_href="_da&#9;ta:text/html,x"> <iframe_src="/x">
<iframe_srcdoc="x"> <img_src="data:image/svg+xml,x"> <form_action=/x> <textarea> <table> " ' &#0; &#1; utm_ text"""


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_no_mixture_of_markup_keeps_anything_active(pieces):
    root = parse_html(sanitize(" ".join(pieces).replace("_", " "), BASE))
    assert not root.xpath("//script|//style|//form|//svg|//iframe[@src]|//@*[starts-with(name(), 'on')]|//@srcdoc")
    assert all(url.startswith("https://") for url in root.xpath("//@href|//@src"))
