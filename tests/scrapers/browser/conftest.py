from pathlib import Path

import pytest

from scrapers.browser.browserless import Browserless
from scrapers.browser.confinement import Confinement
from scrapers.browser.driven import CdpBrowser, LocalChromium
from scrapers.browser.sidecar import Sidecar
from scrapers.net.client import Client
from scrapers.net.guard import Guard
from scrapers.net.proxy_address import ProxyAddress
from tests.support.browserless import browserless  # noqa: F401
from tests.support.chromium import IdleMachine, chromium_path, running_chromium

KINDS = ["local", *(pytest.param(kind, marks=pytest.mark.slow) for kind in ("cdp", "browserless"))]
LOOPBACK = ProxyAddress()


@pytest.fixture(scope="session")
def cdp():
    with running_chromium() as running:
        yield running


@pytest.fixture(scope="session")
def client():
    """127.0.0.2 and 127.0.0.3 stand for the internet, and the rest of loopback for the private network."""
    client = Client(Guard.allowing("127.0.0.2/31"))
    yield client
    client.close()


@pytest.fixture
def site(make_server):
    return make_server("127.0.0.2")


@pytest.fixture(scope="module")
def make_renderer(request, client):
    made = []

    def make(kind, address=LOOPBACK, client=client, executable: Path | None = None, **limits):
        confinement = Confinement(client, address)
        if kind == "local":
            made.append(LocalChromium(executable or chromium_path(), confinement, IdleMachine(), **limits))
        elif kind == "cdp":
            made.append(CdpBrowser(request.getfixturevalue("cdp").url, confinement, IdleMachine(), **limits))
        else:
            running = request.getfixturevalue("browserless")
            made.append(Browserless(Sidecar(running.url, running.token, ""), confinement, **limits))
        return made[-1]

    yield make
    for renderer in made:
        renderer.close()


@pytest.fixture(scope="module", params=KINDS)
def renderer(request, make_renderer):
    return make_renderer(request.param)
