"""What a user does to a list, or to the entries in it."""

from datetime import datetime, timedelta

from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from feeds.jobs.dispatch import refresh_soon
from feeds.reading import marks
from feeds.reading.access import folder_of, user_of
from feeds.reading.timeline import states_of
from feeds.search.query import QueryError
from feeds.views.reader.choice import choice_of, number

_MAX_DAYS = 36500


def no_content() -> HttpResponse:
    return HttpResponse(status=204)


@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    """Each of `read`, `unread`, `star` and `unstar` is the id of an entry, and may be given many times."""
    user = user_of(request)
    read, unread, star, unstar = (
        states_of(user, [number(key) for key in request.POST.getlist(name)])
        for name in ("read", "unread", "star", "unstar")
    )
    with transaction.atomic():
        marks.mark_read(read)
        marks.mark_unread(unread)
        marks.star(star)
        marks.star(unstar, False)
    return no_content()


@require_POST
def mark_all_read(request: HttpRequest, kind: str, key: int = 0) -> HttpResponse:
    choice = choice_of(request, kind, key)
    try:
        states = choice.states.filter(pk__lte=choice.upto)
    except QueryError as error:
        raise BadRequest(error) from None
    if days := min(number(request.POST.get("days", "0")), _MAX_DAYS):
        states = states.filter(date__lt=timezone.now() - timedelta(days=days))
    marked = marks.mark_read(states)
    if not marked.count:
        return JsonResponse({"message": _("There was nothing to mark.")})
    message = ngettext("Marked %d entry read.", "Marked %d entries read.", marked.count) % marked.count
    return JsonResponse({"message": message, "undo": marked.at.isoformat()})


@require_POST
def undo(request: HttpRequest) -> HttpResponse:
    try:
        at = datetime.fromisoformat(request.POST.get("at", "")).astimezone(timezone.get_default_timezone())
    except ValueError, OverflowError:
        raise BadRequest("The time is malformed.") from None
    marks.undo_marking(user_of(request), at)
    return no_content()


@require_POST
def refresh(request: HttpRequest, kind: str, key: int = 0) -> HttpResponse:
    refresh_soon(choice_of(request, kind, key).feeds)
    return no_content()


@require_POST
def collapse_folder(request: HttpRequest, key: int) -> HttpResponse:
    folder = folder_of(user_of(request), key)
    folder.collapsed = request.POST.get("collapsed") == "true"
    folder.save(update_fields=["collapsed"])
    return no_content()


@require_POST
def collapse_folders(request: HttpRequest) -> HttpResponse:
    user_of(request).folders.update(collapsed=request.POST.get("collapsed") == "true")
    return no_content()
