import hmac
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from feeds import outbound
from feeds.jobs.dispatch import dispatch, run_task
from feeds.jobs.foreground import notify_now
from feeds.jobs.notify import RETRIES
from feeds.models import Destination, Feed, Lease, Notification, User
from scrapers.net.guard import Guard
from tests.feeds.notifications.conftest import KEY
from tests.support.factories import add_entries, make_subscription
from tests.support.web import Reply, redirect


@pytest.fixture(autouse=True)
def notification(user, destination):
    add_entries(make_subscription(user).feed, "A <b>walrus</b>")
    Feed.objects.update(due_at=None)
    keys = list(user.states.values_list("pk", flat=True))
    return destination.notifications.create(event=Notification.Event.NEW_ENTRIES, keys=keys)


def problem():
    notify_now()
    return Destination.objects.get().problem


def test_a_worker_posts_it_signed_and_notes_the_result(receiver):
    dispatch()
    run_task(Lease.objects.get(lane="notify").pk)
    [hit] = receiver.hits
    assert hit.headers["X-SlashFeed-Signature"] == "sha256=" + hmac.new(KEY.encode(), hit.body, "sha256").hexdigest()
    assert (hit.method, hit.headers["X-SlashFeed-Event"]) == ("POST", "new_entries")
    assert Destination.objects.get().tried_at and not Notification.objects.exists()


def test_it_is_retried_ever_later_under_the_same_id_and_then_given_up(receiver):
    receiver["/hook"] = Reply("", 500)
    for seconds in RETRIES:
        assert "500" in problem()
        assert (Notification.objects.get().due_at - timezone.now()).total_seconds() == pytest.approx(seconds, abs=50)
        Notification.objects.update(due_at=timezone.now())
    assert "given up" in problem() and not Notification.objects.exists()
    assert len(receiver.hits) == len(RETRIES) + 1
    assert len({json.loads(hit.body)["id"] for hit in receiver.hits}) == 1


def test_retry_after_is_obeyed_and_a_later_success_clears_the_problem(receiver):
    receiver["/hook"] = Reply("", 429, headers={"Retry-After": "3600"})
    assert "429" in problem()
    assert Notification.objects.get().due_at > timezone.now() + timedelta(minutes=50)
    receiver["/hook"] = Reply(status=204)
    Notification.objects.update(due_at=timezone.now())
    assert problem() == ""


def test_a_redirect_is_not_followed(receiver):
    receiver["/hook"], receiver["/other"] = redirect("/other"), "Fine"
    assert "redirects" in problem() and len(receiver.hits) == 1


def test_the_address_guard_applies(receiver, settings, request):
    settings.GUARD = Guard()
    outbound.close()
    request.addfinalizer(outbound.close)
    assert "private network" in problem() and not receiver.hits


def test_a_changed_secret_key_asks_for_the_address_again(settings):
    settings.SECRET_KEY = "another"
    assert "Enter it again" in problem()


def test_apprise_sends_only_while_the_user_is_staff(destination, receiver):
    destination.kind = Destination.Kind.APPRISE
    destination.set_secrets(f"json://{receiver.host}:{receiver.port}/hook", KEY)
    destination.save()
    assert "Only staff" in problem() and not receiver.hits
    User.objects.update(is_staff=True)
    Notification.objects.update(due_at=timezone.now())
    assert problem() == ""
    assert "walrus" in json.loads(receiver.hits[0].body)["message"]
