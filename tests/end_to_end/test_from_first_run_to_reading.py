"""The real `serve`, the real Browserless and a real browser, as a new user meets them."""

from playwright.sync_api import expect

from tests.sample_site import APP_RULES, build
from tests.support.browserless import browserless  # noqa: F401
from tests.support.driving import PATIENCE_MS, driven_browser
from tests.support.instance import PASSWORD, Instance
from tests.support.parts import wait_for


def test_a_feed_a_listing_and_a_script_built_listing_are_read_in_full(tmp_path, server, browserless):  # noqa: F811
    site = build(server, items=3)
    sidecar = {"SLASHFEED_BROWSERLESS_URL": browserless.url, "SLASHFEED_BROWSERLESS_TOKEN": browserless.token}
    with Instance(tmp_path, SLASHFEED_RENDERER="auto", **sidecar) as instance, driven_browser() as browser:
        instance.serve()
        page = browser.new_page(base_url=instance.url, viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE_MS)

        page.goto(instance.setup_link())
        page.fill("[name=username]", "owner")
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(instance.url + "/")

        for address in (server.url(), site.news_url):
            page.goto("/add/")
            page.get_by_label("Address").fill(address)
            page.get_by_role("button", name="Preview").click()
            page.get_by_role("button", name="Subscribe").click()
            page.wait_for_selector(".row")

        page.goto("/admin/feeds/feed/add/")
        page.fill("[name=url]", site.app_url)
        page.select_option("[name=feed_type]", "spa_listing")
        page.check("[name=js_rendered]")
        page.check("[name=scraper_enabled]")
        for name, selector in APP_RULES.items():
            page.fill(f"[name=listing_rules-0-{name}]", selector)
        page.get_by_role("button", name="Test rules").click()
        expect(page.locator(".found li")).to_have_count(3)
        page.click("[name=_save]")
        wait_for(lambda: instance.query("SELECT count(*) FROM feeds_entry") == [(9,)])

        newest = {section: site.publish(section) for section in ("journal", "news", "app")}
        # A poll that is still under way would set its own time for the next.
        due = "UPDATE feeds_feed SET due_at = '2020-01-01'"
        wait_for(lambda: instance.query(due) or instance.query("SELECT count(*) FROM feeds_entry") == [(12,)])

        page.goto("/")
        for post in newest.values():
            page.locator(".row", has_text=post.title).click()
            expect(page.locator(".article .prose")).to_contain_text(post.paragraphs[-1])
        assert (instance.stop(), instance.processes()) == (0, [])
        assert "Traceback" not in instance.log.read_text()
