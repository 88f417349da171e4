"""The way in. django-ninja and pydantic are loaded by the first request, so that no other process pays for them."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt

# For readers that run in a browser. No cookie counts here, so another site's page gains nothing by it.
_CROSS_ORIGIN = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE, OPTIONS",
    "Access-Control-Allow-Headers": "X-Auth-Token, Authorization, Content-Type, Accept",
    "Access-Control-Max-Age": "3600",
}


@login_not_required
@csrf_exempt
def enter(request: HttpRequest, path: str) -> HttpResponse:
    from feeds.api.miniflux.routes import answer

    response = HttpResponse(status=204) if request.method == "OPTIONS" else answer(request, path)
    for name, value in _CROSS_ORIGIN.items():
        response[name] = value
    # Caches know that Authorization makes a reply private, but not that X-Auth-Token does.
    response["Cache-Control"] = "no-store"
    return response


urlpatterns = [re_path(r"^v1/(?P<path>(?s:.*))", enter, name="rest_api")]
