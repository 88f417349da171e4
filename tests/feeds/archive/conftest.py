from datetime import timedelta

import pytest

from feeds.archive import pruning, wishes
from feeds.jobs.foreground import archive_now
from feeds.reading import marks
from tests.support.factories import add_entries, make_item, make_subscription, make_user
from tests.support.warc import picture, story
from tests.support.web import Reply


@pytest.fixture(autouse=True)
def blobs(transactional_db, settings, tmp_path):
    folder = tmp_path / "blobs"
    settings.STORAGES = {
        **settings.STORAGES,
        "default": {**settings.STORAGES["default"], "OPTIONS": {"location": folder}},
    }
    return folder


@pytest.fixture
def user(client):
    client.force_login(user := make_user())
    return user


@pytest.fixture
def feed(user, server):
    return make_subscription(user, server.url("/feed")).feed


@pytest.fixture
def post(server, feed):
    """Puts a story with a picture on the site, and gives its entry."""
    server["/site.css"] = Reply("p { color: teal }", type="text/css")

    def post(subject="eels", feed=feed, **fields):
        server[f"/{subject}"], server[f"/{subject}.png"] = story(subject), picture(subject)
        return add_entries(feed, make_item(f"On {subject}", **{"url": server.url(f"/{subject}"), **fields}))[0]

    return post


@pytest.fixture
def keep(user):
    """Stars entries, and lets the archive worker run."""

    def keep(*entries, user=user):
        marks.star(user.states.filter(entry__in=entries))
        archive_now(None)

    return keep


@pytest.fixture
def no_grace(monkeypatch):
    """Less than none, so that one round of pruning removes what it has itself found unneeded."""
    monkeypatch.setattr(pruning, "GRACE", timedelta(seconds=-2))
    monkeypatch.setattr(wishes, "UNSTARRED_GRACE", timedelta())
