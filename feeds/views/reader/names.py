"""Labels and saved searches: the lists that a user names."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from feeds.models import SavedSearch
from feeds.reading.access import label_of, saved_search_of, state_of, user_of
from feeds.reading.marks import label_named
from feeds.reading.names import NameRefused, clean_name
from feeds.reading.sidebar import labels_of
from feeds.search.query import QueryError, parse_query
from feeds.views.reader.choice import number
from scrapers.markup.text import one_line


@require_http_methods(["GET", "POST"])
def entry_labels(request: HttpRequest, key: int) -> HttpResponse:
    """A POST has `name`, of a label to add, or `label`, an id, with `on` unless it is to be taken off."""
    user = user_of(request)
    state = state_of(user, key)
    if one_line(request.POST.get("name", "")).strip():
        state.labels.add(label_named(user, request.POST["name"]))
    elif chosen := request.POST.get("label"):
        change = state.labels.add if "on" in request.POST else state.labels.remove
        change(label_of(user, number(chosen)))
    context = {"entry_id": key, "labels": labels_of(user), "chosen": list(state.labels.all())}
    return render(request, "reader/labels.html", context)


@require_POST
def save_search(request: HttpRequest) -> HttpResponse:
    """Saving one again renames it."""
    query = one_line(request.POST.get("q", ""))
    try:
        parse_query(query)
        name = clean_name(request.POST.get("name", "").strip() or query)
    except (QueryError, NameRefused) as error:
        messages.error(request, str(error))
    else:
        if not user_of(request).saved_searches.filter(query=query).update(name=name):
            SavedSearch.objects.create(user=user_of(request), query=query, name=name)
    return _to_search(query)


@require_POST
def forget_search(request: HttpRequest, key: int) -> HttpResponse:
    search = saved_search_of(user_of(request), key)
    search.delete()
    return _to_search(search.query)


def _to_search(query: str) -> HttpResponse:
    return redirect(f"{reverse('search')}?{urlencode({'q': query})}")
