from playwright.sync_api import expect

from tests.support.factories import add_entries, make_subscription


def test_a_filter_is_previewed_made_paused_and_deleted_and_nothing_is_lost(page, any_width, user, accessible):
    feed = make_subscription(user).feed
    add_entries(feed, "Sofa sale", "Tram news", "Summer sales")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/filters/")
    page.get_by_role("link", name="New filter").click()

    query, preview = page.get_by_label("When a new entry matches"), page.get_by_role("region", name="What matches now")
    query.fill('"sale')
    expect(preview).to_contain_text("not closed")
    query.fill("sale")
    expect(preview.locator("mark")).to_have_text(["sale", "sales"])
    accessible(page)
    page.get_by_label("Hide").check()
    page.get_by_label("Also apply it").check()
    query.press("Enter")
    expect(page.get_by_text("applied to 2 entries")).to_be_visible()
    accessible(page)

    add_entries(feed, "Bed sale")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    add_entries(feed, "Lamp sale")
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No filters yet")).to_be_visible()

    page.get_by_role("link", name="3 hidden entries").click()
    page.get_by_role("listitem").filter(has_text="Sofa sale").get_by_role("button").click()
    expect(page.get_by_text("1 entry is back")).to_be_visible()
    expect(page.get_by_role("listitem")).to_have_count(2)
    accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= any_width
    page.get_by_role("button", name="Bring back all").click()
    expect(page.get_by_text("Nothing is hidden")).to_be_visible()
    assert not user.states.filter(hidden=True).exists()
