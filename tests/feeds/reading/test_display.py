import pytest
from hypothesis import given
from hypothesis import strategies as st

from feeds.reading.display import direction_of, for_display, reading_minutes
from scrapers.markup.sanitize import sanitize
from scrapers.markup.tree import parse_html

PLAYER = '<iframe src="https://player.vimeo.com/video/123456"></iframe>'
PIECES = [
    *(f"<{tag}>" for tag in ("p", "/p", "table", "td", "pre", "/pre", "a href=/x", "/a", "b", "iframe", "/iframe")),
    *("<img src=/a.png>", "<video poster=/p.png>", "</video>", PLAYER, "&lt;img src=x&gt;", "</body>", "نص", "text"),
    '<img alt="</template><img src=x>" src=/b.png>',
]


def shown(html):
    return parse_html(for_display(sanitize(html, "https://example.org/"), lambda url: f"/via/{url}"))


def test_pictures_go_through_the_proxy_and_pixels_go():
    page = shown('<img src="a.png?w=1&amp;h=2"><img src="p.gif" width="1" height="1"><video poster="b.png"></video>')
    assert page.xpath("//@src | //@poster") == [
        "/via/https://example.org/a.png?w=1&h=2",
        "/via/https://example.org/b.png",
    ]


def test_links_open_elsewhere_without_a_referrer_but_footnotes_stay():
    out, note = shown('<a href="/x?utm_source=feed">out</a><a href="#n">1</a><p id="n">Note</p>').xpath("//a")
    assert dict(out.attrib) == {"href": "https://example.org/x", "target": "_blank", "rel": "noopener noreferrer"}
    assert "target" not in note.attrib


def test_a_player_waits_behind_a_button_and_keeps_its_sandbox():
    page = shown(f"{PLAYER} after")
    assert "player.vimeo.com" in page.xpath("string(//button)")
    assert "allow-scripts" in page.xpath("string(//template/iframe/@sandbox)")
    assert page.text_content().endswith(" after")


def test_only_a_player_that_insists_is_told_our_origin():
    page = shown(f'{PLAYER}<iframe src="https://www.youtube.com/embed/abcdefgh"></iframe>')
    assert [frame.get("referrerpolicy") for frame in page.iter("iframe")] == [None, "strict-origin"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_no_markup_makes_the_browser_ask_another_site(pieces):
    page = shown("".join(pieces))
    assert all(url.startswith("/via/") for url in page.xpath("//img/@src | //@poster"))
    assert not page.xpath("//iframe[not(parent::template)]")


@pytest.mark.parametrize(
    ("text", "direction"), [("iPhone جديد في الأسواق", "rtl"), ("שלום means peace", "ltr"), ("2027", "ltr")]
)
def test_direction_is_that_of_most_letters(text, direction):
    assert direction_of(text) == direction


def test_a_paragraph_in_the_other_direction_says_so():
    page = shown("<p>أعلنت إدارة الميناء اليوم عن افتتاح الرصيف</p><p>In English.</p><p>12</p>")
    assert [paragraph.get("dir") for paragraph in page.xpath("//p")] == [None, "ltr", None]


def test_reading_time_counts_text_without_spaces_too():
    assert [reading_minutes(text) for text in ("A line.", "word " * 920, "海" * 920)] == [0, 4, 2]
