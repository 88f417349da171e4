from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from feeds.api.tokens import MAX_FAILURES, BadToken, Throttled, authenticate, create_token
from feeds.models import ApiToken, FailedAttempt
from feeds.throttle import WINDOW
from tests.support.factories import PASSWORD, make_user


def test_the_command_prints_a_token_that_works(user, rf):
    call_command("api_token", "reader", stdout=(out := StringIO()))
    assert authenticate(rf.get("/"), out.getvalue().split()[-1], "Reader") == user
    with pytest.raises(CommandError, match="no user named"):
        call_command("api_token", "nobody")


def test_neither_the_token_nor_its_fever_key_is_stored(google, fever):
    stored = str(list(ApiToken.objects.values()))
    assert google.token not in stored
    assert fever.key not in stored


def test_only_a_live_token_of_that_active_user_is_accepted(user, rf):
    token, other = create_token(user, "Phone"), make_user("other")
    dormant = create_token(make_user("dormant", is_active=False), "Phone")
    revoked = create_token(user, "Old")
    ApiToken.objects.filter(name="Old").delete()
    for secret, name in [("", None), (PASSWORD, "reader"), (token, other.username), (dormant, None), (revoked, None)]:
        with pytest.raises(BadToken):
            authenticate(rf.get("/"), secret, name)


def test_use_is_recorded_without_a_write_on_every_request(user, rf, django_assert_num_queries):
    token = create_token(user, "Phone")
    authenticate(rf.get("/"), token)
    with django_assert_num_queries(1):
        authenticate(rf.get("/"), token)
    first = ApiToken.objects.get().used_at
    ApiToken.objects.update(used_at=first - timedelta(hours=1))
    authenticate(rf.get("/"), token)
    assert ApiToken.objects.get().used_at > first


def test_wrong_tokens_are_throttled_while_a_valid_one_from_that_address_works(user, rf, google, fever):
    for _ in range(MAX_FAILURES):
        with pytest.raises(BadToken):
            authenticate(rf.get("/"), "wrong")
    with pytest.raises(Throttled):
        authenticate(rf.get("/"), "wrong")
    assert FailedAttempt.objects.count() == MAX_FAILURES
    for reply in (fever.post(api_key="wrong"), fever.http.post("/accounts/ClientLogin", {"Passwd": "wrong"})):
        assert reply.status_code == 429
        assert 0 < int(reply["Retry-After"]) <= WINDOW.total_seconds()
    assert google.ids() == fever.listed() == []
    with pytest.raises(BadToken):
        authenticate(rf.get("/", REMOTE_ADDR="192.0.2.1"), "wrong")

    FailedAttempt.objects.update(at=F("at") - WINDOW)
    with pytest.raises(BadToken):
        authenticate(rf.get("/"), "wrong")
    assert FailedAttempt.objects.count() == 1
