"""Signing in through an OpenID Connect provider, and linking an account to it."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from feeds.models import LinkedIdentity, User
from feeds.models.locks import serialized
from feeds.reading.access import user_of
from slashfeed.signin.accounts import NotLetIn, require_active, sign_up

# In the session while the browser is at the provider: where to go afterwards, and which user asked for a link.
_NEXT, _LINKING = "oidc next", "oidc linking"
_LOCK = "identities"


def identities() -> QuerySet[LinkedIdentity]:
    """A subject means nothing at another issuer."""
    return LinkedIdentity.objects.filter(issuer=settings.OIDC_ISSUER)


@login_not_required
@require_GET
@never_cache
def begin(request: HttpRequest) -> HttpResponse:
    try:
        url = _authorization_url(request)
    except NotLetIn as refusal:
        return _refused(request, refusal)
    request.session.pop(_LINKING, None)
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    request.session[_NEXT] = wanted if is_ours else reverse("home")
    return redirect(url)


@require_POST
def link(request: HttpRequest) -> HttpResponse:
    try:
        url = _authorization_url(request)
    except NotLetIn as refusal:
        return _refused(request, refusal)
    request.session[_LINKING] = user_of(request).pk
    # Not a redirect: our Content-Security-Policy lets no form end at another site.
    response = render(request, "registration/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@require_POST
def unlink(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if user.has_usable_password():
        identities().filter(user=user).delete()
        messages.success(request, _("Your account is no longer linked. Sign in with your password from now on."))
    else:
        messages.error(request, _("You have no password, so you could not sign in again. Ask staff to set one first."))
    return redirect("preferences")


@login_not_required
@require_GET
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    _require_provider()
    from slashfeed.signin.provider import identity_of

    linking = request.session.pop(_LINKING, None)
    try:
        identity = identity_of(request)
        if linking and linking == request.user.pk:
            _link(user_of(request), identity.subject)
            messages.success(request, _("Your account is linked. You can now sign in with %s.") % settings.OIDC_NAME)
            return redirect("preferences")
        user = require_active(_user_for(identity.subject, identity.name))
    except NotLetIn as refusal:
        return _refused(request, refusal)
    destination = request.session.pop(_NEXT, "home")
    login(request, user)
    return redirect(destination)


def _require_provider() -> None:
    if not settings.OIDC_ISSUER:
        raise Http404


def _authorization_url(request: HttpRequest) -> str:
    _require_provider()
    from slashfeed.signin.provider import authorization_url

    return authorization_url(request)


def _link(user: User, subject: str) -> None:
    with serialized(_LOCK):
        is_free = not identities().filter(subject=subject).exclude(user=user).exists()
        if is_free:
            LinkedIdentity.objects.update_or_create(
                user=user, issuer=settings.OIDC_ISSUER, defaults={"subject": subject}
            )
    if not is_free:
        raise NotLetIn(_("That identity is linked to another account here. Unlink it there first."))


def _user_for(subject: str, name: str) -> User:
    unknown = _("No account here is linked to you. Sign in with your password, then link it in Preferences.")
    with transaction.atomic(), serialized(_LOCK):
        if known := identities().filter(subject=subject).first():
            return known.user
        user = sign_up(name, unknown)
        LinkedIdentity.objects.create(user=user, issuer=settings.OIDC_ISSUER, subject=subject)
    return user


def _refused(request: HttpRequest, refusal: NotLetIn) -> HttpResponse:
    messages.error(request, str(refusal))
    return redirect("preferences" if request.user.is_authenticated else "login")
