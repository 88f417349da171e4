"""Moving in and out: subscriptions as OPML, and starred entries as JSON."""

from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from feeds.archive.wishes import pages_of
from feeds.jobs.dispatch import dispatch, has_workers
from feeds.models import OpmlImport
from feeds.reading.access import user_of
from feeds.sources.import_report import Outcome, keep_report, latest_report
from feeds.sources.opml import export_opml, import_outlines
from feeds.sources.starred import export_starred, import_starred
from scrapers.errors import ScrapeError
from scrapers.syndication.opml import MAX_OPML_BYTES, read_opml
from scrapers.syndication.starred import MAX_STARRED_BYTES, read_starred

PAGE_SIZE = 100


@require_safe
def transfer(request: HttpRequest) -> HttpResponse:
    latest = OpmlImport.objects.filter(user=user_of(request)).values_list("at", flat=True).first()
    return render(request, "organise/transfer.html", {"latest": latest, "archived": pages_of(user_of(request)).count()})


@require_POST
def upload_opml(request: HttpRequest) -> HttpResponse:
    try:
        opml = read_opml(_uploaded(request, MAX_OPML_BYTES))
    except ScrapeError as error:
        messages.error(request, str(error))
        return redirect("transfer")
    user = user_of(request)
    keep_report(user, import_outlines(user, opml.outlines), opml.problems)
    dispatch()
    return redirect("import_report")


@require_safe
def report(request: HttpRequest) -> HttpResponse:
    if not (latest := latest_report(user_of(request))):
        return redirect("transfer")
    counts = Counter(result.outcome for result in latest.results)
    context = {
        "report": latest,
        "counts": [(outcome, counts[outcome]) for outcome in Outcome if counts[outcome]],
        "page": Paginator(latest.results, PAGE_SIZE).get_page(request.GET.get("page")),
        "has_workers": has_workers(),
    }
    return render(request, "organise/report.html", context)


@require_POST
def upload_starred(request: HttpRequest) -> HttpResponse:
    try:
        file = read_starred(_uploaded(request, MAX_STARRED_BYTES))
    except ScrapeError as error:
        messages.error(request, str(error))
        return redirect("transfer")
    counts = import_starred(user_of(request), file.entries)
    told = _("Entries added: %(shelved)d. Already here, and marked as in the file: %(found)d.")
    messages.success(request, told % {"shelved": counts.shelved, "found": counts.found})
    if file.unmarked:
        told = ngettext(
            "%d item had no star or label, and was left out.",
            "%d items had no star or label, and were left out.",
            file.unmarked,
        )
        messages.info(request, told % file.unmarked)
    if file.empty:
        told = ngettext(
            "%d item had no link, title or text, and was left out.",
            "%d items had no link, title or text, and were left out.",
            file.empty,
        )
        messages.warning(request, told % file.empty)
    return redirect("transfer")


@require_safe
def download_opml(request: HttpRequest) -> HttpResponse:
    return HttpResponse(export_opml(user_of(request)), headers=_download("subscriptions.opml", "text/x-opml"))


@require_safe
def download_starred(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        export_starred(user_of(request)), headers=_download("starred.json", "application/json")
    )


def _uploaded(request: HttpRequest, limit: int) -> bytes:
    """One byte past the limit, so that the reader can refuse it."""
    if not (file := request.FILES.get("file")):
        raise ScrapeError(_("No file was chosen. Choose one first."))
    return bytes(file.read(limit + 1))


def _download(name: str, media_type: str) -> dict[str, str | None]:
    return {
        "Content-Type": f"{media_type}; charset=utf-8",
        "Content-Disposition": content_disposition_header(True, name),
    }
