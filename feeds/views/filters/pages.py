from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from feeds.models import Filter, User
from feeds.reading.access import filter_of, user_of
from feeds.reading.filter_actions import effects_of
from feeds.reading.filters import apply_to_existing, hidden_states, problem_of
from feeds.search.conditions import Conditions
from feeds.search.find import find, marked_rows
from feeds.search.query import IS_HIDDEN, QueryError, parse_query
from feeds.views.filters.form import FilterForm

PREVIEW_ROWS = 8
# The preview follows the keys, and counting every entry with a common word would make it lag.
MAX_COUNTED = 1000


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    rules = [(rule, _trouble(rule)) for rule in user.filters.select_related("label")]
    return render(request, "filters/overview.html", {"rules": rules, "hidden": hidden_states(user).count()})


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, key: int | None = None) -> HttpResponse:
    """A new filter starts from the search in `q`."""
    user = user_of(request)
    rule = Filter(user=user, query=request.GET.get("q", "")) if key is None else filter_of(user, key)
    form = FilterForm(request.POST if request.method == "POST" else None, instance=rule)
    if not form.is_valid():
        shown = {} if "query" in form.errors else _preview(user, form["query"].value() or "")
        return render(request, "filters/edit.html", {"form": form, "labels": user.labels.order_by("name"), **shown})
    form.save()
    if form.cleaned_data["apply_now"]:
        count = apply_to_existing(rule)
        said = ngettext("Saved, and applied to %d entry.", "Saved, and applied to %d entries.", count) % count
    else:
        said = _("Saved. The filter is paused.") if rule.paused else _("Saved. It applies to entries as they arrive.")
    messages.success(request, said)
    return redirect("filters")


@require_safe
def preview(request: HttpRequest) -> HttpResponse:
    return render(request, "filters/_preview.html", _preview(user_of(request), request.GET.get("query", "")))


@require_POST
def pause(request: HttpRequest, key: int) -> HttpResponse:
    """Without `paused`, it resumes."""
    rule = filter_of(user_of(request), key)
    rule.paused = "paused" in request.POST
    rule.save(update_fields=["paused"])
    return redirect("filters")


@require_POST
def delete(request: HttpRequest, key: int) -> HttpResponse:
    filter_of(user_of(request), key).delete()
    messages.success(request, _("The filter is deleted. What it has done to entries stays."))
    return redirect("filters")


def _trouble(rule: Filter) -> str:
    return problem_of(rule) if effects_of(rule) else _("Its label was deleted, so it has nothing to do.")


def _preview(user: User, query: str) -> dict[str, Any]:
    if not query.strip():
        return {}
    try:
        rows = marked_rows(user, find(user, query, limit=PREVIEW_ROWS))
    except QueryError as error:
        return {"error": str(error)}
    parsed = parse_query(query)
    count = Conditions(user.pk, parsed).states()[: MAX_COUNTED + 1].count()
    # Or a filter that has hidden all its matches would seem to match nothing.
    some_hidden = Conditions(user.pk, parsed.narrowed(IS_HIDDEN)).states().exists()
    return {"query": query, "rows": rows, "count": count, "most": MAX_COUNTED, "some_hidden": some_hidden}
