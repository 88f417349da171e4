import pytest

from scrapers.article.teasers import is_teaser
from scrapers.items import Enclosure, Item
from tests.scrapers.article.styles import URL, p


def feed(**fields):
    return [Item(**{"url": URL, "title": "A title", **fields})] * 5


@pytest.mark.parametrize("content", ["", p("rye", 2), p("rye", 15) + "<p>Continue reading A title →</p>"])
def test_short_or_broken_off_texts_are_teasers(content):
    assert is_teaser(feed(content=content))


@pytest.mark.parametrize(
    "items",
    [
        [],
        feed(content=p("rye", 15)),
        feed(content=p("rye", 15))[:2] + feed(content=p("rye", 1)),
        feed(content=p("rye", 1), enclosures=(Enclosure(URL + "a.mp3", "audio/mpeg"),)),
        feed(content=p("rye", 1), title=""),
        feed(content=p("rye", 1), title="Point 0 about rye…"),
        feed(content=p("rye", 1), url=""),
    ],
)
def test_whole_articles_podcasts_and_microblogs_are_not(items):
    assert not is_teaser(items)
