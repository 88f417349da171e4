"""Signing in whoever a trusted reverse proxy names in a header."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from feeds.models import User
from slashfeed.signin.accounts import NotLetIn, require_active, sign_up
from slashfeed.signin.proxy import connects_from

_BY_HEADER = "signed in by header"


class HeaderSignIn(MiddlewareMixin):
    """Unlike Django's RemoteUserMiddleware, it checks who sent the header, and keeps out of the APIs."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> HttpResponse | None:
        # A proxy lets apps through to the APIs unchecked, and with them, perhaps, a header of their own making.
        is_sign_in_page = request.resolver_match is not None and request.resolver_match.url_name == "login"
        if not (getattr(view, "login_required", True) or is_sign_in_page):
            return None
        name = _stated_name(request)
        if name and name == request.user.get_username():
            return None
        if request.session.get(_BY_HEADER) or name:
            logout(request)
        if name:
            try:
                login(request, _user_named(name))
            except NotLetIn as refusal:
                return render(request, "registration/refused.html", {"reason": refusal}, status=403)
            request.session[_BY_HEADER] = True
        return None


def _stated_name(request: HttpRequest) -> str:
    if not connects_from(request, settings.AUTH_HEADER_FROM):
        return ""
    # WSGI reads every header as Latin-1, and proxies write UTF-8.
    name = request.headers.get(settings.AUTH_HEADER, "").encode("latin-1").decode(errors="replace")
    return User.normalize_username(name.strip())


def _user_named(name: str) -> User:
    unknown = _("There is no account named “%s”. Whoever runs this SlashFeed can add it.") % name
    return require_active(User.objects.filter(username=name).first() or sign_up(name, unknown))
