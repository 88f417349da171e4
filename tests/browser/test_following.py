"""Paste, look, confirm; and pointing at a page's posts."""

import pytest
from playwright.sync_api import expect

from feeds.jobs.dispatch import run_task
from feeds.models import Feed, Lease
from scrapers.listing.rules import Rule
from tests.sample_site import build
from tests.support.factories import make_subscription
from tests.support.parts import wait_for
from tests.support.polling import poll


@pytest.fixture
def site(server):
    return build(server)


def test_a_page_is_followed_by_keyboard_alone(page, site, any_width, accessible):
    page.goto("/add/")
    page.keyboard.type(site.news_url.removeprefix("http://"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("Fetching the page")).to_be_visible()
    run_task(wait_for(Lease.objects.filter(lane="preview").first).pk)
    expect(page.locator(".found li")).to_have_count(6)
    expect(page.get_by_role("link", name="The whole site's feed")).to_be_attached()
    expect(page.get_by_role("button", name="Subscribe")).to_be_focused()
    accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator(".row").first).to_contain_text(site.posts["news"][0].title)


def test_clicks_in_an_inert_copy_of_the_page_set_the_rules(page, user, site, accessible):
    honest = site.server.routes["/news/"]
    attack = '<script>{0}</script><img src=/favicon.ico onload="{0}">'.format("parent.document.title = 'taken'")
    site.server["/news/"] = lambda hit: honest(hit) + attack
    subscription = make_subscription(user, site.news_url, (Rule("nav a"),))
    poll(subscription.feed)
    page.goto(f"/subscriptions/{subscription.pk}/rules/")
    copy, post = page.frame_locator("iframe[data-ready]"), site.posts["news"][1]
    expect(copy.locator("article").first).to_have_css("display", "grid")

    copy.get_by_text(post.title).click()
    expect(page.locator(".found li").nth(1)).to_contain_text(post.title)
    expect(copy.locator("[data-matched]")).to_have_count(6)
    page.get_by_label("Summary selector").fill("h2")
    expect(page.locator(".found-summary").nth(1)).to_have_text(post.title)
    page.get_by_label("Summary", exact=True).check()
    copy.locator("p.teaser").first.click()
    expect(page.locator(".found-summary").first).to_have_text(copy.locator("p.teaser").first.inner_text())
    assert "taken" not in page.title() and len(site.server.hits_on("/news/")) == 1

    page.get_by_role("button", name="Save rules").click()
    page.wait_for_url(lambda url: "rules" not in url)
    assert poll(Feed.objects.get()).entries.filter(title=post.title).exists()
    page.goto(f"/subscriptions/{subscription.pk}/settings/")
    page.get_by_text("Advanced").click()
    accessible(page)
