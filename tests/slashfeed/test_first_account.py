import pytest

from feeds.models import User
from slashfeed.signin.first_account import first_account_path

pytestmark = pytest.mark.django_db


def account(name):
    return {"username": name, "password1": "a long test password", "password2": "a long test password"}


def test_the_link_makes_one_administrator_and_then_stops_working(client):
    link = first_account_path()
    assert client.post("/setup/guessed/", account("stranger")).status_code == 404
    assert client.post(link, account("owner"), follow=True).wsgi_request.user.is_superuser
    assert client.post(link, account("late")).status_code == 404
    assert ([user.username for user in User.objects.all()], first_account_path()) == (["owner"], "")


def test_the_health_check_needs_no_login_and_the_reader_does(client):
    assert (client.get("/healthcheck").status_code, client.get("/").status_code) == (200, 302)
