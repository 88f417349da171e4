import pytest

from feeds.models import Destination, Filter, User
from tests.feeds.notifications.conftest import KEY
from tests.support.factories import make_user
from tests.support.web import Reply


@pytest.fixture(autouse=True)
def signed_in(client, user):
    client.force_login(user)


def test_the_address_and_secret_are_sealed_never_shown_again_and_kept_by_an_edit(client, receiver):
    url = receiver.url("/hook?hushed")
    key = client.get("/notifications/new/").context["form"]["key"].value()
    client.post("/notifications/new/", {"name": "Chat", "url": url, "key": key})
    edit = f"/notifications/{Destination.objects.get().pk}/"
    seen = str(Destination.objects.values().get()) + client.get("/notifications/").text + client.get(edit).text
    assert "hushed" not in seen and key not in seen
    client.post(edit, {"name": "Renamed"})
    assert Destination.objects.get(name="Renamed").secrets() == (url, key)


def test_the_test_button_shows_the_result(client, destination, receiver):
    test = f"/notifications/{destination.pk}/test/"
    assert "Last delivered" in client.post(test, follow=True).text
    receiver["/hook"] = Reply("What the receiver knows", 403)
    page = client.post(test, follow=True).text
    assert "status 403" in page and "receiver knows" not in page


def test_apprise_addresses_are_for_staff_and_are_checked(client, receiver):
    form = {"name": "Phone", "url": f"json://{receiver.host}:{receiver.port}/hook", "key": KEY}
    assert "Apprise is for staff" in client.post("/notifications/new/", form).text
    User.objects.update(is_staff=True)
    assert "does not understand" in client.post("/notifications/new/", {**form, "url": "nosuch://x"}).text
    client.post("/notifications/new/", form)
    assert Destination.objects.values_list("kind", "hint").get() == ("apprise", "json://")


def test_a_filter_can_do_nothing_but_notify_and_outlives_its_destination(client, destination):
    client.post("/filters/new/", {"query": "walrus", "destination": destination.pk})
    assert Filter.objects.get().destination == destination
    client.post(f"/notifications/{destination.pk}/delete/")
    assert Filter.objects.get().destination is None


def test_anothers_destination_cannot_be_seen_changed_or_used(client, destination, receiver):
    client.force_login(make_user("other"))
    assert "Chat" not in client.get("/notifications/").text + client.get("/filters/new/").text
    for action in ("", "test/", "delete/"):
        assert client.post(f"/notifications/{destination.pk}/{action}", {"name": "Taken"}).status_code == 404
    client.post("/filters/new/", {"query": "walrus", "destination": destination.pk})
    assert not Filter.objects.exists() and not receiver.hits
