from functools import cache

import pytest

from scrapers.article.extract import extract_article
from scrapers.markup.text import plain_text
from scrapers.markup.tree import parse_html
from scrapers.page import Page
from tests.scrapers.article import styles

pytestmark = pytest.mark.parametrize("style", styles.STYLES)


@cache
def article_in(style):
    return extract_article(Page.of_html(styles.URL, styles.page(styles.STYLES[style])))


def found(style, path):
    return parse_html(article_in(style).content).xpath(path)


def test_every_section_stays_in_its_order(style):
    text = plain_text(article_in(style).content)
    parts = ["beginning", "Feeding", "warmth", "Rye flour", "Storing", "storing", "A history of leaven"]
    places = [text.find(part) for part in (*parts, styles.QUESTION, styles.ANSWER)]
    assert -1 not in places
    assert places == sorted(places)


def test_clutter_and_the_repeated_headline_go(style):
    article = article_in(style)
    assert article.title == styles.TITLE
    for unwanted in ("CLUTTER", styles.TITLE, "¶", "min read", "also like", "On this page"):
        assert unwanted not in article.content


def test_code_keeps_its_spacing(style):
    assert [block.text_content() for block in found(style, "//pre")] == [styles.CODE]


def test_pictures_captions_tables_and_players_stay(style):
    assert found(style, "//img/@src") == ["https://bakery.example/lead-loaf.jpg", "https://bakery.example/jar.jpg"]
    assert found(style, "//figure/figcaption/text()") == ["A jar on day five"]
    assert found(style, "//td/text()") == ["Monday", "50"]
    assert found(style, "//iframe/@src") == ["https://www.youtube-nocookie.com/embed/abcdefghijk"]


def test_a_footnote_stays_and_its_mark_leads_to_it(style):
    assert styles.NOTE in article_in(style).content
    assert found(style, "//sup/a/@href") == ["#in-fn1"]
    assert found(style, "//*[@id='in-fn1']")
