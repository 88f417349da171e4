import threading

import pytest
from django.db import connection
from django.utils import timezone

from feeds import outbound
from feeds.api import adding
from feeds.api.adding import NotAdded, add_by_address
from feeds.jobs.dispatch import run_task
from feeds.models import Lease, Preview, WorkerGroup
from scrapers.errors import ScrapeError
from tests.sample_site.site import build
from tests.support.chromium import chromium_path
from tests.support.factories import rss
from tests.support.parts import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def site(server):
    return build(server)


@pytest.fixture
def browser(settings):
    chromium_path()
    settings.RENDERER = "local"
    outbound.close()
    yield
    outbound.close()


@pytest.mark.parametrize(
    "path, section, is_listing, full_text",
    [("/", "journal", False, True), ("/news/", "news", True, True)],
)
def test_any_address_is_followed_with_no_worker(user, site, path, section, is_listing, full_text):
    subscription, created = add_by_address(user, site.server.url(path))
    assert (created, subscription.feed.is_listing, subscription.full_text) == (True, is_listing, full_text)
    assert set(user.states.values_list("entry__title", flat=True)) == {post.title for post in site.posts[section]}


def test_a_feed_that_has_whole_articles_is_not_fetched_in_full(user, server):
    server["/feed"] = rss({"title": "One", "link": "/one", "description": "Many words. " * 500})
    assert not add_by_address(user, server.url("/feed"))[0].full_text


def test_adding_again_changes_nothing(user, site):
    subscription = add_by_address(user, site.news_url, full_text=False)[0]
    assert add_by_address(user, site.news_url) == (subscription, False)
    assert not user.subscriptions.get().full_text


def test_a_page_that_needs_a_browser_is_refused_at_once_if_no_worker_runs(user, site, browser):
    with pytest.raises(ScrapeError, match=r"No worker is running.*whole site instead"):
        add_by_address(user, site.app_url)


def test_the_wait_for_a_browser_is_bounded(user, site, browser, monkeypatch):
    WorkerGroup.objects.create(name="busy", seen_at=timezone.now())
    monkeypatch.setattr(adding, "RENDER_WAIT_SECONDS", 0)
    with pytest.raises(NotAdded, match="in time"):
        add_by_address(user, site.app_url)
    assert not Preview.objects.exists()


def test_a_page_that_needs_a_browser_goes_through_the_render_queue(user, site, browser):
    def work():
        run_task(wait_for(Lease.objects.filter(queue="render").first).pk)
        connection.close()

    WorkerGroup.objects.create(name="idle", seen_at=timezone.now())
    worker = threading.Thread(target=work)
    worker.start()
    subscription = add_by_address(user, site.app_url)[0]
    worker.join()
    assert (subscription.feed.js_rendered, user.states.count()) == (True, len(site.posts["app"]))
