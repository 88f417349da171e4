import httpx
import pytest
from django.test import Client

from feeds.models import LinkedIdentity, User
from tests.support.factories import make_user
from tests.support.provider import running_provider
from tests.support.web import Reply

pytestmark = pytest.mark.django_db
ORIGIN = "http://testserver"


@pytest.fixture(scope="module")
def provider():
    with running_provider(f"{ORIGIN}/oidc/callback/") as found:
        yield found


@pytest.fixture(autouse=True)
def configured(settings, provider):
    for name, value in {**provider, "ORIGIN": ORIGIN}.items():
        setattr(settings, name, value)


@pytest.fixture
def ann(provider):
    user = make_user("ann", email="ann@example.org")
    user.identities.create(issuer=provider["OIDC_ISSUER"], subject="ann-1")
    return user


def answer(url, subject, **claims):
    """Signs in at the provider, and gives the address that it sends the browser back to."""
    with httpx.Client(trust_env=False) as browser:
        form = browser.get(url, follow_redirects=True).url
        resumed = browser.post(form, data={"sub": subject, **claims}).next_request
        return browser.send(resumed).headers["Location"]


def sign_in(browser, subject, begin="/oidc/", **claims):
    return browser.get(answer(browser.get(begin).url, subject, **claims), follow=True)


def link(browser, subject):
    return browser.get(answer(browser.post("/oidc/link/").context["url"], subject), follow=True)


def is_refused(page, reason):
    return not page.wsgi_request.user.is_authenticated and reason in page.text


def test_a_user_links_signs_in_and_unlinks(client):
    client.force_login(user := make_user())
    assert "Your account is linked" in link(client, "r-1").text
    assert sign_in(Client(), "r-1").wsgi_request.user == user
    client.post("/oidc/unlink/")
    assert is_refused(sign_in(Client(), "r-1"), "No account here is linked")


def test_an_identity_is_linked_to_one_account(client, ann):
    client.force_login(make_user())
    assert "linked to another account" in link(client, "ann-1").text
    assert LinkedIdentity.objects.get().user == ann


@pytest.mark.parametrize(("wanted", "reached"), [("/starred/", "/starred/"), ("//example.org/", "/"), ("logout", "/")])
def test_it_leads_on_only_to_our_own_pages(client, ann, wanted, reached):
    assert sign_in(client, "ann-1", f"/oidc/?next={wanted}").redirect_chain == [(reached, 302)]


@pytest.mark.parametrize(("sign_up", "reason"), [(False, "No account here"), (True, "already an account")])
def test_the_same_name_and_email_open_nothing(client, ann, settings, sign_up, reason):
    settings.SIGN_UP = sign_up
    page = sign_in(client, "other", preferred_username="ann", email=ann.email)
    assert is_refused(page, reason) and User.objects.count() == 1


def test_the_same_subject_at_another_issuer_opens_nothing(client, ann):
    ann.identities.update(issuer="https://former.example.org")
    assert is_refused(sign_in(client, "ann-1"), "No account here")


def test_sign_up_makes_a_reader_who_stays_the_same_under_a_new_name(client, ann, settings):
    settings.SIGN_UP = True
    bob = sign_in(client, "b-1", preferred_username="bob").wsgi_request.user
    assert (bob.username, bob.is_staff, bob.has_usable_password()) == ("bob", False, False)
    assert "could not sign in again" in client.post("/oidc/unlink/", follow=True).text
    assert sign_in(Client(), "b-1", preferred_username="robert").wsgi_request.user == bob


def test_an_account_that_is_turned_off_stays_out(client, ann):
    User.objects.update(is_active=False)
    assert is_refused(sign_in(client, "ann-1"), "turned off")


def test_an_answer_works_once_and_only_in_the_browser_that_asked(client, ann):
    back = answer(client.get("/oidc/").url, "ann-1")
    assert is_refused(Client().get(back, follow=True), "another browser")
    assert client.get(back, follow=True).wsgi_request.user == ann
    assert "has expired" in client.get(back, follow=True).text


def test_an_id_token_for_another_request_is_refused(client, ann):
    url = httpx.URL(client.get("/oidc/").url)
    assert is_refused(client.get(answer(url.copy_set_param("nonce", "other"), "ann-1"), follow=True), "not accepted")


def test_cancelling_and_a_wrong_secret_are_explained(client, ann, settings, caplog):
    assert is_refused(sign_in(client, ""), "cancelled")
    settings.OIDC_CLIENT_SECRET = "wrong"
    assert is_refused(sign_in(client, "ann-1"), "not accepted") and "invalid_client" in caplog.text


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (Reply("Down", 503), "cannot be reached"),
        (Reply("<html>"), "cannot be reached"),
        (Reply('{"issuer": "https://example.org"}'), "not accepted"),
    ],
)
def test_a_provider_that_is_down_or_another_is_explained(client, ann, settings, server, document, reason):
    server["/.well-known/openid-configuration"], settings.OIDC_ISSUER = document, server.origin
    assert is_refused(client.get("/oidc/", follow=True), reason)


def test_with_no_provider_there_is_no_trace_of_it(client, ann, settings):
    assert "Continue with single sign-on" in client.get("/login/").text
    settings.OIDC_ISSUER = ""
    assert "Continue with" not in client.get("/login/").text
    assert client.get("/oidc/").status_code == client.get("/oidc/callback/").status_code == 404
