import json
from datetime import timedelta
from urllib.parse import parse_qs, unquote, urlsplit

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from feeds.jobs.foreground import poll_now
from feeds.models import Feed, Label
from scrapers.listing.rules import Rule
from tests.support.factories import add_entries, make_subscription, rss
from tests.support.opml import opml


def file(text):
    return {"name": "export", "mimeType": "application/octet-stream", "buffer": text.encode()}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_moving_in_shows_progress_and_moving_out_gives_files(page, server, any_width, accessible):
    server["/feed"] = rss("one")
    page.goto(reverse("transfer"))
    accessible(page)
    page.get_by_label("OPML file").set_input_files(file(opml(server.url("/feed"), server.url("/missing"))))
    page.get_by_role("button", name="Import subscriptions").click()
    expect(page.get_by_text("Fetched 0 of 2")).to_be_visible()
    accessible(page)
    poll_now(list(Feed.objects.values_list("pk", flat=True)), forced=False)
    expect(page.get_by_text("Finished: 2 feeds")).to_be_visible()
    expect(page.get_by_text("404 Not Found")).to_be_visible()
    assert fits(page)

    page.get_by_role("link", name="Import and export").click()
    page.get_by_label("JSON file").set_input_files(file(json.dumps([{"title": "Kept", "content": "<p>Words</p>"}])))
    page.get_by_role("button", name="Import starred entries").click()
    expect(page.get_by_text("Entries added: 1.")).to_be_visible()
    for name, expected in [("Export subscriptions", server.url("/feed")), ("Export starred entries", "Kept")]:
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        assert expected in download.value.path().read_text()


def test_feeds_are_filed_and_dropped_in_bulk(page, user, any_width, accessible):
    for title in ("Python one", "Python two", "Rust " + "very" * 40):
        add_entries(make_subscription(user, title=title).feed, "post")
    user.states.update(starred=True)
    page.goto(reverse("folders"))
    for name, parent in [("Work", "No other folder"), ("Code", "Work")]:
        page.get_by_label("Name").fill(name)
        page.get_by_label("Inside").select_option(label=parent)
        page.get_by_role("button", name="Make folder").click()
    expect(page.get_by_role("link", name="Edit Work / Code")).to_be_visible()
    accessible(page)

    page.get_by_role("link", name="Feeds", exact=True).click()
    page.get_by_role("searchbox").fill("python")
    page.get_by_label("Choose all 2 feeds").check()
    expect(page.get_by_text("Chosen: 2")).to_be_visible()
    accessible(page)
    page.get_by_label("Folder", exact=True).select_option(label="Work / Code")
    page.get_by_role("button", name="Move there").click()
    expect(page.get_by_text("2 feeds are now in “Code”.")).to_be_visible()

    page.get_by_role("searchbox").fill("")
    page.get_by_label("Choose all 3 feeds").check()
    assert fits(page)
    page.get_by_role("checkbox", name="Python one").uncheck()
    page.get_by_role("button", name="Unsubscribe").click()
    expect(page.get_by_text("2 starred entries would go")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Unsubscribe").click()
    expect(page.get_by_text("Unsubscribed from 2 feeds.")).to_be_visible()
    assert list(user.subscriptions.values_list("feed__title", "folders__name")) == [("Python one", "Code")]

    page.goto(reverse("folders"))
    page.get_by_role("link", name="Edit Work / Code").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete folder").click()
    expect(page.get_by_text("was deleted")).to_be_visible()
    assert user.subscriptions.get().folders.get().name == "Work"


def test_a_feed_is_paused_and_a_label_renamed_by_keyboard_alone(page, user, accessible):
    make_subscription(user, title="Only")
    Label.objects.create(user=user, name="old")

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {target}")

    page.goto(reverse("subscriptions"))
    tab_to(page.get_by_role("checkbox", name="Only"))
    page.keyboard.press("Space")
    tab_to(page.get_by_role("button", name="Pause"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 feed is paused.")).to_be_visible()
    tab_to(page.get_by_role("link", name="Labels"))
    page.keyboard.press("Enter")
    tab_to(page.get_by_label("Name of old"))
    page.keyboard.type("new\n")
    expect(page.get_by_text("The label is now named “new”.")).to_be_visible()
    accessible(page)


def test_the_bookmarklet_opens_the_add_page_with_the_site_s_address(page, server, accessible):
    server["/blog"] = server["/favicon.ico"] = "<title>Blog</title>"
    page.goto(reverse("bookmarklet"))
    accessible(page)
    link = page.get_by_role("link", name="Follow in SlashFeed")
    link.click()
    expect(page.get_by_text("and click it there")).to_be_visible()
    script = unquote(link.get_attribute("href")).removeprefix("javascript:")
    page.goto(address := server.url("/blog?a=1&b=2"))
    with page.expect_request(lambda request: urlsplit(request.url).path == reverse("add_feed")) as opened:
        page.evaluate(script)
    assert parse_qs(urlsplit(opened.value.url).query) == {"url": [address]}


def test_health_gives_each_trouble_its_cause_and_next_step(page, user, server, any_width, accessible):
    failing = make_subscription(user, server.url("/feed"), title="Flaky")
    poll_now([failing.feed_id], forced=True)
    broken = make_subscription(user, server.url("/page"), [Rule("li")], title="Redesigned", state="broken")
    make_subscription(user, title="Silent", state="ok", last_posted_at=timezone.now() - timedelta(days=400))
    page.goto(reverse("health"))
    editor = page.get_by_role("article", name="Redesigned").get_by_role("link", name="Edit the rules")
    expect(editor).to_have_attribute("href", reverse("rule_editor", args=[broken.pk]))
    expect(page.get_by_role("article", name="Silent")).to_contain_text("nothing new for 1")
    card = page.get_by_role("article", name="Flaky")
    card.get_by_text("Recent fetches").click()
    expect(card.get_by_role("listitem")).to_contain_text("404 Not Found")
    accessible(page)
    assert fits(page)
    server["/feed"] = rss("one")
    card.get_by_role("button", name="Try again now").click()
    expect(page.get_by_text("1 feed is being refreshed.")).to_be_visible()
    poll_now([failing.feed_id], forced=False)
    page.reload()
    expect(page.get_by_role("article")).to_have_count(2)
