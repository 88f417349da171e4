"""Other sites' pictures, served by us: the sites learn nothing of the reader, and nothing they send can run."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from feeds.models import Icon
from feeds.reading.access import icon_of, profile_of, user_of
from feeds.reading.relay import Crowded, Unfinished, Wanted, download
from scrapers.errors import ScrapeError
from scrapers.page import Page

CACHE_SECONDS = 30 * 24 * 3600
_SALT = "image proxy"
_ACCEPT = "image/avif,image/webp,image/*,*/*;q=0.5"
# An SVG that is opened in a tab of its own is a document, and could otherwise run scripts as us.
_INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_IMAGE_TYPE = re.compile(r"image/[a-z0-9.+-]+")
# File stores often call every picture a stream of bytes.
_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8"),
    "image/webp": re.compile(rb"RIFF.{4}WEBP", re.DOTALL),
    "image/avif": re.compile(rb".{4}ftypavif", re.DOTALL),
}


@dataclass(frozen=True)
class Target:
    url: str
    # Whose password, cookies and user agent the request needs.
    feed_id: int | None = None


def sign(target: Target, salt: str) -> str:
    """Fit for a path, and always the same, so that browsers can cache by it. Each use has a salt of its own."""
    return Signer(salt=salt).sign_object([target.url, target.feed_id], compress=True)


def unsign(token: str, salt: str) -> Target:
    try:
        return Target(*Signer(salt=salt).unsign_object(token))
    except BadSignature:
        raise Http404 from None


def proxied_url(url: str, feed_id: int | None = None) -> str:
    return reverse("image", args=[sign(Target(url, feed_id), _SALT)])


def relay(
    request: HttpRequest, target: Target, present: Callable[[Page], HttpResponse], accept: str = "*/*"
) -> HttpResponse:
    """Fetch the target for this user, and answer with what `present` makes of it."""
    try:
        return present(download(Wanted(target.url, profile_of(user_of(request), target.feed_id), accept)))
    except Unfinished:
        # Coming back frees this thread, and the browser's connection, for whatever is waiting.
        return HttpResponse(status=307, headers={"Location": request.get_full_path(), "Cache-Control": "no-store"})
    except Crowded:
        return HttpResponse(status=429, headers={"Retry-After": "2"})
    except ScrapeError as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=404)


def inert_response(body: bytes, content_type: str) -> HttpResponse:
    headers = {"Content-Security-Policy": _INERT, "Cache-Control": f"private, max-age={CACHE_SECONDS}, immutable"}
    return HttpResponse(body, content_type, headers=headers)


@require_safe
def image(request: HttpRequest, token: str) -> HttpResponse:
    return relay(request, unsign(token, _SALT), lambda page: picture_response(page.body, page.media_type), _ACCEPT)


@require_safe
def icon(request: HttpRequest, key: int) -> HttpResponse:
    return icon_response(icon_of(user_of(request), key))


def icon_response(found: Icon) -> HttpResponse:
    return picture_response(bytes(found.data), found.media_type)


def picture_response(body: bytes, stated: str) -> HttpResponse:
    media_type = next((name for name, signature in _SIGNATURES.items() if signature.match(body)), stated)
    if not _IMAGE_TYPE.fullmatch(media_type):
        raise Http404
    return inert_response(body, media_type)
