"""Archived pictures, and the download of a user's archive."""

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from feeds.archive.files import StorageError
from feeds.archive.store import content_of, export_warc
from feeds.models import ArchivedPage
from feeds.reading.access import capture_of, user_of
from feeds.views.proxy import picture_response, proxied_url

_FILENAME = "slashfeed.warc.gz"


def picture_url(url: str, feed_id: int, page: ArchivedPage | None) -> str:
    """From the archive where that has it, so that none of an entry's texts loses its pictures with the site."""
    if page and url in page.pictures:
        return reverse("archived_picture", args=[page.entry_id, page.pictures[url]])
    return proxied_url(url, feed_id)


@require_safe
def picture(request: HttpRequest, key: int, capture_id: int) -> HttpResponse:
    capture = capture_of(user_of(request), key, capture_id)
    try:
        content = content_of(capture)
    except StorageError:
        return HttpResponse(status=503)
    if not content:
        raise Http404
    return picture_response(content.body, content.media_type)


@require_safe
def download(request: HttpRequest) -> StreamingHttpResponse:
    headers = {"Content-Type": "application/gzip", "Content-Disposition": content_disposition_header(True, _FILENAME)}
    return StreamingHttpResponse(export_warc(user_of(request), _FILENAME), headers=headers)
