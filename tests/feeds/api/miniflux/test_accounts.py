import subprocess
import sys
from base64 import b64encode

from django.test import Client

from feeds.api.tokens import MAX_FAILURES
from feeds.models import Feed, User
from tests.feeds.api.miniflux.readers import Api, operations
from tests.support.factories import PASSWORD, make_subscription, make_user


def basic(name, password):
    return Client().get(
        "/v1/me", headers={"Authorization": "Basic " + b64encode(f"{name}:{password}".encode()).decode()}
    )


def test_basic_authentication_takes_the_name_and_a_token_but_never_the_password(api):
    assert basic("reader", api.token).json()["username"] == "reader"
    assert basic("other", api.token).status_code == 401
    assert basic("reader", PASSWORD)["WWW-Authenticate"].startswith("Basic")


def test_many_wrong_tokens_are_told_to_wait(api):
    assert {basic("reader", "wrong").status_code for _ in range(MAX_FAILURES)} == {401}
    assert int(basic("reader", "wrong")["Retry-After"]) > 0


def test_a_page_on_another_origin_may_call_it(client, api):
    assert "X-Auth-Token" in client.options("/v1/entries")["Access-Control-Allow-Headers"]
    assert api.send("GET", "/nothing")["Access-Control-Allow-Origin"] == "*"


def test_a_body_that_is_malformed_or_too_large_gets_an_error_in_json(api):
    for body in ("{", "[]", "[" * 100_000, '{"title": "\\ud800"}', '{"title": "%s"}' % ("x" * 3_000_000)):
        assert api.refusal("POST", "/categories", body)


def test_a_token_changes_its_users_preferences_but_not_the_account(api, user):
    changes = {"timezone": "Asia/Tokyo", "theme": "dark_serif", "entry_sorting_direction": "asc"}
    assert api("PUT", f"/users/{user.pk}", {**api.get("/me"), **changes}, 201).items() >= changes.items()
    for change in ({"is_admin": True}, {"password": "another long password"}, {"username": "other"}):
        api("PUT", f"/users/{user.pk}", change, 403)
    assert api.refusal("PUT", f"/users/{user.pk}", {"timezone": "../etc"}) == "Invalid timezone."


def test_an_administrator_manages_users(db):
    api = Api(admin := make_user(is_superuser=True))
    assert "too short" in api.refusal("POST", "/users", {"username": "new", "password": "x"})
    made = api("POST", "/users", {"username": "new", "password": PASSWORD}, 201)
    assert api.get("/users/new") == api.get(f"/users/{made['id']}") == api.get("/users")[0] == made
    new = User.objects.get(username="new")
    assert new.check_password(PASSWORD) and not new.is_staff
    make_subscription(new)
    api("DELETE", f"/users/{new.pk}", status=204)
    assert not Feed.objects.exists()
    assert api.refusal("DELETE", f"/users/{admin.pk}") == "you cannot remove yourself"


def test_a_key_is_shown_once_and_works_until_it_is_deleted(api):
    key = api("POST", "/api-keys", {"description": "Phone"}, 201)
    assert api.get("/api-keys")[-1] == {**key, "token": ""}
    assert basic("reader", key["token"]).status_code == 200
    api("DELETE", f"/api-keys/{key['id']}", status=204)
    assert basic("reader", key["token"]).status_code == 401


def test_the_reference_page_shows_every_operation_to_anyone(client, db):
    page = client.get("/v1/docs").text
    assert page.count('class="method"') == len(operations()) > 50
    assert "/v1/feeds/{feed_id}/rules" in client.get("/v1/openapi.json").json()["paths"]


def test_neither_commands_nor_pages_import_pydantic_or_apprise():
    script = (
        "import django, sys; django.setup(); import slashfeed.urls, feeds.management.commands.refresh;"
        "sys.exit(', '.join({'pydantic', 'ninja', 'apprise'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
