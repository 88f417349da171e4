from playwright.sync_api import expect

from feeds.jobs.foreground import archive_now
from feeds.reading import marks
from scrapers.listing.rules import Rule
from tests.support.factories import add_entries, make_item, make_subscription
from tests.support.polling import cards, poll
from tests.support.warc import picture, story


def test_the_archived_copy_is_read_after_the_site_has_gone(page, any_width, user, server, accessible):
    server["/eels"], server["/eels.png"] = story("eels"), picture()
    add_entries(make_subscription(user).feed, make_item("On eels", url=server.url("/eels"), content="Part 0 on eels"))
    marks.star(user.states.all())
    archive_now(None)
    server.routes.clear()
    page.goto("/starred/")
    page.locator(".row").click()
    page.get_by_role("button", name="Archived").click()
    expect(page.locator(".prose")).to_contain_text("Part 7 on eels")
    expect(page.locator(".prose img")).to_have_js_property("naturalWidth", 16)
    accessible(page)


def test_rules_are_tried_on_an_earlier_copy_of_the_listing(page, any_width, user, server):
    subscription = make_subscription(user, server.url("/"), (Rule("article"),))
    for names in (("eels", "gulls", "terns"), ("seals", "crabs", "terns")):
        server["/"] = cards(*names)
        poll(subscription.feed)
    page.goto(f"/subscriptions/{subscription.pk}/rules/")
    expect(page.locator(".found")).to_contain_text("seals")
    page.get_by_label("The copy of the page to try the rules on").select_option(index=1)
    expect(page.locator(".found")).to_contain_text("gulls")
    expect(page.frame_locator("iframe[data-ready]").locator("main")).to_contain_text("gulls")
