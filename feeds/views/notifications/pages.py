from uuid import uuid4

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from feeds.models import Destination
from feeds.notifications.messages import trial_message
from feeds.notifications.sending import record_attempt, send
from feeds.reading.access import destination_of, user_of
from feeds.views.notifications.form import DestinationForm
from scrapers.errors import ScrapeError


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    destinations = user_of(request).destinations.annotate(waiting=Count("notifications")).prefetch_related("filters")
    return render(request, "notifications/overview.html", {"destinations": destinations.order_by("id")})


@never_cache
def edit(request: HttpRequest, key: int | None = None) -> HttpResponse:
    user = user_of(request)
    destination = Destination(user=user) if key is None else destination_of(user, key)
    form = DestinationForm(request.POST or None, instance=destination)
    if not form.is_valid():
        return render(request, "notifications/edit.html", {"form": form})
    messages.success(request, _("“%s” is saved.") % form.save())
    return redirect("notifications")


@require_POST
def try_out(request: HttpRequest, key: int) -> HttpResponse:
    destination = destination_of(user_of(request), key)
    try:
        send(destination, trial_message(f"test-{uuid4()}"))
    except ScrapeError as error:
        record_attempt(destination, str(error))
        messages.error(request, _("The test did not reach “%s”.") % destination)
    else:
        record_attempt(destination)
        messages.success(request, _("The test was delivered to “%s”.") % destination)
    return redirect("notifications")


@require_POST
def delete(request: HttpRequest, key: int) -> HttpResponse:
    destination = destination_of(user_of(request), key)
    destination.delete()
    messages.success(request, _("“%s” was deleted.") % destination)
    return redirect("notifications")
