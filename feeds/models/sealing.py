"""Encryption for the secrets that must be stored and later sent: passwords, cookies and headers."""

import base64
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from scrapers.errors import ScrapeError


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("sealed secrets", "", algorithm="sha256").digest()))


def seal(secrets: dict[str, Any]) -> str:
    return _cipher().encrypt(json.dumps(secrets).encode()).decode()


def unseal(sealed: str) -> dict[str, Any]:
    try:
        return dict(json.loads(_cipher().decrypt(sealed)))
    except InvalidToken:
        raise ScrapeError(
            "The stored password, cookies and headers cannot be read, because the server's secret key has changed. "
            "Enter them again."
        ) from None
