"""What the endpoints that need no session share."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from pydantic_core import to_json


def json_reply(content: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(to_json(content), "application/json", status)


def text_reply(text: str, status: int = 200) -> HttpResponse:
    return HttpResponse(text, "text/plain; charset=utf-8", status)


def public_address(request: HttpRequest) -> str:
    """With no slash at its end."""
    return public_url(request, reverse("home")).rstrip("/")


def public_url(request: HttpRequest, path: str) -> str:
    """For a path from `reverse` or from the request, which already begins with any sub-path."""
    return settings.ORIGIN + path if settings.ORIGIN else request.build_absolute_uri(path)
