"""Authentication, errors, and which module serves which paths."""

from importlib.metadata import version

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import Resolver404, path, resolve
from django.utils import timezone
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import APIKeyHeader, HttpBasicAuth

from feeds.api import tokens
from feeds.api.miniflux import accounts, categories, entry_changes, listings, reference, subscriptions
from feeds.api.miniflux.shapes import Error
from feeds.api.miniflux.wire import reply
from feeds.models import User
from feeds.search.query import QueryError
from scrapers.errors import ScrapeError

# In Miniflux's words, which scripts may look for.
_COMPLAINTS = {
    "status": 'invalid entry status, valid status values are: "read" and "unread"',
    "direction": 'invalid direction, valid direction values are: "asc" or "desc"',
    "media_progression": "media progression must be a non-negative integer",
}


class TokenHeader(APIKeyHeader):
    param_name = "X-Auth-Token"

    def authenticate(self, request: HttpRequest, key: str | None) -> User | None:
        return _act_as(request, tokens.authenticate(request, key)) if key else None


class NameAndToken(HttpBasicAuth):
    def authenticate(self, request: HttpRequest, username: str, password: str) -> User:
        return _act_as(request, tokens.authenticate(request, password, username))


def _act_as(request: HttpRequest, user: User) -> User:
    request.user = user
    # For the dates in a search.
    timezone.activate(user.time_zone or timezone.get_default_timezone())
    return user


api = NinjaAPI(
    title="SlashFeed",
    version=version("slashfeed"),
    description="The Miniflux v1 API, with previews and listing rules added.",
    auth=[TokenHeader(), NameAndToken()],
    openapi_url=None,
)
for _module in (subscriptions, categories, entry_changes, listings, accounts):
    api.add_router("", _module.router)

urlpatterns = [
    path("", reference.page, {"api": api}),
    path("docs", reference.page, {"api": api}),
    path("openapi.json", reference.document, {"api": api}),
    path("", api.urls),
]


def answer(request: HttpRequest, rest_of_path: str) -> HttpResponse:
    try:
        found = resolve(f"/{rest_of_path}", __name__)
    except Resolver404 as error:
        return _not_found(request, error)
    with timezone.override(None):
        response: HttpResponse = found.func(request, **found.kwargs)
    return response


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: object) -> HttpResponse:
    return reply(Error("resource not found"), 404)


@api.exception_handler(PermissionDenied)
def _forbidden(request: HttpRequest, error: object) -> HttpResponse:
    return reply(Error("access forbidden"), 403)


@api.exception_handler(AuthenticationError)
@api.exception_handler(tokens.TokenRefused)
def _unauthorized(request: HttpRequest, error: object) -> HttpResponse:
    if isinstance(error, tokens.Throttled):
        response = reply(Error(str(error)), 429)
        response["Retry-After"] = error.seconds
        return response
    response = reply(Error("access unauthorized"), 401)
    # A browser answers this header with a password dialog, which an app that sent a token does not want.
    if TokenHeader.param_name not in request.headers:
        response["WWW-Authenticate"] = 'Basic realm="Restricted"'
    return response


@api.exception_handler(HttpError)
@api.exception_handler(ScrapeError)
@api.exception_handler(QueryError)
@api.exception_handler(SuspiciousOperation)
def _refused(request: HttpRequest, error: object) -> HttpResponse:
    return reply(Error(str(error)), 400)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: object) -> HttpResponse:
    assert isinstance(error, ValidationError)
    first = error.errors[0]
    place, *names = first["loc"]
    if place == "path":
        return reply(Error(f"invalid {names[0].removesuffix('_id')} ID"), 400)
    # django-ninja may put the name of the endpoint's argument, which is that of the place, before the field's.
    name = next((name for name in names if name != place), place)
    return reply(Error(_COMPLAINTS.get(name, f"invalid {name}: {first['msg'].removeprefix('Value error, ')}")), 400)
