import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from feeds.models import Feed, Icon
from feeds.reading import relay
from feeds.views.proxy import Target, proxied_url, sign
from scrapers.net.profile import ANONYMOUS, Profile
from tests.support.factories import make_subscription, make_user
from tests.support.parts import wait_for
from tests.support.web import Reply

PNG = b"\x89PNG\r\n\x1a\n and so on"
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """Only a picture that a test holds back is slow, however busy the machine."""
    monkeypatch.setattr(relay, "WAIT_SECONDS", 30)


@pytest.fixture
def user(db, client):
    user = make_user()
    client.force_login(user)
    return user


@pytest.fixture
def gate(server):
    """/slow answers once this is set."""
    event = threading.Event()
    server["/slow"] = lambda hit: event.wait(30) and Reply(PNG, type="image/png")
    yield event
    event.set()


def test_a_picture_is_relayed_without_the_readers_headers_and_may_be_cached(client, user, server):
    server["/a.png"] = Reply(PNG, type="application/octet-stream", headers={"Set-Cookie": "seen=1"})
    response = client.get(proxied_url(server.url("/a.png")), headers={"Referer": "http://testserver/"})
    assert (response.content, response["Content-Type"]) == (PNG, "image/png")
    assert response["Cache-Control"].startswith("private, max-age=")
    assert "seen" not in response.cookies
    assert not {"Referer", "Cookie"} & set(server.hits[0].headers)


def test_an_svg_cannot_run_and_a_page_is_not_served(client, user, server):
    server["/a.svg"], server["/page"] = Reply(SVG, type="image/svg+xml"), "<p>Hello</p>"
    response = client.get(proxied_url(server.url("/a.svg")))
    assert response["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    assert client.get(proxied_url(server.url("/page"))).status_code == 404


def test_nothing_is_fetched_without_our_signature_or_a_login(client, user, server):
    assert client.get("/image/" + sign(Target(server.url("/a.png")), "another use")).status_code == 404
    client.logout()
    assert client.get(proxied_url(server.url("/a.png")))["Location"].startswith("/login/")
    assert not server.hits


def test_a_picture_past_the_limit_is_refused(client, user, server):
    server["/big"] = Reply(PNG + bytes(relay.MAX_BYTES), type="image/png")
    assert b"larger than the limit" in client.get(proxied_url(server.url("/big"))).content


def test_a_feeds_cookies_go_to_its_own_origin_and_only_for_its_subscriber(client, user, server, make_server):
    other = make_server("127.0.0.2")
    feed = make_subscription(user, server.url("/feed"), profile=Profile(server.origin, cookies="key=1")).feed
    client.get(proxied_url(server.url("/a.png"), feed.pk))
    client.get(proxied_url(other.url("/a.png"), feed.pk))
    client.force_login(make_user("stranger"))
    client.get(proxied_url(server.url("/a.png"), feed.pk))
    assert [hit.headers["Cookie"] for hit in server.hits + other.hits] == ["key=1", None, None]


def test_a_slow_picture_sends_the_browser_round_again_and_is_fetched_once(client, user, server, gate, monkeypatch):
    url = proxied_url(server.url("/slow"))
    with monkeypatch.context() as patch:
        patch.setattr(relay, "WAIT_SECONDS", 0.01)
        response = client.get(url)
    assert (response.status_code, response["Location"]) == (307, url)
    gate.set()
    assert client.get(url).content == PNG
    assert len(server.hits) == 1


def test_only_a_few_threads_wait_for_slow_hosts(server, gate):
    wanted = [relay.Wanted(server.url(f"/slow?{n}"), ANONYMOUS, "*/*") for n in range(relay.MAX_WAITING + 4)]
    with ThreadPoolExecutor(len(wanted)) as pool:
        calls = [pool.submit(relay.download, one) for one in wanted]
        wait_for(lambda: sum(call.done() for call in calls) == 4)
        gate.set()
    turned_away = [one for one, call in zip(wanted, calls, strict=True) if isinstance(call.exception(), relay.Crowded)]
    assert [relay.download(one).body for one in turned_away] == [PNG] * 4


def test_an_icon_is_inert_and_only_for_those_who_follow_its_feed(client, user):
    icon = Icon.objects.create(url_hash=1, media_type="image/svg+xml", data=SVG.encode())
    assert client.get(f"/icon/{icon.pk}").status_code == 404
    Feed.objects.filter(pk=make_subscription(user).feed_id).update(icon=icon)
    assert client.get(f"/icon/{icon.pk}")["Content-Security-Policy"].startswith("sandbox")
