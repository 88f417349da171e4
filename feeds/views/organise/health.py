"""The feeds that need a look."""

from collections import Counter
from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from feeds.jobs.dispatch import has_workers
from feeds.reading.access import user_of
from feeds.sources.health import Condition, activities, findings

PAGE_SIZE = 20


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    found = findings(user)
    counts = Counter(finding.condition for finding in found)
    show = request.GET.get("show", "")
    shown = [finding for finding in found if finding.condition == show] or found
    page = Paginator(shown, PAGE_SIZE).get_page(request.GET.get("page"))
    activity = activities([finding.subscription.feed_id for finding in page])
    context = {
        "page": page,
        "rows": [(finding, activity[finding.subscription.feed_id]) for finding in page],
        "total": len(found),
        "counts": [(condition, counts[condition]) for condition in Condition if counts[condition]],
        "show": show if show in counts else "",
        "failing": [finding.subscription.pk for finding in shown if finding.condition == Condition.FAILING],
        "paused": user.subscriptions.filter(paused=True).count(),
        "soon": timezone.now() + timedelta(minutes=1),
        "has_workers": has_workers(),
    }
    return render(request, "organise/health.html", context)
