from playwright.sync_api import expect

from feeds.jobs.foreground import embed_now
from tests.support.factories import add_entries, make_item, make_subscription
from tests.support.meaning import turn_on

VET = "The vet says that puppies need their vaccinations"
KENNEL = "Kennels ask for proof of <b>vaccination</b> before they take a puppy"


def test_a_paraphrase_leads_to_an_article_and_on_to_a_related_one(page, user, settings, any_width, accessible):
    turn_on(settings)
    feed = make_subscription(user, title="Pet news").feed
    add_entries(feed, make_item(VET, content="<p>The first is due at eight weeks.</p>"), KENNEL, "Rates rise again")
    embed_now()
    page.goto("/search/?q=immunising+young+dogs+-kennel")
    page.get_by_role("link", name="Search by meaning").click()
    page.locator(".row", has_text=VET).click()
    expect(page.locator(".related a > bdi")).to_have_text([KENNEL])
    accessible(page)
    page.locator(".related a").click()
    expect(page.locator("#article h2")).to_have_text(KENNEL)
    expect(page.locator("#article article.read")).to_be_visible()
    expect(page.locator(".related a > bdi")).to_have_text([VET])
