"""Making API tokens, and finding the user whose token a request carries."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from feeds.models import ApiToken, User
from feeds.models.prepared import Prepared, slot
from feeds.reading.names import clean_name
from feeds.throttle import Limit, LimitReached, count_failure
from scrapers.errors import ScrapeError

# 160 bits cannot be guessed, so a fast digest is enough. In hex, because some clients trip over "=", "+" and "/".
_TOKEN_BYTES = 20
# A sync is hundreds of requests, and each write would queue behind the workers'.
USE_PRECISION = timedelta(minutes=5)
# Room for someone who mistypes, and for an app that retries.
MAX_FAILURES = 20
_USER_COLUMNS = [field.attname for field in User._meta.concrete_fields]


class TokenRefused(ScrapeError):
    """The request is nobody's."""


class BadToken(TokenRefused):
    """Missing, unknown, revoked, another user's, or that of a user who is not active."""

    def __init__(self) -> None:
        super().__init__(_("The user name or the token is wrong. Make a token on the Apps page: it is the password."))


class Throttled(TokenRefused):
    """Wrong, like too many others from that address. `seconds` is for Retry-After."""

    def __init__(self, seconds: int) -> None:
        super().__init__(_("Too many wrong tokens came from this address. Make a new token on the Apps page."))
        self.seconds = seconds


def create_token(user: User, name: str) -> str:
    """The token itself, which cannot be had again. Raises NameRefused."""
    token = secrets.token_hex(_TOKEN_BYTES)
    fever_key = hashlib.md5(f"{user.username}:{token}".encode(), usedforsecurity=False).hexdigest()
    ApiToken.objects.create(user=user, name=clean_name(name), digest=_digest(token), fever_digest=_digest(fever_key))
    return token


def authenticate(request: HttpRequest, token: str, username: str | None = None) -> User:
    """Raises TokenRefused. A valid token is never throttled: behind a proxy, every client has the same address."""
    return _owner(request, _by_token, token, username)


def authenticate_fever(request: HttpRequest, api_key: str) -> User:
    return _owner(request, _by_fever_key, api_key.lower(), None)


def _holder(column: str) -> QuerySet[Any, Any]:
    tokens = ApiToken.objects.filter(user__is_active=True, **{column: slot("digest")})
    return tokens.values_list("pk", "used_at", *(f"user__{name}" for name in _USER_COLUMNS))


_by_token = Prepared(lambda: _holder("digest"))
_by_fever_key = Prepared(lambda: _holder("fever_digest"))


def _owner(request: HttpRequest, find: Prepared, secret: str, username: str | None) -> User:
    if not (secret := secret.strip()):
        raise BadToken
    for key, used_at, *columns in find(digest=_digest(secret)):
        user, now = User.from_db(DEFAULT_DB_ALIAS, _USER_COLUMNS, columns), timezone.now()
        # Phones capitalise the first letter of a name.
        if username is None or username.strip().casefold() == user.username.casefold():
            if not used_at or now - used_at > USE_PRECISION:
                ApiToken.objects.filter(pk=key).update(used_at=now)
            return user
    raise _refusal(request.META.get("REMOTE_ADDR", ""))


def _refusal(address: str) -> TokenRefused:
    try:
        count_failure(Limit(("token", address), MAX_FAILURES))
    except LimitReached as reached:
        return Throttled(reached.seconds)
    return BadToken()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
