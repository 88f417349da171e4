"""Making and revoking tokens, and what to type into an app."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from feeds.api.replies import public_address
from feeds.api.tokens import create_token
from feeds.reading.access import token_of, user_of
from feeds.reading.names import MAX_NAME_LENGTH, NameRefused


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name of the app or device"),
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"placeholder": gettext_lazy("NetNewsWire on my phone"), "autocomplete": "off"}),
    )


@never_cache
def apps(request: HttpRequest) -> HttpResponse:
    """A new token is shown in the answer to the form. To outlive a redirect it would have to be stored."""
    user, token = user_of(request), ""
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            token, form = create_token(user, form.cleaned_data["name"]), TokenForm()
        except NameRefused as error:
            form.add_error("name", str(error))
    context = {"form": form, "token": token, "tokens": user.api_tokens.order_by("-pk")}
    return render(request, "apps/tokens.html", {**context, "address": public_address(request)})


@require_POST
def revoke(request: HttpRequest, key: int) -> HttpResponse:
    token = token_of(user_of(request), key)
    token.delete()
    messages.success(request, _("The token “%s” no longer works.") % token.name)
    return redirect("apps")
