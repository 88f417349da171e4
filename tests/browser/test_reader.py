"""The main journeys, by mouse and by keyboard alone."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from feeds.models import Feed, User
from feeds.reading.folders import ensure_folder
from feeds.views.reader.choice import PAGE_SIZE
from tests.browser.conftest import PHONE, WIDE
from tests.support.factories import PASSWORD, add_entries, make_item, make_subscription, make_user
from tests.support.parts import wait_for


@pytest.fixture
def feed(user):
    """Alpha, Bravo and Charlie, in the feed Harbour, in the folder News / Local."""
    subscription = make_subscription(user, title="Harbour", state=Feed.State.OK)
    subscription.folders.add(ensure_folder(user, ("News", "Local")))
    names = ("Alpha", "Bravo", "Charlie")
    add_entries(subscription.feed, *(make_item(name, content=f"<p>The café of {name}.</p>") for name in names))
    return subscription.feed


def marked(user, **marks):
    return set(user.states.filter(**marks).values_list("entry__title", flat=True))


def rows(page):
    return page.locator(".row .title")


def headline(page):
    return page.locator("article > header h2")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, name):
    if button(page, "Feeds").is_visible():
        button(page, "Feeds").click()
    page.get_by_role("navigation").get_by_role("link", name=name).click()


# So that the quick tests have one journey on a phone.
@pytest.mark.parametrize("any_width", [WIDE, PHONE], ids=["wide", "phone"], indirect=True)
def test_reading_by_mouse(page, user, feed, any_width, accessible):
    page.goto("/")
    accessible(page)
    choose(page, "Harbour")
    expect(page).to_have_url(f"/feed/{feed.subscriptions.get().pk}/")
    page.get_by_role("link", name="Alpha").click()
    expect(page.locator(".prose")).to_have_text("The café of Alpha.")
    button(page, "Next entry").click()
    button(page, "Star").click()
    button(page, "Keep unread").click()
    expect(headline(page)).to_have_text("Bravo")
    expect(button(page, "Star")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#sidebar .tree [data-count]")).to_have_text(["2", "2", "2"])
    accessible(page)
    page.emulate_media(color_scheme="dark")
    accessible(page)

    page.go_back()
    expect(headline(page)).to_be_hidden()
    expect(rows(page).first).to_be_visible()
    page.go_forward()
    expect(headline(page)).to_have_text("Bravo")
    assert (marked(user, read=True), marked(user, starred=True)) == ({"Alpha"}, {"Bravo"})
    page.reload()
    expect(headline(page)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == any_width


def test_reading_by_keyboard_alone(page, user, feed, any_width, accessible):
    page.goto("/")
    page.keyboard.type("jsjjkm")
    expect(headline(page)).to_have_text("Bravo")
    page.keyboard.press("Escape")
    page.keyboard.type("gs")
    expect(rows(page)).to_have_text(["Alpha"])
    assert marked(user, read=True) == {"Alpha", "Charlie"}
    page.keyboard.type("gann")
    expect(page.get_by_role("link", name="Bravo")).to_be_focused()
    assert "Bravo" in marked(user, read=False)
    page.keyboard.press("Enter")
    expect(headline(page)).to_have_text("Bravo")
    page.keyboard.press("Space")
    expect(headline(page)).to_have_text("Charlie")

    page.keyboard.type("lLater\n")
    expect(page.get_by_role("checkbox", name="Later")).to_be_checked()
    accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator("article").get_by_role("link", name="Later")).to_be_visible()
    expect(page.locator("#sidebar")).to_contain_text("Later")
    page.keyboard.press("Shift+J")
    expect(rows(page)).to_have_text(["Charlie"])

    page.keyboard.type("/cafe bravo\nj")
    expect(headline(page)).to_have_text("Bravo")
    expect(page.locator(".row .summary mark")).to_have_text(["café", "Bravo"])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    accessible(page)


def test_no_key_is_lost_while_a_list_or_its_next_page_is_loading(page, user, feed):
    add_entries(feed, *(f"Post {number}" for number in range(PAGE_SIZE + 5)))
    page.goto("/starred/")
    held = []
    page.route("**/list", lambda route: held.append(route))
    page.keyboard.type("gu" + "j" * (PAGE_SIZE + 2) + "s")
    wait_for(lambda: page.title() and held)[0].continue_()
    expect(headline(page)).to_have_text(f"Post {PAGE_SIZE + 1}")
    wait_for(lambda: marked(user, starred=True, read=True) == {f"Post {PAGE_SIZE + 1}"})
    assert len(marked(user, read=True)) == PAGE_SIZE + 2


def test_the_next_article_is_already_here_and_marks_wait_out_a_lost_connection(page, user, feed, console_errors):
    page.goto("/")
    with page.expect_response(f"**/entry/{feed.entries.get(title='Bravo').pk}/") as ahead:
        page.keyboard.press("j")
    ahead.value.finished()
    wait_for(lambda: marked(user, read=True) == {"Alpha"})
    page.context.set_offline(True)
    page.keyboard.press("j")
    expect(headline(page)).to_have_text("Bravo")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    wait_for(lambda: marked(user, read=True) == {"Alpha", "Bravo"})
    assert all("ERR_INTERNET_DISCONNECTED" in error for error in console_errors)
    console_errors.clear()


def test_mark_all_read_spares_late_arrivals_and_can_be_undone(page, feed):
    page.goto("/")
    add_entries(feed, make_item("Late", published=timezone.now() - timedelta(days=30)))
    page.keyboard.press("Shift+A")
    expect(rows(page)).to_have_text(["Late"])
    expect(page).to_have_title("(1) Unread · SlashFeed")
    button(page, "Undo").click()
    expect(rows(page)).to_have_text(["Alpha", "Bravo", "Charlie", "Late"])
    page.get_by_title("List options").click()
    button(page, "Older than a week").click()
    expect(rows(page)).to_have_count(3)
    page.keyboard.press("z")
    expect(rows(page)).to_have_count(4)


def test_arrivals_are_offered_without_moving_the_list(page, feed):
    page.goto("/")
    add_entries(feed, "Fresh")
    page.keyboard.press("j")
    expect(button(page, "1 new entry")).to_be_visible()
    expect(rows(page)).to_have_count(3)
    button(page, "1 new entry").click()
    expect(rows(page).first).to_have_text("Fresh")
    expect(headline(page)).to_have_text("Alpha")


def test_scrolling_loads_more_and_can_mark_what_it_passes(page, user, feed):
    User.objects.update(read_on_scroll=True)
    add_entries(feed, *(f"Post {number}" for number in range(PAGE_SIZE)))
    page.goto("/")
    rows(page).nth(PAGE_SIZE - 1).scroll_into_view_if_needed()
    expect(rows(page)).to_have_count(PAGE_SIZE + 3)
    wait_for(lambda: "Post 0" in marked(user, read=True))
    assert f"Post {PAGE_SIZE - 1}" in marked(user, read=False)


def test_the_order_and_closed_folders_are_remembered(page, user, feed):
    page.goto("/")
    button(page, "Show the feeds in News").click()
    page.get_by_title("List options").click()
    button(page, "Oldest first").click()
    expect(rows(page)).to_have_text(["Charlie", "Bravo", "Alpha"])
    wait_for(user.folders.filter(collapsed=True).exists)
    page.reload()
    expect(rows(page)).to_have_text(["Charlie", "Bravo", "Alpha"])
    expect(page.locator("#sidebar").get_by_text("Harbour")).to_be_hidden()


def test_all_folders_close_and_open_at_once(page, user, feed):
    others = ensure_folder(make_user("other"), ("Theirs",))
    page.goto("/")
    button(page, "Close or open all folders").click()
    expect(page.locator("#sidebar").get_by_text("Local")).to_be_hidden()
    wait_for(lambda: not user.folders.filter(collapsed=False).exists())
    assert others.user.folders.get().collapsed is False
    page.reload()
    page.keyboard.press("c")
    expect(page.locator("#sidebar").get_by_text("Harbour")).to_be_visible()


@pytest.mark.parametrize(("keys", "opened", "query"), [("jj", "Bravo", ""), ("j/alpha", "Alpha", "alpha")])
def test_keys_pressed_before_the_scripts_have_loaded_are_not_lost(page, feed, keys, opened, query):
    held = []
    page.route("**/reader/main.js", lambda route: held.append(route))
    page.goto("/", wait_until="commit")
    expect(rows(page)).to_have_count(3)
    page.keyboard.type(keys)
    held[0].continue_()
    expect(headline(page)).to_have_text(opened)
    expect(page.get_by_role("searchbox")).to_have_value(query)


def test_a_search_is_saved_renamed_and_removed(page, feed, any_width, accessible):
    page.goto("/search/?q=alpha")
    page.get_by_role("link", name="Best match").click()
    expect(page).to_have_url("/search/?q=alpha&order=relevance")
    accessible(page)
    button(page, "Save search").click()
    expect(button(page, "Save search")).to_be_hidden()
    page.get_by_title("List options").click()
    page.get_by_label("Name").fill("The first")
    button(page, "Rename").click()
    expect(page.get_by_role("heading", name="The first")).to_be_visible()
    page.goto("/")
    choose(page, "The first")
    expect(rows(page)).to_have_text(["Alpha"])
    page.get_by_title("List options").click()
    button(page, "Remove saved search").click()
    expect(page.locator("#sidebar")).not_to_contain_text("The first")


def test_preferences_change_the_reader_and_the_password(page, user, any_width, accessible):
    page.goto("/preferences/")
    for choice in ("Dark", "Serif", "Very large"):
        page.get_by_label(choice, exact=True).check()
    button(page, "Save preferences").click()
    expect(page.get_by_text("Your preferences are saved")).to_be_visible()
    expect(page.locator(".prose")).to_have_css("font-size", "22px")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_text("Change your password").click()
    accessible(page)
    page.get_by_label("Old password").fill(PASSWORD)
    page.get_by_label("New password", exact=True).fill("another long password")
    page.get_by_label("New password confirmation").fill("another long password")
    button(page, "Change password").click()
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert User.objects.get().check_password("another long password")
    page.get_by_role("link", name="Reader").click()
    expect(page.get_by_text("Follow your first site")).to_be_visible()
    accessible(page)
