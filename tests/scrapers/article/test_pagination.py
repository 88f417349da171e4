import pytest

from scrapers.article.extract import MAX_PAGES, extract_article
from scrapers.article.pagination import next_page_url
from scrapers.errors import Deferred
from scrapers.markup.tree import parse_html
from scrapers.net.client import Request
from scrapers.page import Page
from tests.scrapers.article.styles import H1, p, page, prose

SITE = "https://bakery.example"


def following(first, link, label):
    return next_page_url(parse_html(f'<a rel="next" href="{link}">{label}</a>'), SITE + first, SITE + first, 2)


@pytest.mark.parametrize(
    ("first", "link", "label"),
    [
        ("/story/", "/story/2/", "Next"),
        ("/story", "/story/page/2", "Next"),
        ("/story?utm_source=feed", "/story?page=2", "»"),
        ("/read?id=7&page=1", "/read?id=7&page=2", "Next"),
        ("/story.html", "/story-2.html", "2"),
    ],
)
def test_the_next_page_is_found(first, link, label):
    assert following(first, link, label) == SITE + link


@pytest.mark.parametrize(
    ("first", "link"),
    [
        ("/issues/1", "/issues/2"),
        ("/guide-part-1", "/guide-part-2"),
        ("/story", "/story-2"),
        ("/?p=1", "/?p=2"),
        ("/story/", "/story/comment-page-2/"),
        ("/story/", "/page/2/"),
        ("/story/", "https://other.example/story/2/"),
    ],
)
def test_the_next_post_is_not_a_next_page(first, link):
    assert following(first, link, "Next") == ""


def sheet(number, subject=None):
    link = f'<div class="page-links"><a href="/story?page={number + 1}">Next</a></div>'
    return page(f"<article>{H1}{p(subject or f'part{number}x')}{link}</article>")


@pytest.fixture
def read(server, http):
    def fetch(url):
        return http.fetch(Request(url)).page

    return lambda: extract_article(fetch(server.url("/story")), fetch=fetch).content


def test_pages_are_joined_up_to_the_limit_and_end_in_a_link_to_the_rest(server, read):
    server["/story"] = lambda hit: sheet(int(hit.path.partition("=")[2] or 1))
    content = read()
    assert content.startswith("".join(p(f"part{number}x") for number in range(1, MAX_PAGES + 1)))
    assert f'href="{server.url(f"/story?page={MAX_PAGES + 1}")}"' in content
    assert len(server.hits) == MAX_PAGES


def test_a_site_that_repeats_the_first_page_gives_it_once(server, read):
    server["/story"] = sheet(1)
    assert read() == p("part1x")


def test_a_page_that_fails_leaves_the_text_so_far_and_a_link(server, read):
    server["/story"] = sheet(1)
    server["/story?page=2"] = "<title>404 Not Found</title>"
    content = read()
    assert prose("part1x") in content
    assert server.url("/story?page=2") in content


def test_a_busy_site_puts_off_the_whole_article():
    def fetch(url):
        raise Deferred("The site is busy.", 60)

    with pytest.raises(Deferred):
        extract_article(Page.of_html(SITE + "/story", sheet(1)), fetch=fetch)
