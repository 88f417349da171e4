import pytest

from feeds.models import Entry, EntryState, Feed, User
from feeds.sources import departure
from tests.support.factories import PASSWORD, add_entries, make_subscription, make_user

pytestmark = pytest.mark.django_db
USERS = "/admin/feeds/user/"
NEW_PASSWORD = {"usable_password": "true", "password1": "another long password", "password2": "another long password"}
RAISE = {"role": "administrator", "is_superuser": "on", "is_staff": "on", "is_active": "on"}


@pytest.fixture
def staff(client):
    client.force_login(user := make_user("staff", is_staff=True))
    return user


@pytest.fixture
def boss(client):
    client.force_login(user := make_user("boss", is_staff=True, is_superuser=True))
    return user


def rank(name):
    return User.objects.values_list("is_staff", "is_superuser").get(username=name)


def test_staff_add_a_reader_set_their_password_and_turn_them_off(client, staff):
    assert client.post(f"{USERS}add/", {"username": "ann", **NEW_PASSWORD}).url == USERS
    ann = User.objects.get(username="ann")
    assert "Reset password" in client.get(f"{USERS}{ann.pk}/change/").text
    assert "more user options" not in client.get(f"{USERS}add/").text
    client.post(f"{USERS}{ann.pk}/password/", {**NEW_PASSWORD, "password1": PASSWORD, "password2": PASSWORD})
    client.post(f"{USERS}{ann.pk}/change/", {"username": "ann"})
    ann.refresh_from_db()
    assert ann.check_password(PASSWORD) and not ann.is_active


def test_staff_raise_nobody(client, staff):
    client.post(f"{USERS}add/", {"username": "ann", **NEW_PASSWORD, **RAISE})
    for user in User.objects.all():
        client.post(f"{USERS}{user.pk}/change/", {"username": user.username, **RAISE})
    assert (rank("ann"), rank("staff")) == ((False, False), (True, False))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("flag", ["is_staff", "is_superuser"])
def test_staff_cannot_take_over_or_delete_a_greater_account(client, staff, flag):
    other = make_user("other", **{flag: True})
    assert client.post(f"{USERS}{other.pk}/password/", NEW_PASSWORD).status_code == 404
    client.post(f"{USERS}{other.pk}/delete/", {"post": "yes"})
    client.post(USERS, {"action": "delete_selected", "_selected_action": other.pk, "post": "yes"})
    assert User.objects.get(pk=other.pk).check_password(PASSWORD)


def test_an_administrator_gives_and_takes_roles(client, boss):
    client.post(f"{USERS}add/", {"username": "ann", "role": "staff", **NEW_PASSWORD})
    ranks, page = [rank("ann")], f"{USERS}{User.objects.get(username='ann').pk}/change/"
    for role in ("administrator", "reader"):
        client.post(page, {"username": "ann", "role": role, "is_active": "on"})
        ranks.append(rank("ann"))
    assert ranks == [(True, False), (True, True), (False, False)]


@pytest.mark.django_db(transaction=True)
def test_an_administrator_cannot_lock_themselves_out(client, boss):
    client.post(f"{USERS}{boss.pk}/change/", {"username": "boss", "role": "reader"})
    assert client.post(f"{USERS}{boss.pk}/delete/", {"post": "yes"}).status_code == 403
    assert (
        client.post(USERS, {"action": "delete_selected", "_selected_action": boss.pk, "post": "yes"}).status_code == 403
    )
    assert User.objects.get(is_active=True).is_superuser


@pytest.mark.django_db(transaction=True)
def test_deleting_a_user_leaves_shared_feeds_as_the_others_want_them(client, staff, monkeypatch):
    monkeypatch.setattr(departure, "STEP", 2)
    ann = make_user("ann")
    shared = make_subscription(ann, full_text=True).feed
    make_subscription(staff, shared.url)
    for feed in (shared, make_subscription(ann).feed, make_subscription(ann, user_agent="Mine").feed):
        add_entries(feed, "One", "Two", "Three")
    ann.labels.create(name="Kept").states.set(ann.states.all())
    assert "Three" not in client.get(f"{USERS}{ann.pk}/delete/").text
    client.post(f"{USERS}{ann.pk}/delete/", {"post": "yes"})
    assert list(User.objects.all()) == [staff]
    assert list(Feed.objects.values_list("pk", "scraper_enabled")) == [(shared.pk, False)]
    assert Entry.objects.count() == EntryState.objects.count() == staff.states.count() == 3
