import gc

import pytest
from hypothesis import settings

from scrapers.net.client import Client
from scrapers.net.guard import Guard
from tests.support.chromium import IdleMachine
from tests.support.parts import missing
from tests.support.postgres import new_database, programs, throwaway_postgres
from tests.support.web import WebServer

pytest_plugins = ["tests.support.database", "tests.support.scheduling"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.register_profile("long", deadline=None, max_examples=3000, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported lasts for the whole run, so the garbage collector need not keep walking it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def renders_ignore_the_load():
    """The product rightly puts a render off when the machine or the sidecar is busy, as other tests make them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scrapers.browser.choice.Machine", IdleMachine)
        patch.setattr("scrapers.browser.sidecar.QUICK_SECONDS", 60)
        yield


@pytest.fixture
def make_server():
    """Starts servers, each on the loopback address given, and so each a site of its own."""
    servers = []

    def make(host="127.0.0.1", **options):
        servers.append(WebServer(host, **options))
        return servers[-1]

    yield make
    for server in servers:
        server.close()


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture(scope="session")
def http():
    """The product's client, allowed on loopback."""
    client = Client(Guard.allowing("127.0.0.0/8"))
    yield client
    client.close()


@pytest.fixture(scope="session")
def postgres_server():
    try:
        programs()
    except SystemExit:
        missing("PostgreSQL")
    with throwaway_postgres() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """Of an empty database."""
    return new_database(postgres_server)
