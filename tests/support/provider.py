"""A real OpenID Connect provider on loopback, which signs in whatever subject is typed."""

import warnings
from contextlib import contextmanager

import httpx
import pytest


@contextmanager
def running_provider(callback):
    """Gives the settings for a client that is registered with it."""
    # Its import warns of what it uses of Authlib.
    with warnings.catch_warnings(record=True):
        from oidc_provider_mock import run_server_in_thread
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread(require_client_registration=True, require_nonce=True) as server:
            issuer = f"http://127.0.0.1:{server.server_port}"
            client = httpx.post(f"{issuer}/oauth2/clients", json={"redirect_uris": [callback]}, trust_env=False).json()
            yield {
                "OIDC_ISSUER": issuer,
                "OIDC_CLIENT_ID": client["client_id"],
                "OIDC_CLIENT_SECRET": client["client_secret"],
            }
