"""Schemathesis against the OpenAPI document. FUZZ_EXAMPLES=200 makes it a long run."""

import os
import socket
from collections import Counter

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from feeds.api.tokens import create_token
from tests.feeds.api.miniflux.readers import furnish, operations
from tests.support.factories import make_user, rss

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "5"))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def only_our_server(server, monkeypatch):
    """Every connection begins with a lookup. No other name or port gets as far as the system's resolver."""
    look_up = socket.getaddrinfo

    def confined(host, port, *args, **kwargs):
        if (host, port) != (server.host, server.port):
            raise socket.gaierror("Only the test's own server can be reached.")
        return look_up(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", confined)
    return server


def test_the_confinement_keeps_the_api_from_any_other_server(only_our_server, make_server, api):
    other = make_server()
    assert "No server named" in api.refusal("POST", "/discover", {"url": other.url()})
    assert not other.hits


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_no_request_gets_a_server_error_or_an_undocumented_reply(only_our_server):
    only_our_server["/feed"] = rss("a")
    schema = schemathesis.openapi.from_wsgi("/v1/openapi.json", get_wsgi_application())
    statuses = Counter()
    for number, (method, path) in enumerate(operations()):
        fuzz(schema[f"/v1{path}"][method], make_user(f"user{number}", is_superuser=True), only_our_server, statuses)
    assert min(statuses[status] for status in (200, 201, 204, 400, 404)) > EXAMPLES, statuses


def fuzz(operation, user, server, statuses):
    ids, headers = furnish(user, server), {"X-Auth-Token": create_token(user, "Fuzzer")}

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.integers(0, 3))
    def call(case, draw):
        # Made-up ids and addresses would end nearly every request at its first check.
        if draw < 3:
            case.path_parameters = {name: ids[name] for name in case.path_parameters}
        if draw < 2 and isinstance(case.body, dict):
            case.body |= {name: server.url("/feed") for name in ("url", "feed_url") if name in case.body}
        response = case.call(headers=headers)
        statuses[response.status_code] += 1
        case.validate_response(response, checks=CHECKS)

    call()
