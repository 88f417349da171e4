import secrets
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from feeds.models import Destination
from feeds.notifications.sending import apprise_for
from scrapers.errors import ScrapeError
from scrapers.markup.links import MAX_URL_LENGTH
from scrapers.net.addresses import spellings
from scrapers.net.sites import site_of

# Each one multiplies the requests that a broken feed causes.
MAX_DESTINATIONS = 20
_STORED = _("Stored. Type here to replace it.")
_AS_TYPED = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}


class DestinationForm(forms.ModelForm[Destination]):
    """Its instance has a user. Stored secrets are never sent back to the browser: an empty field keeps them."""

    url = forms.CharField(label=_("Address"), max_length=MAX_URL_LENGTH, widget=forms.TextInput(_AS_TYPED))
    key = forms.CharField(
        label=_("Signing secret"),
        min_length=16,
        max_length=200,
        widget=forms.TextInput(_AS_TYPED),
        help_text=_("A webhook's receiver checks the signature with it. Copy it now: it is not shown again."),
    )
    field_order = ["name", "url", "key", "wants_breaks"]

    class Meta:
        model = Destination
        fields = ("name", "wants_breaks")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = ("", "")
        with suppress(ScrapeError):
            self._stored = self.instance.secrets()
        if all(self._stored):
            for name in ("url", "key"):
                self.fields[name].required = False
                self.fields[name].widget.attrs["placeholder"] = _STORED
            self.fields["key"].help_text = ""
        else:
            self.initial["key"] = secrets.token_hex(20)
            self.fields["url"].widget.attrs["placeholder"] = "https://example.org/hook"
        if self.instance.user.is_staff:
            self.fields["url"].help_text = _("A webhook, or an Apprise address such as ntfys://topic or mailto://…")

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if not url:
            return self._stored[0]
        scheme, has_scheme, _rest = url.lower().partition("://")
        try:
            if not has_scheme or scheme in ("http", "https"):
                url = spellings(url)[0]
                self.instance.kind, self.instance.hint = Destination.Kind.WEBHOOK, site_of(url)[:255]
            elif self.instance.user.is_staff:
                apprise_for(url)
                self.instance.kind, self.instance.hint = Destination.Kind.APPRISE, f"{scheme[:30]}://"
            else:
                raise ScrapeError(_("A webhook's address starts with https:// or http://. Apprise is for staff."))
        except ScrapeError as error:
            raise forms.ValidationError(str(error)) from None
        self.instance.tried_at, self.instance.problem = None, ""
        return url

    def clean(self) -> None:
        if not self.instance.pk and self.instance.user.destinations.count() >= MAX_DESTINATIONS:
            self.add_error(None, _("You can have %d destinations at most. Delete one first.") % MAX_DESTINATIONS)
        if not self.errors:
            self.instance.set_secrets(self.cleaned_data["url"], self.cleaned_data["key"] or self._stored[1])
