"""The form for the settings that change what is fetched, shared by adding a feed, its settings and the admin."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from feeds.models import Feed
from feeds.views.following.actions_field import ActionsField
from scrapers.errors import ScrapeError
from scrapers.net.addresses import spellings, split_credentials
from scrapers.net.profile import USER_AGENT, Profile
from scrapers.net.sites import origin_of

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([^\x00-\x1f\x7f]*)", re.ASCII)
# These belong to the connection, and are the client's to set.
_RESERVED_HEADERS = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding", "upgrade"}
_SECRETS = ("username", "password", "cookies", "headers")
_STORED = _("Stored. Type here to replace it.")


class FetchForm(forms.ModelForm[Feed]):
    """Stored secrets are never sent back to the browser: an empty field keeps what is stored."""

    username = forms.CharField(label=_("User name"), required=False, max_length=300)
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    cookies = forms.CharField(label=_("Cookies"), required=False, max_length=8000, help_text="name=value; other=value")
    headers = forms.CharField(
        label=_("Headers"),
        required=False,
        max_length=8000,
        widget=forms.Textarea({"rows": 2}),
        help_text=_("One “Name: value” on each line. Secrets are stored encrypted, and sent to this site alone."),
    )
    forget_secrets = forms.BooleanField(label=_("Forget the stored password, cookies and headers"), required=False)
    actions = ActionsField()

    class Meta:
        model = Feed
        fields = ("url", "rendering", "ignore_robots", "user_agent", "actions")
        help_texts = {"ignore_robots": _("Only where you have the site's permission.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = Profile()
        with suppress(ScrapeError):
            self._stored = self.instance.profile
        for name in _SECRETS:
            self.fields[name].widget.attrs.setdefault("autocomplete", "off")
            if getattr(self._stored, name):
                self.fields[name].widget.attrs["placeholder"] = _STORED
        if not self.instance.sealed_secrets:
            self.fields["forget_secrets"].widget = forms.HiddenInput()

    def clean_url(self) -> str:
        try:
            return spellings(self.cleaned_data["url"])[0]
        except ScrapeError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_user_agent(self) -> str:
        return self._on_one_line("user_agent")

    def clean_cookies(self) -> str:
        return re.sub(r"^cookie:\s*", "", self._on_one_line("cookies"), flags=re.IGNORECASE)

    def clean_headers(self) -> tuple[tuple[str, str], ...]:
        headers = []
        for number, line in enumerate(map(str.strip, self.cleaned_data["headers"].splitlines()), 1):
            if line and not (found := _HEADER.fullmatch(line)):
                raise forms.ValidationError(_("Line %d is not of the form “Name: value”.") % number)
            if line and found:
                if found[1].lower() in _RESERVED_HEADERS:
                    raise forms.ValidationError(_("SlashFeed sets the %s header itself.") % found[1])
                headers.append((found[1], found[2]))
        return tuple(headers)

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if not self.errors:
            origin = origin_of(data["url"])
            # Secrets given for one site are not carried over to another.
            keeps = not data["forget_secrets"] and self._stored.belongs_to(data["url"])
            typed = {name: data[name] for name in _SECRETS if data[name]}
            profile = replace(self._stored if keeps else Profile(origin), **typed)
            data["url"], profile = split_credentials(data["url"], profile)
            self.instance.profile = replace(profile, user_agent=data["user_agent"] or USER_AGENT)
        return data

    def _on_one_line(self, name: str) -> str:
        value: str = self.cleaned_data[name]
        if not value.isprintable():
            raise forms.ValidationError(_("This must be one line of ordinary text."))
        return value
