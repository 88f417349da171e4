"""A real `serve` under a sub-path, behind deploy/nginx.conf with TLS."""

import base64
import hashlib
import re
import socket
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.driving import driven_browser
from tests.support.factories import rss
from tests.support.instance import PASSWORD, Instance
from tests.support.nginx import running_nginx
from tests.support.parts import free_port, wait_for
from tests.support.provider import running_provider

# The hardest choice: the Google Reader API's own paths begin with it.
PREFIX = "/reader"
EITHER_WAY = pytest.mark.parametrize("strips", [False, True], ids=["kept", "stripped"])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    base = f"https://127.0.0.1:{free_port()}{PREFIX}"
    settings = {"BASE_URL": base, "AUTH_HEADER": "Remote-User", "AUTH_HEADER_FROM": "127.0.0.5"}
    with running_provider(f"{base}/oidc/callback/") as provider:
        named = {f"SLASHFEED_{name}": value for name, value in (settings | provider).items()}
        with Instance(tmp_path_factory.mktemp("site"), **named) as instance:
            instance.base = base
            instance.migrate()
            instance.serve()
            with proxied(instance, tmp_path_factory.mktemp("nginx")) as client:
                fields = {"username": "ann", "password1": PASSWORD, "password2": PASSWORD}
                assert submit(client, instance.setup_link(), fields).headers["Location"] == f"{PREFIX}/"
            instance.token = instance.run("api_token", "ann").stdout.split()[-1]
            yield instance


@contextmanager
def proxied(site, folder, strips=False, changes=None):
    upstream = {"/feeds/": f"{PREFIX}/", "http://127.0.0.1:8000": site.url + "/" * strips, **(changes or {})}
    with (
        running_nginx(folder, httpx.URL(site.base).port, upstream) as trust,
        httpx.Client(base_url=site.base, verify=trust, trust_env=False, timeout=60) as client,
    ):
        yield client


def submit(client, url, fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    origin = str(client.base_url.join("/")).rstrip("/")
    return client.post(url, data={"csrfmiddlewaretoken": token, **fields}, headers={"Origin": origin})


@EITHER_WAY
def test_every_page_keeps_to_the_sub_path(site, tmp_path, strips):
    with proxied(site, tmp_path, strips) as client:
        assert client.get("/starred/").headers["Location"] == f"{PREFIX}/login/?next={PREFIX}/starred/"
        assert client.get("/login").headers["Location"] == f"{PREFIX}/login/"
        entered = submit(client, "/login/", {"username": "ann", "password": PASSWORD})
        assert "max-age" in entered.headers["Strict-Transport-Security"]
        assert {(cookie.path, cookie.secure) for cookie in client.cookies.jar} == {(PREFIX, True)}
        pages = re.findall(rf'<a href="{PREFIX}(/[^"]*)"', client.get("/preferences/").text)
        text = "".join(client.get(page).raise_for_status().text for page in ["/", "/app.webmanifest", *pages])
        paths = set(re.findall(r'(?:href|src|action|url|hx-\w+|data-[\w-]+)(?:=|": )"(/[^"]*)"', text))
        assert len(pages) > 8 and not [path for path in paths if not f"{path}/".startswith(f"{PREFIX}/")]
        assert f"{PREFIX}{PREFIX}/" not in text and f'"start_url": "{PREFIX}/"' in text
        for path in (path for path in paths if "/static/" in path):
            client.get(path.removeprefix(PREFIX)).raise_for_status()


@EITHER_WAY
def test_apps_reach_the_apis(site, tmp_path, strips):
    with proxied(site, tmp_path, strips) as client:
        answer = client.post("/accounts/ClientLogin", data={"Email": "ann", "Passwd": site.token}).text
        headers = {"Authorization": "GoogleLogin auth=" + re.search(r"Auth=(\S+)", answer)[1]}
        stream = "/reader/atom/user/-/state/com.google/reading-list"
        assert f'"{site.base}{stream}"' in client.get(stream, headers=headers).text
        assert client.get("/v1/me", headers={"X-Auth-Token": site.token}).json()["username"] == "ann"
        key = hashlib.md5(f"ann:{site.token}".encode()).hexdigest()
        assert client.post("/fever/?api", data={"api_key": key}).json()["auth"] == 1


@pytest.mark.slow
def test_a_browser_reads_links_its_account_and_signs_in_by_the_provider(site, tmp_path, server):
    server["/feed"] = rss({"title": "Hello", "guid": "1", "description": "The text of it."})
    site.run("subscribe", server.url("/feed"), "--user", "ann")
    wait_for(lambda: site.query("SELECT 1 FROM feeds_entrystate"))
    with proxied(site, tmp_path), driven_browser() as browser:
        page, errors = browser.new_page(ignore_https_errors=True), []
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(site.base)
        page.get_by_label("Username").fill("ann")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_text("Hello").click()
        wait_for(lambda: page.title() and site.query("SELECT 1 FROM feeds_entrystate WHERE read"))
        page.goto(f"{site.base}/preferences/")
        page.get_by_role("button", name="Link my account").click()
        page.get_by_label("Subject").fill("ann-1")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Unlink").wait_for()
        page.get_by_role("button", name="Sign out").click()
        page.get_by_role("link", name="Continue with single sign-on").click()
        page.wait_for_url(f"{site.base}/")
        expect(page.get_by_role("link", name="Starred")).to_be_attached()
        assert not errors
    assert "the-client-secret" not in site.log.read_text()


def test_the_header_is_believed_from_the_proxy_alone(site, tmp_path):
    digest = base64.b64encode(hashlib.sha1(b"sesame").digest()).decode()
    (tmp_path / "slashfeed.htpasswd").write_text(f"ann:{{SHA}}{digest}\n")
    turned_on = {"#auth": "auth", "#proxy": "proxy_bind 127.0.0.5; proxy", "/etc/nginx": str(tmp_path)}
    with proxied(site, tmp_path, changes=turned_on) as client:
        assert client.get("/status/", auth=("ann", "sesame"), headers={"Remote-User": "bob"}).status_code == 200
    assert httpx.get(f"{site.url}/status/", headers={"Remote-User": "ann"}, trust_env=False).status_code == 302


def test_the_health_check_stays_at_the_root_and_plain_http_is_sent_to_https(site):
    with httpx.Client(base_url=site.url, trust_env=False) as client:
        assert [client.get(f"{at}/healthcheck").status_code for at in ("", PREFIX)] == [200, 200]
        assert client.get(f"{PREFIX}?a=b").headers["Location"] == f"{PREFIX}/?a=b"
        assert client.get("/login/", headers={"X-Forwarded-Proto": "http"}).headers["Location"] == f"{site.base}/login/"


def test_a_malformed_request_is_logged_without_its_address(site):
    with socket.create_connection(("127.0.0.1", httpx.URL(site.url).port)) as connection:
        connection.sendall(b"GET /out/hush.atom\r\n\r\n")
        connection.recv(100)
    wait_for(lambda: "Invalid request from ip=127.0.0.1" in site.log.read_text())
    assert "hush" not in site.log.read_text()


def test_the_deployment_check_is_clean(site):
    site.run("check", "--deploy", "--fail-level", "WARNING")
