"""Talking to the OpenID Connect provider. Imported on first use: it needs the `oidc` extra."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from authlib.integrations.base_client import MismatchingStateError, OAuthError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from requests import RequestException

from slashfeed.signin.accounts import NotLetIn

logger = logging.getLogger(__name__)

# Someone is waiting, and so is one of the web server's threads.
_SECONDS = 10


@dataclass(frozen=True)
class Identity:
    subject: str
    # Only ever a suggestion for a new account.
    name: str


def authorization_url(request: HttpRequest) -> str:
    """Keeps the state, the nonce and the PKCE verifier in the session. Raises NotLetIn."""
    with _provider() as provider:
        url: str = provider.authorize_redirect(request, settings.ORIGIN + reverse("oidc_callback")).url
    return url


def identity_of(request: HttpRequest) -> Identity:
    """From the provider's answer, once the ID token's signature, issuer, audience, age and nonce have been checked."""
    with _provider() as provider:
        token = provider.authorize_access_token(request)
        if "id_token" not in token:
            raise OAuthError("no_id_token")
        claims = token["userinfo"]
        if settings.SIGN_UP and "preferred_username" not in claims and "userinfo_endpoint" in provider.server_metadata:
            # Some providers keep the profile out of the ID token.
            claims = {**provider.userinfo(token=token), **claims}
    return Identity(str(claims["sub"]), str(claims.get("preferred_username") or claims.get("email") or claims["sub"]))


@contextmanager
def _provider() -> Iterator[Any]:
    try:
        yield _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    except MismatchingStateError:
        raise NotLetIn(_("That sign-in has expired, or was begun in another browser. Try again.")) from None
    except OAuthError as error:
        if error.error == "access_denied":
            raise NotLetIn(_("The sign-in was cancelled, or the provider does not let you use SlashFeed.")) from None
        logger.warning("OpenID Connect failed: %.60a. Check the SLASHFEED_OIDC_ settings.", error.error)
        raise NotLetIn(_("The provider's answer was not accepted. The server's log has the reason.")) from None
    except RequestException as error:
        logger.warning("OpenID Connect failed: %s. Check SLASHFEED_OIDC_ISSUER.", type(error).__name__)
        raise NotLetIn(_("The provider cannot be reached. Try again later, or sign in with a password.")) from None


@lru_cache(maxsize=1)
def _client(issuer: str, client_id: str, secret: str) -> Any:
    """The provider is the operator's choice, and often private, so its requests skip the address guard."""
    # Authlib checks that the provider's document and its ID tokens name this issuer.
    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret or None,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile email", "code_challenge_method": "S256", "default_timeout": _SECONDS},
    )
