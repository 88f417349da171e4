from scrapers.listing.apply import apply_rules
from scrapers.listing.backfill import MAX_OLDER_PAGES, older_items
from scrapers.listing.rules import Rule
from scrapers.net.errors import FetchError
from tests.scrapers.listing.sites import CARD, URL, cards, post, site

RULES = (Rule("article", next_page_selector="a.next"),)


def backfill(posts_on, after=lambda number: number + 1):
    """The titles that are found, and the numbers of the pages that were asked for."""
    asked = []

    def page(number):
        pager = f'<a class="next" href="?page={after(number)}">Older</a>'
        return site(cards(CARD, posts_on(number)) + pager, url=f"{URL}?page={number}")

    def fetch(url):
        asked.append(int(url.rpartition("=")[2]))
        return page(asked[-1])

    return [item.title for item in older_items(apply_rules(page(0), RULES), RULES, fetch)], asked


def titles(numbers):
    return [post(n)["title"] for n in numbers]


def test_an_endless_archive_is_followed_to_the_limit_without_repeats():
    found, asked = backfill(lambda number: [number, number + 1])
    assert found == titles(range(2, MAX_OLDER_PAGES + 2))
    assert len(asked) == MAX_OLDER_PAGES


def test_pages_that_lead_back_to_each_other_are_fetched_once():
    assert backfill(lambda number: [number], after=lambda number: number % 2 + 1) == (titles([1, 2]), [1, 2])


def test_a_site_that_ignores_the_page_number_is_asked_once():
    assert backfill(lambda number: [0, 1]) == ([], [1])


def test_a_page_that_fails_keeps_what_came_before():
    def posts_on(number):
        if number == 3:
            raise FetchError("The site did not answer.")
        return [number]

    assert backfill(posts_on) == (titles([1, 2]), [1, 2, 3])
