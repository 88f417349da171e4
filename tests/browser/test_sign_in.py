from playwright.sync_api import expect

from slashfeed.signin.first_account import first_account_path
from tests.support.factories import PASSWORD


def test_the_first_account_is_made_from_the_printed_link(anonymous_page, any_width, accessible):
    page = anonymous_page
    page.goto("/")
    expect(page.get_by_text("There is no account yet")).to_be_visible()
    page.goto(first_account_path())
    accessible(page)
    page.get_by_label("Username").fill("first")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page).to_have_url("/")


def test_a_wrong_password_is_explained_and_the_right_one_leads_on(anonymous_page, user, accessible):
    page = anonymous_page
    page.goto("/preferences/")
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Please enter a correct username")).to_be_visible()
    accessible(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_url("/preferences/")
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url("/login/")
