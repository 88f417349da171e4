from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from feeds.models import FailedAttempt
from feeds.throttle import WINDOW
from feeds.views.reader.password_form import MAX_FAILURES
from slashfeed.signin.password import BY_ADDRESS, BY_ADDRESS_FOR_NAME, BY_KNOWN_BROWSERS, FOR_NAME
from tests.support.factories import PASSWORD, make_user

pytestmark = pytest.mark.django_db
IN, WRONG, WAIT = 302, 200, 429


@pytest.fixture(autouse=True)
def owner(db):
    return make_user("owner", is_staff=True)


def attempt(password="wrong", name="owner", browser=None, page="/login/", forwarded="", peer="127.0.0.1"):
    fields = {"username": name, "password": password}
    return (browser or Client()).post(page, fields, HTTP_X_FORWARDED_FOR=forwarded, REMOTE_ADDR=peer)


def statuses(times, **options):
    return [attempt(**options).status_code for _ in range(times)]


def known_browser(name="owner"):
    browser = Client()
    attempt(PASSWORD, name, browser)
    browser.post("/logout/")
    return browser


@pytest.mark.parametrize("page", ["/login/", "/admin/login/"])
@pytest.mark.parametrize("name", ["owner", "nobody"])
def test_guessing_is_stopped_on_both_pages_whether_or_not_the_account_exists(page, name):
    assert statuses(BY_ADDRESS_FOR_NAME + 1, page=page, name=name) == [WRONG] * BY_ADDRESS_FOR_NAME + [WAIT]
    refusal = attempt(PASSWORD, name)
    assert refusal.status_code == WAIT and "Try again in 5 minutes" in refusal.text
    assert 0 < int(refusal["Retry-After"]) <= WINDOW.total_seconds()


def test_the_wait_ends_and_refused_attempts_do_not_lengthen_it():
    statuses(BY_ADDRESS_FOR_NAME)
    FailedAttempt.objects.update(at=F("at") - WINDOW + timedelta(minutes=1))
    assert statuses(10) == [WAIT] * 10
    FailedAttempt.objects.update(at=F("at") - timedelta(minutes=1))
    assert attempt(PASSWORD).status_code == IN


def test_a_clock_that_was_put_back_locks_nobody_out():
    statuses(BY_ADDRESS_FOR_NAME)
    FailedAttempt.objects.update(at=F("at") + timedelta(days=1))
    assert attempt(PASSWORD).status_code == IN


def test_signing_in_often_is_not_guessing():
    assert statuses(FOR_NAME + 1, password=PASSWORD) == [IN] * (FOR_NAME + 1)


def test_behind_a_proxy_a_stranger_stops_only_their_own_address():
    statuses(FOR_NAME + 1, forwarded="192.0.2.1")
    assert attempt(PASSWORD, forwarded="192.0.2.2").status_code == IN


@pytest.mark.parametrize(
    "disguise",
    [
        lambda n: {"forwarded": f"198.51.100.{n}, 192.0.2.1"},
        lambda n: {"forwarded": f"198.51.100.{n}", "peer": "192.0.2.1"},
        lambda n: {"forwarded": f"2001:db8::{n}"},
        lambda n: {"forwarded": f"not an address {n}"},
        lambda n: {"name": " " * n + "ｏwner"},
    ],
)
def test_one_source_cannot_pass_for_many(disguise):
    assert [attempt(**disguise(n)).status_code for n in range(BY_ADDRESS_FOR_NAME + 1)][-1] == WAIT


def test_behind_a_proxy_that_hides_addresses_other_accounts_stay_open():
    for number in range(BY_ADDRESS + 1):
        attempt(name=f"guess{number}", peer="192.0.2.9")
    assert attempt(PASSWORD, peer="192.0.2.9").status_code == IN


def test_one_address_cannot_try_every_name():
    tried = [attempt(name=f"guess{n}", forwarded="192.0.2.1").status_code for n in range(BY_ADDRESS + 1)]
    assert tried == [WRONG] * BY_ADDRESS + [WAIT]


def test_many_addresses_are_stopped_too_but_never_the_owners_browser():
    make_user("other")
    own, others = known_browser(), known_browser("other")
    assert [attempt(forwarded=f"192.0.2.{n}").status_code for n in range(FOR_NAME + 1)] == [WRONG] * FOR_NAME + [WAIT]
    assert attempt(PASSWORD, browser=others).status_code == WAIT
    assert attempt(PASSWORD, browser=own).status_code == IN


def test_a_known_browser_has_a_limit_of_its_own():
    assert statuses(BY_KNOWN_BROWSERS + 1, browser=known_browser()) == [WRONG] * BY_KNOWN_BROWSERS + [WAIT]


@pytest.mark.django_db(transaction=True)
def test_guesses_sent_side_by_side_get_no_more_tries():
    def guess(_):
        try:
            return attempt().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(guess, range(12))).count(WRONG) == BY_ADDRESS_FOR_NAME


def test_the_admin_takes_staff_in_and_turns_a_reader_away_without_a_loop(client):
    assert attempt(PASSWORD, page="/admin/login/").url == "/admin/"
    client.force_login(make_user())
    assert client.get("/admin/", follow=True).status_code == 403


def test_a_browser_that_is_signed_in_cannot_guess_the_password_by_changing_it(client, owner):
    def change(old, page="/preferences/"):
        new = dict.fromkeys(("new_password1", "new_password2"), "another long password")
        return client.post(page, {"old_password": old, **new})

    client.force_login(owner)
    assert all("entered incorrectly" in change("wrong").text for _ in range(MAX_FAILURES))
    assert "Try again in 5 minutes" in change(PASSWORD).text
    assert change(PASSWORD, "/admin/password_change/").url == "/preferences/"
    assert attempt(PASSWORD).status_code == IN
    FailedAttempt.objects.update(at=F("at") - WINDOW)
    change(PASSWORD)
    assert attempt("another long password").status_code == IN
