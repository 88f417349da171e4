"""What filters have hidden, so that nothing is lost."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from feeds.reading.access import state_of, user_of
from feeds.reading.filters import bring_back
from feeds.reading.timeline import states_of
from feeds.search.conditions import Conditions
from feeds.search.find import find, marked_rows
from feeds.search.query import QueryError, parse_query
from feeds.views.reader.choice import number


@require_safe
def entries(request: HttpRequest) -> HttpResponse:
    user, query = user_of(request), request.GET.get("q", "").strip()
    context: dict[str, Any] = {"query": query}
    try:
        results = find(user, _among_hidden(query), cursor=request.GET.get("cursor", ""))
        context |= {"rows": marked_rows(user, results), "cursor": results.cursor}
    except QueryError as error:
        context["error"] = str(error)
    return render(request, "filters/hidden.html", context)


@require_POST
def restore(request: HttpRequest) -> HttpResponse:
    """The one in `entry`, or else all that `q` finds."""
    user, query = user_of(request), request.POST.get("q", "")
    try:
        if "entry" in request.POST:
            count = bring_back(states_of(user, [state_of(user, number(request.POST["entry"])).entry_id]))
        else:
            count = bring_back(Conditions(user.pk, parse_query(_among_hidden(query)), strict=True).states())
        messages.success(request, ngettext("%d entry is back.", "%d entries are back.", count) % count)
    except QueryError as error:
        messages.error(request, str(error))
    place = {name: value for name in ("q", "cursor") if (value := request.POST.get(name))}
    return redirect(reverse("hidden_entries", query=place))


def _among_hidden(query: str) -> str:
    """Parsed alone first, because an OR at its start would join the two."""
    if query:
        parse_query(query)
    return f"is:hidden {query}"
