"""The one-time link that creates the first account. There is no other way to sign up."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from feeds.models import User
from feeds.models.locks import serialized
from slashfeed.signin.password import remember_browser


class FirstAccountForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["password2"].help_text = ""


def _token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str:
    """Empty once there is an account."""
    return "" if User.objects.exists() else reverse("setup", args=[_token()])


@login_not_required
def create_first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(token, _token()) or User.objects.exists():
        raise Http404
    form = FirstAccountForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if not form.is_valid():
        return render(request, "registration/first_account.html", {"form": form})
    user = form.save(commit=False)
    with serialized("first account"):
        if User.objects.exists():
            raise Http404
        user.save()
    login(request, user)
    response = redirect("home")
    remember_browser(response, user.username)
    return response
