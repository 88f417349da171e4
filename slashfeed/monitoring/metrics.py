"""The page that Prometheus reads."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from slashfeed.monitoring.exposition import CONTENT_TYPE, exposition


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    has_token = settings.METRICS_TOKEN and scheme.lower() == "bearer"
    if not (constant_time_compare(token, settings.METRICS_TOKEN) if has_token else request.user.is_staff):
        advice = "Sign in as staff, or send SLASHFEED_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(advice, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), CONTENT_TYPE)
