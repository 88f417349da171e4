"""Signing in by password, with limits on guessing that a stranger cannot turn against the account's owner."""

import logging
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import ngettext

from feeds.throttle import Limit, LimitReached, count_failure, forgive
from slashfeed.signin.proxy import parse_address, was_forwarded

logger = logging.getLogger(__name__)

# Failures within the throttle's window. A browser that has signed in to the account before is held to the first
# alone, which no stranger can use up.
BY_KNOWN_BROWSERS = 10
# Room to mistype.
BY_ADDRESS_FOR_NAME = 5
# Bounds a guesser with many addresses. One address cannot reach it.
FOR_NAME = 20
# Bounds one that tries a password on many names.
BY_ADDRESS = 30

KNOWN_COOKIE = "slashfeed_known"
# As long as browsers keep a cookie.
_KNOWN_SECONDS = 400 * 24 * 3600
# One IPv6 customer has a whole network of this size.
_CUSTOMER_BITS = {4: 32, 6: 64}


class ThrottledForm(AuthenticationForm):
    request: HttpRequest
    # The seconds until another attempt will be heard.
    wait = 0

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        try:
            # Counted before the slow check of the password, or guesses sent side by side would all get through.
            counted = count_failure(*_limits(self.request, self.cleaned_data["username"]))
        except LimitReached as reached:
            self.wait = reached.seconds
            message = ngettext(
                "Too many wrong passwords were tried. Try again in %d minute, or in a browser you have used here.",
                "Too many wrong passwords were tried. Try again in %d minutes, or in a browser you have used here.",
                reached.minutes,
            )
            raise ValidationError(message % reached.minutes) from None
        try:
            cleaned = super().clean()
        except ValidationError:
            # Not the name: people type passwords there.
            logger.warning("Failed sign-in from %s", self.request.META.get("REMOTE_ADDR"))
            raise
        forgive(counted)
        return cleaned


class SignInView(LoginView):
    authentication_form = ThrottledForm
    redirect_authenticated_user = True

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        remember_browser(response, form.get_user().get_username())
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.wait:
            response.status_code, response["Retry-After"] = 429, form.wait
        return response


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponseBase:
    """In place of the admin's own page, which has no limits. The admin also sends here whoever is not staff."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise PermissionDenied
    return SignInView.as_view(next_page="admin:index")(request)


def remember_browser(response: HttpResponse, name: str) -> None:
    response.set_signed_cookie(
        KNOWN_COOKIE,
        "yes",
        salt=name,
        max_age=_KNOWN_SECONDS,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _limits(request: HttpRequest, name: str) -> list[Limit]:
    """The same whether or not there is such an account, so that they do not tell."""
    if request.get_signed_cookie(KNOWN_COOKIE, None, salt=name):
        return [Limit(("known browser", name), BY_KNOWN_BROWSERS)]
    address = parse_address(request.META.get("REMOTE_ADDR", ""))
    source = str(ip_network((address.packed, _CUSTOMER_BITS[address.version]), strict=False)) if address else ""
    limits = [Limit(("address and name", source, name), BY_ADDRESS_FOR_NAME), Limit(("name", name), FOR_NAME)]
    return [*limits, Limit(("address", source), BY_ADDRESS)] if was_forwarded(request) else limits
