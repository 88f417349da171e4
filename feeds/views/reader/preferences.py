"""How the reader looks and behaves for one user, and their password."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from feeds.models import User
from feeds.reading.access import user_of
from feeds.reading.stories import apply_preference
from feeds.views.reader.actions import no_content
from feeds.views.reader.password_form import PasswordForm

_SWITCHES = ("unread_only", "oldest_first", "read_on_scroll", "hide_read_feeds")

View = Callable[[HttpRequest], HttpResponse]


@cache
def _zones() -> list[tuple[str, str]]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return [(name, name.replace("_", " ")) for name in names]


class PreferencesForm(forms.ModelForm[User]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [("", _("Ask the browser")), *_zones()],
        required=False,
        help_text=_("For dates, and for when Today begins."),
    )

    class Meta:
        model = User
        fields = ("theme", "font", "text_size", "time_zone", *_SWITCHES, "fold_duplicates")
        widgets = dict.fromkeys(("theme", "font", "text_size"), forms.RadioSelect)


def in_own_time_zone(get_response: View) -> View:
    """Middleware."""

    def respond(request: HttpRequest) -> HttpResponse:
        with timezone.override(request.user.time_zone or None if isinstance(request.user, User) else None):
            return get_response(request)

    return respond


@sensitive_post_parameters()
def preferences(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    is_password = "old_password" in request.POST
    form = PreferencesForm(request.POST if request.POST and not is_password else None, instance=user)
    password_form = PasswordForm(user, request.POST if is_password else None)
    if form.is_valid():
        user.save(update_fields=form.Meta.fields)
        if "fold_duplicates" in form.changed_data:
            apply_preference(user)
        messages.success(request, _("Your preferences are saved."))
    elif password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, _("Your password is changed, and your other browsers are signed out."))
    else:
        return render(request, "reader/preferences.html", {"form": form, "password_form": password_form})
    return redirect("preferences")


@require_POST
def prefer(request: HttpRequest) -> HttpResponse:
    """One preference, set from within the reader."""
    name, value = request.POST.get("name"), request.POST.get("value", "")
    user = User.objects.filter(pk=user_of(request).pk)
    if name in _SWITCHES:
        user.update(**{name: value == "true"})
    elif name == "time_zone":
        # The browser's word, which does not overrule the user's.
        user.filter(time_zone="").update(time_zone=value if value in dict(_zones()) else "UTC")
    else:
        raise BadRequest("There is no such preference.")
    return no_content()
