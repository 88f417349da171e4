"""Chromium against a live server. A console error or a breach of the Content-Security-Policy fails the test.

`page` is signed in as `user`, takes addresses such as "/starred/", and is 1440 pixels wide. With `any_width` among a
test's fixtures it runs at 390 too, among the slow tests. `accessible(page)` runs axe-core.
"""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings

from tests.support.driving import PATIENCE_MS, driven_browser
from tests.support.factories import make_user

WIDE, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
# The rest of axe-core's report, on all that passed, takes longer to hand over than the check takes.
VIOLATIONS = "async () => (await axe.run({resultTypes: ['violations']})).violations"


@pytest.fixture(scope="package")
def browser():
    with driven_browser() as browser:
        yield browser


@pytest.fixture
def user(transactional_db):
    return make_user()


@pytest.fixture
def console_errors():
    """A test that provokes an error on purpose checks this list, and then clears it."""
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def anonymous_page(browser, live_server, transactional_db, console_errors):
    context = browser.new_context(base_url=live_server.url.replace("localhost", "127.0.0.1"), viewport=WIDE)
    context.set_default_timeout(PATIENCE_MS)
    # Chromium reports each breach of the policy as an error on the console.
    context.on("console", lambda line: line.type == "error" and console_errors.append(f"{line.text} {line.location}"))
    context.on("weberror", lambda error: console_errors.append(str(error.error)))
    yield context.new_page()
    context.close()


@pytest.fixture
def page(anonymous_page, client, user):
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": client.cookies[name].value, "domain": "127.0.0.1", "path": "/"}
    anonymous_page.context.add_cookies([cookie])
    return anonymous_page


@pytest.fixture(params=[WIDE, pytest.param(PHONE, marks=pytest.mark.slow)], ids=["wide", "phone"])
def any_width(request, anonymous_page):
    anonymous_page.set_viewport_size(request.param)
    return request.param["width"]


@pytest.fixture(scope="session")
def accessible():
    script = Axe().axe_script

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(script)
        violations = page.evaluate(VIOLATIONS)
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert not [(found["id"], node["html"], node["failureSummary"]) for found in serious for node in found["nodes"]]

    return check
