"""The reader's page, and the parts of it that its scripts ask for."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from feeds.models import Feed
from feeds.reading.access import state_of, user_of
from feeds.reading.counts import Counts
from feeds.reading.sidebar import sidebar_of
from feeds.reading.timeline import arrived_since
from feeds.search.query import QueryError
from feeds.views.reader.article import article_of
from feeds.views.reader.choice import Choice, choice_of, number

_UNFETCHED = Q(state=Feed.State.NEW, paused=False, due_at__isnull=False)


@require_safe
@never_cache
def page(request: HttpRequest, kind: str, key: int = 0) -> HttpResponse:
    choice = choice_of(request, kind, key)
    sidebar = sidebar_of(choice.user)
    context = {**_list(request, choice, request.path), "sidebar": sidebar}
    if entry := request.GET.get("entry"):
        # The list is still worth showing when an entry that a bookmark names has gone.
        with suppress(Http404):
            context["article"] = article_of(state_of(choice.user, number(entry)))
    return render(request, "reader/page.html", context)


@require_safe
@never_cache
def list_pane(request: HttpRequest, kind: str, key: int = 0) -> HttpResponse:
    return render(request, "reader/list.html", _list(request, choice_of(request, kind, key), _base(request)))


@require_safe
@never_cache
def more_rows(request: HttpRequest, kind: str, key: int = 0) -> HttpResponse:
    return render(request, "reader/rows.html", _rows(request, choice_of(request, kind, key), _base(request)))


@require_safe
@never_cache
def sidebar_pane(request: HttpRequest) -> HttpResponse:
    return render(request, "reader/sidebar.html", {"sidebar": sidebar_of(user_of(request))})


@require_safe
@never_cache
def pulse(request: HttpRequest, kind: str, key: int = 0) -> HttpResponse:
    """What has changed while the list was on the screen."""
    choice = choice_of(request, kind, key)
    sidebar = sidebar_of(choice.user)
    arrived = 0 if kind == "search" else arrived_since(choice.states, choice.upto)
    under_way = _UNFETCHED | Q(lease__isnull=False) | Q(due_at__lte=timezone.now(), paused=False)
    return JsonResponse(
        {
            "counts": _by_name(sidebar.counts),
            "sidebar": sidebar.version,
            "arrived": arrived and ngettext("%d new entry", "%d new entries", arrived) % arrived,
            "fetching": "waiting" in request.GET and choice.feeds.filter(under_way).exists(),
            "title": "" if kind == "search" else choice.title,
            "notice": render_to_string("reader/notice.html", {"choice": choice}).strip(),
        }
    )


def _by_name(counts: Counts) -> dict[str, int]:
    kinds = {"feed": counts.subscriptions, "folder": counts.folders, "label": counts.labels}
    named = {f"{kind}-{key}": total for kind, totals in kinds.items() for key, total in totals.items()}
    return {**named, "unread": counts.unread, "today": counts.today, "starred": counts.starred}


def _base(request: HttpRequest) -> str:
    return request.path.rpartition("/")[0] + "/"


def _list(request: HttpRequest, choice: Choice, base: str) -> dict[str, Any]:
    context = _rows(request, choice, base)
    if not context["rows"] and choice.unread_only and "show" not in request.GET:
        # Someone who opens a feed with nothing unread has come for what they have read.
        context = {**_rows(request, replace(choice, unread_only=False), base), "all_read": True}
    if not context["rows"] and choice.kind != "search":
        context["has_feeds"] = choice.user.subscriptions.exists()
        context["awaited"] = choice.feeds.filter(_UNFETCHED).exists()
    if choice.query:
        context["saved"] = choice.user.saved_searches.filter(query=choice.query).first()
    return context


def _rows(request: HttpRequest, choice: Choice, base: str) -> dict[str, Any]:
    kept = request.GET.copy()
    for name in ("entry", "cursor", "upto"):
        kept.pop(name, None)
    context = {"choice": choice, "base": base, "entry_address": f"{base}?{kept.urlencode()}{'&' * bool(kept)}entry="}
    try:
        rows, cursor = choice.page(request.GET.get("cursor", ""))
    except QueryError as error:
        return {**context, "rows": [], "error": str(error)}
    return {**context, "rows": rows, "cursor": cursor}
