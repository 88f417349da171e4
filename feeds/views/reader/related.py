"""The entries that resemble one. Asked for once its article is shown, which therefore does not wait for them."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from feeds.reading.access import state_of, user_of
from feeds.search.meaning_requests import is_on


@require_safe
@never_cache
def related(request: HttpRequest, key: int) -> HttpResponse:
    if not is_on():
        raise Http404
    from feeds.search.meaning import related_rows

    return render(request, "reader/related.html", {"rows": related_rows(state_of(user_of(request), key))})
