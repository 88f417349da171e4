"""Signing in, and what every endpoint does before and after its own work."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from feeds.api.parameters import Parameters
from feeds.api.replies import json_reply, text_reply
from feeds.api.tokens import Throttled, TokenRefused, authenticate
from feeds.models import User
from scrapers.errors import ScrapeError

# Google's write tokens had this length, and some clients cut theirs to it. No token of ours has a Z.
_WRITE_TOKEN_LENGTH, _PADDING = 57, "Z"
_AUTHORIZATION = re.compile(r"GoogleLogin\s+auth=\"?([^\s\"]+)", re.IGNORECASE)

View = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Call:
    request: HttpRequest
    user: User
    token: str
    given: Parameters


def _open(view: View) -> View:
    """No cookie is ever looked at, so another site cannot forge a request."""

    @csrf_exempt
    @login_not_required
    @require_http_methods(["GET", "POST"])
    @wraps(view)
    def answer(request: HttpRequest, **path: str) -> HttpResponse:
        try:
            return view(request, **path)
        except TokenRefused as error:
            return _refusal(error)
        except ScrapeError as error:
            return text_reply(str(error), 400)
        except Http404:
            return text_reply(_("You have no such feed, folder or label."), 404)

    return answer


def endpoint(view: Callable[..., HttpResponse | dict[str, Any] | None], *, form: bool = True) -> View:
    """The view takes a Call. A dict is sent as JSON, and None as "OK". With `form=False` it reads the body itself."""

    @wraps(view)
    def answer(request: HttpRequest, **path: str) -> HttpResponse:
        given = Parameters(request, body=form)
        # The header is proof enough. Beside it, clients send a `T` that is empty, "x" or stale.
        header = _AUTHORIZATION.match(request.headers.get("Authorization", ""))
        token = header[1] if header else given.text("T").rstrip(_PADDING)
        reply = view(Call(request, authenticate(request, token), token, given), **path)
        return text_reply("OK") if reply is None else json_reply(reply) if isinstance(reply, dict) else reply

    return _open(answer)


@_open
def client_login(request: HttpRequest) -> HttpResponse:
    given = Parameters(request)
    token = given.text("Passwd")
    authenticate(request, token, given.text("Email"))
    fields = dict.fromkeys(("SID", "LSID", "Auth"), token)
    if given.text("output") == "json":
        return json_reply(fields)
    return text_reply("".join(f"{name}={value}\n" for name, value in fields.items()))


def write_token(call: Call) -> HttpResponse:
    return text_reply(call.token.ljust(_WRITE_TOKEN_LENGTH, _PADDING))


def user_info(call: Call) -> dict[str, Any]:
    key, name = str(call.user.pk), call.user.username
    return {"userId": key, "userName": name, "userProfileId": key, "userEmail": call.user.email or name}


def _refusal(error: TokenRefused) -> HttpResponse:
    response = text_reply(f"Error=BadAuthentication\n{error}\n", 401)
    response["X-Reader-Google-Bad-Token"] = response["Google-Bad-Token"] = "true"
    if isinstance(error, Throttled):
        response.status_code, response["Retry-After"] = 429, error.seconds
    return response
