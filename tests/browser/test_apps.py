from playwright.sync_api import expect

from feeds.models import ApiToken
from tests.support.factories import make_subscription


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_token_is_made_and_copied_and_a_feed_is_published(page, user, any_width, accessible):
    make_subscription(user, title="Harbour news")
    page.goto("/apps/")
    page.get_by_label("Name of the app or device").fill("Phone")
    page.get_by_role("button", name="Make a token").click()
    page.get_by_role("button", name="Copy: Token").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    accessible(page)
    assert fits(page)
    page.reload()
    expect(page.locator("#new-token")).to_have_count(0)
    assert ApiToken.objects.count() == 1

    page.get_by_role("link", name="Published feeds").click()
    page.get_by_label("List", exact=True).select_option(label="Harbour news")
    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".published code")).to_have_count(2)
    accessible(page)
    assert fits(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke Harbour news").click()
    expect(page.get_by_text("Nothing is published")).to_be_visible()
