"""Users, their tokens, and what the server is."""

import platform
from importlib.metadata import version
from typing import Annotated, Literal
from zoneinfo import available_timezones

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Router
from pydantic import BaseModel, Field

from feeds.api.miniflux import shapes
from feeds.api.miniflux.wire import Id, Refused, Text, no_content, replies, reply
from feeds.api.tokens import create_token
from feeds.models import ApiToken, User
from feeds.reading import marks
from feeds.reading.access import user_of
from feeds.reading.display import WORDS_A_MINUTE
from feeds.reading.timeline import Stream, states_in
from feeds.sources import departure

router = Router(tags=["Users"])

# Apps read the version to learn which endpoints there are, so it is that of the Miniflux whose API this is.
MINIFLUX_VERSION = "2.3.3"

_Theme = Literal[
    "light_serif", "light_sans_serif", "dark_serif", "dark_sans_serif", "system_serif", "system_sans_serif"
]
_ForAdmins = Field(description="Only an administrator can change it.")


class UserChanges(BaseModel):
    username: Annotated[Text | None, _ForAdmins] = None
    password: Annotated[Text | None, _ForAdmins] = None
    is_admin: Annotated[bool | None, _ForAdmins] = None
    theme: _Theme | None = None
    timezone: Text | None = None
    entry_sorting_direction: Literal["asc", "desc"] | None = None


class NewUserRequest(UserChanges):
    username: Text
    password: Text


class NewKeyRequest(BaseModel):
    description: Text


@router.get("/me", response=replies(200, shapes.User))
def get_me(request: HttpRequest) -> HttpResponse:
    return reply(_user(user_of(request)))


@router.get("/users", response=replies(200, list[shapes.User]))
def list_users(request: HttpRequest) -> HttpResponse:
    """For administrators."""
    _require_admin(request)
    return reply([_user(user) for user in User.objects.order_by("username")])


@router.post("/users", response=replies(201, shapes.User))
def create_user(request: HttpRequest, body: NewUserRequest) -> HttpResponse:
    """For administrators."""
    _require_admin(request)
    return _save(User(), body)


@router.get("/users/{user_id}", response=replies(200, shapes.User))
def get_user(request: HttpRequest, user_id: Text) -> HttpResponse:
    """For administrators. It takes an id or a user name."""
    _require_admin(request)
    is_id = user_id.isdecimal() and len(user_id) < 19
    return reply(_user(get_object_or_404(User, **{"pk" if is_id else "username": user_id})))


@router.put("/users/{user_id}", response=replies(201, shapes.User))
def update_user(request: HttpRequest, user_id: Id, body: UserChanges) -> HttpResponse:
    """Other fields are passed over. A token that a phone has lost must not be able to take over its account."""
    me = user_of(request)
    changes_account = body.password or body.username not in (None, me.username) or body.is_admin
    if user_id != me.pk or changes_account:
        _require_admin(request)
    if user_id == me.pk and me.is_superuser and body.is_admin is False:
        raise Refused(_("You cannot take away your own rights. Ask another administrator."))
    return _save(get_object_or_404(User, pk=user_id), body)


@router.delete("/users/{user_id}", response=replies(204))
def delete_user(request: HttpRequest, user_id: Id) -> HttpResponse:
    """For administrators."""
    _require_admin(request)
    if (user := get_object_or_404(User, pk=user_id)) == user_of(request):
        raise Refused("you cannot remove yourself")
    departure.delete_user(user)
    return no_content()


@router.put("/users/{user_id}/mark-all-as-read", response=replies(204))
def mark_everything_read(request: HttpRequest, user_id: Id) -> HttpResponse:
    if user_id != user_of(request).pk:
        raise PermissionDenied
    marks.mark_read(states_in(user_of(request), Stream.UNREAD))
    return no_content()


@router.get("/api-keys", response=replies(200, list[shapes.ApiKey]))
def list_api_keys(request: HttpRequest) -> HttpResponse:
    """Each `token` is empty: only digests are stored."""
    return reply([_key(row) for row in user_of(request).api_tokens.order_by("id")])


@router.post("/api-keys", response=replies(201, shapes.ApiKey))
def create_api_key(request: HttpRequest, body: NewKeyRequest) -> HttpResponse:
    """The only time that the token is shown."""
    with transaction.atomic():
        token = create_token(user_of(request), body.description)
        return reply(_key(user_of(request).api_tokens.latest("id"), token), 201)


@router.delete("/api-keys/{key_id}", response=replies(204))
def delete_api_key(request: HttpRequest, key_id: Id) -> HttpResponse:
    if not user_of(request).api_tokens.filter(pk=key_id).delete()[0]:
        raise Http404
    return no_content()


@router.get("/version", response=replies(200, shapes.Version))
def get_version(request: HttpRequest) -> HttpResponse:
    """`version` is that of the Miniflux whose API this is, and `commit` is SlashFeed's own."""
    own = f"SlashFeed {version('slashfeed')}"
    return reply(shapes.Version(MINIFLUX_VERSION, own, platform.machine(), platform.system().lower()))


@router.get("/integrations/status", response=replies(200, shapes.Integrations))
def get_integrations(request: HttpRequest) -> HttpResponse:
    """Tells apps not to offer saving to a read-later service."""
    return reply(shapes.Integrations())


def _require_admin(request: HttpRequest) -> None:
    if not user_of(request).is_superuser:
        raise PermissionDenied


def _save(user: User, asked: UserChanges) -> HttpResponse:
    if asked.username is not None:
        user.username = User.normalize_username(asked.username)
        if User.objects.filter(username=user.username).exclude(pk=user.pk).exists():
            raise Refused(_("This user already exists."))
    if asked.is_admin not in (None, user.is_superuser):
        user.is_staff = user.is_superuser = bool(asked.is_admin)
    if asked.theme and asked.theme != _user(user).theme:
        shade, font = asked.theme.split("_")[:2]
        user.theme, user.font = User.Theme.AUTO if shade == "system" else shade, font
    if asked.timezone is not None:
        if asked.timezone not in available_timezones():
            raise Refused(_("Invalid timezone."))
        user.time_zone = asked.timezone
    if asked.entry_sorting_direction:
        user.oldest_first = asked.entry_sorting_direction == "asc"
    try:
        user.clean_fields(exclude=["password"])
        if asked.password or not user.pk:
            validate_password(asked.password or "", user)
            user.set_password(asked.password)
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.save()
    return reply(_user(user), 201)


def _user(user: User) -> shapes.User:
    shade = "system" if user.theme == User.Theme.AUTO else user.theme
    return shapes.User(
        id=user.pk,
        username=user.username,
        is_admin=user.is_superuser,
        theme=f"{shade}_serif" if user.font == User.Font.SERIF else f"{shade}_sans_serif",
        timezone=user.time_zone or "UTC",
        entry_sorting_direction="asc" if user.oldest_first else "desc",
        last_login_at=user.last_login,
        default_reading_speed=WORDS_A_MINUTE,
    )


def _key(row: ApiToken, token: str = "") -> shapes.ApiKey:
    return shapes.ApiKey(row.pk, row.user_id, token, row.name, row.used_at, row.created_at)
