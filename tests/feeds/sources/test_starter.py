import pytest
from django.core import checks
from django.core.management import call_command

from feeds.models import User
from feeds.sources.subscriptions import unfollow
from tests.support.factories import PASSWORD, make_user
from tests.support.opml import opml

FILE = opml('<outline text="News"><outline text="A" xmlUrl="https://a.example/feed"/></outline>')


@pytest.fixture
def starter(db, settings, tmp_path):
    path = tmp_path / "starter.opml"
    path.write_text(FILE)
    settings.STARTER_OPML = str(path)
    return path


def sign_in(client, name="reader"):
    assert client.post("/login/", {"username": name, "password": PASSWORD}).status_code == 302
    client.logout()


def warnings():
    return [found.msg for found in checks.run_checks() if found.id == "feeds.W001"]


def test_every_new_account_gets_the_feeds(starter):
    make_user()
    call_command("createsuperuser", username="boss", email="boss@example.org", interactive=False, verbosity=0)
    assert set(User.objects.values_list("username", "subscriptions__title", "folders__name")) == {
        ("reader", "A", "News"),
        ("boss", "A", "News"),
    }
    assert warnings() == []


def test_what_the_user_removes_stays_removed(starter, client):
    user = make_user()
    unfollow(user.subscriptions.all())
    user.save()
    sign_in(client)
    assert not user.subscriptions.exists()


def test_a_file_that_is_set_later_is_for_those_who_have_not_signed_in_yet(starter, settings, client):
    settings.STARTER_OPML = ""
    old, new = make_user("old"), make_user("new")
    sign_in(client, "old")
    settings.STARTER_OPML = str(starter)
    sign_in(client, "old")
    sign_in(client, "new")
    assert (old.subscriptions.count(), new.subscriptions.count()) == (0, 1)


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), ("{}", "not an OPML file")])
def test_a_bad_file_is_reported_stops_no_sign_in_and_is_given_once_mended(starter, client, content, cause):
    starter.write_text(content) if content else starter.unlink()
    [warning] = warnings()
    assert "SLASHFEED_STARTER_OPML" in warning
    assert cause in warning
    user = make_user()
    sign_in(client)
    starter.write_text(FILE)
    sign_in(client)
    assert user.subscriptions.count() == 1


def test_a_line_that_cannot_be_read_is_reported(starter):
    starter.write_text(opml("https://a.example/feed", "ftp://b.example/feed"))
    assert "Line 3" in warnings()[0]
