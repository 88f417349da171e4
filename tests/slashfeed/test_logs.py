import io
import logging
from multiprocessing import Value
from queue import SimpleQueue

import pytest
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from django_q.models import Failure
from django_q.monitor import monitor
from django_q.worker import worker

from feeds.api.tokens import create_token
from feeds.jobs import xml
from feeds.jobs.foreground import poll_now
from feeds.models import User
from feeds.views import proxy
from scrapers.net.profile import Profile
from slashfeed.logs import Formatter
from slashfeed.signin.first_account import first_account_path
from tests.support.factories import make_subscription, make_user, rss

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = "hush-hush-hush"


@pytest.fixture
def log(caplog):
    handler = logging.StreamHandler(stream := io.StringIO())
    handler.setFormatter(Formatter())
    logging.root.addHandler(handler)
    with caplog.at_level(logging.INFO, "feeds"):
        yield stream.getvalue
    logging.root.removeHandler(handler)


def fail_quoting(*arguments, **options):
    raise ValueError(repr((arguments, options, [vars(it) for it in arguments if hasattr(it, "__dict__")])))


def test_a_500_shows_where_it_happened_but_not_the_link_or_the_password(log, monkeypatch):
    monkeypatch.setattr(User, "set_password", fail_quoting)
    link, fields = first_account_path(), {"username": "ann", "password1": SECRET, "password2": SECRET}
    page = Client(raise_request_exception=False).post(f"{link}?key={SECRET}", fields)
    assert page.status_code == 500
    assert "Internal Server Error: /setup/<token>/" in log() and "in fail_quoting" in log() and "ValueError" in log()
    assert not [secret for secret in (SECRET, link.split("/")[2]) if secret in log() + page.text]


def test_a_500_keeps_cookies_and_signed_links_to_itself(log, monkeypatch, settings):
    monkeypatch.setattr(proxy, "relay", fail_quoting)
    client, link = Client(raise_request_exception=False), proxy.proxied_url(f"https://example.org/{SECRET}.png")
    client.force_login(make_user())
    page = client.get(link, headers={"Authorization": f"Bearer {SECRET}"})
    assert page.status_code == 500 and "/image/<token>" in log()
    secrets = (SECRET, link.split("/")[2], client.cookies[settings.SESSION_COOKIE_NAME].value)
    assert not [secret for secret in secrets if secret in log() + page.text]


def test_refusals_do_not_repeat_what_was_sent(log):
    link = first_account_path()
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403
    Client().post("/login/", {"username": SECRET, "password": SECRET})
    assert "CSRF" in log() and "Failed sign-in from 127.0.0.1" in log()
    assert SECRET not in log() and link not in log()


def test_a_feeds_secrets_stay_out_of_a_workers_log_and_out_of_exports(log, monkeypatch, server, client):
    server[f"/{SECRET}"], user = rss("One"), make_user()
    profile = Profile(origin=server.origin, headers=(("X-Key", "header-secret"),), cookies="id=cookie-secret")
    url = f"http://ann:password-secret@{server.host}:{server.port}/{SECRET}?key={SECRET}"
    feed = make_subscription(user, url, profile=profile).feed
    monkeypatch.setattr(xml, "store_poll", fail_quoting)
    poll_now([feed.pk], forced=True)
    assert "could not be processed" in log() and SECRET not in log() and "-secret" not in log()
    token, exported = create_token(user, "Phone"), io.StringIO()
    call_command("export_opml", user=user.username, stdout=exported)
    assert feed.url in exported.getvalue()
    assert not [secret for secret in ("-secret", token, user.password) if secret in exported.getvalue()]


@pytest.mark.parametrize(
    ("message", "logged"),
    [
        (f"Lost postgres://ann:{SECRET}@db:5432/feeds today", "Lost postgres://db:5432/… today"),
        (f"Via http://ann:p@{SECRET}@proxy", "Via http://proxy"),
        (f"ws://[::1]:3000?token={SECRET}", "ws://[::1]:3000/…"),
        (f"Error handling request GET /out/{SECRET}.atom", "Error handling request"),
        ("The token is a-token-from-the-settings.", "The token is …."),
    ],
)
def test_any_line_loses_its_secrets(log, settings, message, logged):
    settings.BROWSERLESS_TOKEN = "a-token-from-the-settings"
    logging.getLogger("a.library").error(message)
    assert log().endswith(f" ERROR {logged}\n")


def test_a_failed_task_is_logged_and_stored_with_its_frames_but_not_its_message(log, monkeypatch):
    monkeypatch.setattr(logging.getLogger("django-q"), "propagate", True)
    tasks, results = SimpleQueue(), SimpleQueue()
    task = {"id": "7", "name": "xml 7", "func": fail_quoting, "args": [SECRET], "kwargs": {}, "started": timezone.now()}
    tasks.put(task), tasks.put("STOP")
    worker(tasks, results, Value("f", -1))
    results.put("STOP")
    monitor(results)
    for text in (log().strip(), Failure.objects.get().result):
        assert "in fail_quoting\nValueError" in text and SECRET not in text


def test_causes_that_quote_no_data_are_kept(log):
    error = OperationalError(f"database is locked\nDETAIL: {SECRET}")
    error.__cause__ = OSError(28, "No space left on device", SECRET)
    logging.getLogger("a.library").error("Failed", exc_info=error)
    assert "OSError: No space left on device" in log() and log().endswith("OperationalError: database is locked\n")
    assert SECRET not in log()
