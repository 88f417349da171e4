import json

from scrapers.article.article import Hints
from scrapers.article.extract import extract_article
from scrapers.article.furniture import furniture_of, remember
from scrapers.page import Page
from tests.scrapers.article.styles import URL, p, page

PLEA = "<p>Our bakery is run by volunteers, who would be glad of your help.</p>"
RECURRING = (
    "<h2>What you will need for this recipe</h2><ul><li>One teaspoon of finely ground sea salt</li></ul>"
    "<p>First install the bakery's own timer.</p><pre><code>pip install the-bakery-timer</code></pre>"
)


def read_all(*bodies):
    memory, contents = [], []
    for body in bodies:
        article = extract_article(Page.of_html(URL, page(body)), Hints(furniture=furniture_of(memory)))
        memory = json.loads(json.dumps(remember(memory, article.blocks)))
        contents.append(article.content)
    return contents


def post(subject):
    return p(f"{subject} first") + RECURRING + p(f"{subject} second") + p(f"{subject} third") + PLEA


def test_a_paragraph_seen_in_three_articles_goes_and_stays_gone():
    contents = read_all(*(post(number) for number in range(25)))
    assert [PLEA in content for content in contents] == [True] * 3 + [False] * 22


def test_recurring_headings_lists_and_code_stay():
    assert RECURRING in read_all(*(post(number) for number in range(5)))[-1]


def test_reading_one_article_again_and_again_loses_nothing():
    assert set(read_all(*[post("rye")] * 6)) == {post("rye")}


def test_an_article_that_keeps_growing_loses_nothing():
    versions = ["".join(p(number) for number in reversed(range(size))) for size in (1, 3, 9, 27, 81, 200)]
    assert read_all(*versions) == versions


def test_an_old_article_read_again_loses_only_the_furniture():
    contents = read_all(*(post(number) for number in (1, 2, 3, 1, 1, 1, 1)))
    assert contents[-1] == post(1).replace(PLEA, "")


def test_the_memory_is_bounded():
    memory = []
    for number in range(40):
        body = "".join(p(f"{number} {part}", 1) for part in range(70))
        memory = remember(memory, extract_article(Page.of_html(URL, page(body))).blocks)
    assert 0 < len(json.dumps(memory)) < 21_000
