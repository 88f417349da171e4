import re

import pytest
from django.test import Client

from feeds.api.tokens import create_token
from feeds.models import ApiToken, PublishedFeed
from feeds.reading import marks
from feeds.reading.folders import ensure_folder
from feeds.reading.published import publish
from tests.support.factories import make_subscription, make_user


@pytest.fixture(autouse=True)
def _signed_in(client, user):
    client.force_login(user)


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client):
    made = client.post("/apps/", {"name": "Phone"})
    token = re.search(r">([0-9a-f]{40})<", made.text)[1]
    app = Client(headers={"Authorization": f"GoogleLogin auth={token}"})
    assert "no-store" in made["Cache-Control"]
    assert "never used" in made.text
    assert app.get("/reader/api/0/user-info").status_code == 200
    again = client.get("/apps/").text
    assert (token in again, "last used" in again) == (False, True)
    client.post(f"/apps/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert app.get("/reader/api/0/user-info").status_code == 401


@pytest.mark.parametrize("name", ["", " ", "\x01", "x" * 201])
def test_a_token_needs_a_name(client, name):
    assert "errorlist" in client.post("/apps/", {"name": name}).text
    assert not ApiToken.objects.exists()


def test_the_page_gives_the_public_address(client, settings):
    settings.ORIGIN = "https://feeds.example.org"
    assert ">https://feeds.example.org/fever/<" in client.get("/apps/").text


def test_a_list_is_published_and_its_address_revoked(client, subscription, ids):
    page = client.post("/apps/published/", {"list": f"subscription-{subscription.pk}"}, follow=True).text
    urls = re.findall(r">(http://testserver/out/[^<]+)<", page)
    assert [Client().get(url).status_code for url in urls] == [200, 200]
    client.post(f"/apps/published/{PublishedFeed.objects.get().pk}/revoke/")
    assert [Client().get(url).status_code for url in urls] == [404, 404]


def test_nothing_of_anothers_is_shown_published_or_revoked(client):
    other = make_user("other")
    lists = {
        "subscription": make_subscription(other, title="Private"),
        "folder": ensure_folder(other, ("Private",)),
        "label": marks.label_named(other, "Private"),
        "search": other.saved_searches.create(name="Private", query="x"),
    }
    published = publish(other, lists["folder"])
    create_token(other, "Private")
    assert "Private" not in client.get("/apps/").text + client.get("/apps/published/").text
    replies = [client.post("/apps/published/", {"list": f"{kind}-{one.pk}"}) for kind, one in lists.items()]
    replies += [client.post("/apps/published/", {"list": "folder-x"})]
    replies += [client.post(f"/apps/published/{published.pk}/revoke/")]
    replies += [client.post(f"/apps/tokens/{ApiToken.objects.get().pk}/revoke/")]
    assert {reply.status_code for reply in replies} == {404}
    assert (PublishedFeed.objects.get(), ApiToken.objects.count()) == (published, 1)
