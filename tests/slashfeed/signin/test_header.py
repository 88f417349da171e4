from ipaddress import ip_network

import pytest

from feeds.models import User
from tests.support.factories import make_user

pytestmark = pytest.mark.django_db
PROXY = "192.0.2.1"


@pytest.fixture
def by_header(settings):
    settings.AUTH_HEADER, settings.AUTH_HEADER_FROM = "Remote-User", [ip_network(PROXY)]
    settings.TRUSTED_PROXIES = [*settings.TRUSTED_PROXIES, ip_network(PROXY)]
    place = settings.MIDDLEWARE.index("django.contrib.auth.middleware.LoginRequiredMiddleware")
    settings.MIDDLEWARE = [
        *settings.MIDDLEWARE[:place],
        "slashfeed.signin.header.HeaderSignIn",
        *settings.MIDDLEWARE[place:],
    ]


def ask(client, name, path="/preferences/", peer=PROXY, forwarded="198.51.100.7"):
    header = name.encode().decode("latin-1")
    return client.get(path, HTTP_REMOTE_USER=header, REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)


def who(client, name, **options):
    return ask(client, name, **options).wsgi_request.user.get_username()


def test_it_is_off_by_default(client):
    make_user("ann")
    assert who(client, "ann", peer="127.0.0.1") == ""


def test_the_session_follows_the_header(client, by_header):
    make_user("ann"), make_user("zoë")
    assert [who(client, name) for name in ("ann", "ann", "zoë", "")] == ["ann", "ann", "zoë", ""]


def test_only_the_stated_address_is_believed_and_no_header_can_claim_it(client, by_header):
    make_user("ann")
    assert who(client, "ann", peer="192.0.2.2") == who(client, "ann", peer="127.0.0.1", forwarded=PROXY) == ""


def test_pages_that_a_proxy_leaves_open_ignore_it(client, by_header):
    make_user("ann")
    assert who(client, "ann", path="/healthcheck") == who(client, "ann", path="/metrics") == ""


def test_a_password_session_needs_no_header(client, by_header):
    client.force_login(make_user("ann"))
    assert who(client, "") == "ann"


def test_unknown_and_turned_off_accounts_are_told_why(client, by_header):
    make_user("ann", is_active=False)
    for name, reason in (("ann", "turned off"), ("bob", "no account named")):
        refusal = ask(client, name)
        assert refusal.status_code == 403 and reason in refusal.text
    assert User.objects.count() == 1


def test_sign_up_makes_readers_once_there_is_an_administrator(client, by_header, settings):
    settings.SIGN_UP = True
    assert ask(client, "bob").status_code == 403
    make_user("ann", is_superuser=True)
    assert [ask(client, name).status_code for name in ("bob", "ANN", "<b>", "x" * 200)] == [200, 403, 403, 403]
    bob = User.objects.exclude(username="ann").get()
    assert not (bob.is_staff or bob.has_usable_password())
