"""A saved page: trying rules on it, and showing it inert so that its parts can be pointed at."""

import json
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST, require_safe

from feeds.models import Preview, Snapshot
from feeds.reading.access import preview_of, snapshot_of, user_of
from feeds.views.following.item_rows import item_rows
from feeds.views.proxy import Target, inert_response, relay, sign, unsign
from scrapers.errors import ScrapeError
from scrapers.listing.inert import inert_copy, inert_stylesheet
from scrapers.listing.inert_styles import AssetUrl
from scrapers.listing.pick import matched_indexes, rules_from_title, with_field
from scrapers.listing.rules import Rules, parse_rules, rules_as_json
from scrapers.page import Page
from scrapers.preview.source import listings_in

_SALT = "snapshot asset"
_PICKABLE = ("date_selector", "summary_selector", "image_selector", "author_selector")
# Same origin, so that our own script can listen inside it. It can run none of its own.
_FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "font-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def snapshot_urls(snapshot_id: int | None) -> dict[str, str]:
    return {name: reverse(name, args=[snapshot_id]) for name in ("snapshot", "try_rules")} if snapshot_id else {}


def page_status(preview: Preview) -> JsonResponse:
    """For the editor's script: where the page is, or why there is none, or where to ask again."""
    if not preview.is_finished:
        return JsonResponse({"again": reverse("page_progress", args=[preview.pk])})
    snapshot_id = preview.choices.values_list("snapshot", flat=True).first()
    return JsonResponse({"error": preview.problem, **snapshot_urls(snapshot_id)})


@require_safe
def progress(request: HttpRequest, key: int) -> HttpResponse:
    return page_status(preview_of(user_of(request), key))


@require_safe
@xframe_options_sameorigin
def inert_page(request: HttpRequest, key: int) -> HttpResponse:
    snapshot = snapshot_of(user_of(request), key)
    html = inert_copy(snapshot.page, _asset_url(snapshot.feed_id))
    return HttpResponse(html, headers={"Content-Security-Policy": _FRAME_POLICY})


@require_safe
def asset(request: HttpRequest, token: str) -> HttpResponse:
    target = unsign(token, _SALT)

    def present(page: Page) -> HttpResponse:
        if page.media_type == "text/css":
            css = inert_stylesheet(page.text, page.url, _asset_url(target.feed_id))
            return inert_response(css.encode(), "text/css; charset=utf-8")
        # Never a type that our own pages could load as a script. Browsers tell fonts and most pictures by their bytes.
        return inert_response(page.body, "image/svg+xml" if "svg" in page.media_type else "application/octet-stream")

    return relay(request, target, present)


@require_POST
def try_rules(request: HttpRequest, key: int) -> HttpResponse:
    """What the posted rules give, after the posted click if there is one. With neither, rules are inferred."""
    snapshot = snapshot_of(user_of(request), key)
    try:
        return JsonResponse(_result(request, snapshot, _rules_wanted(request, snapshot.page)))
    except ScrapeError as error:
        return JsonResponse({"error": str(error)})


def _rules_wanted(request: HttpRequest, page: Page) -> Rules:
    try:
        typed, field, index = (
            json.loads(request.POST["rules"]),
            request.POST.get("field"),
            int(request.POST.get("index", 0)),
        )
    except KeyError, ValueError, RecursionError:
        raise Http404 from None
    if field == "title_selector" or (field and not typed):
        return rules_from_title(page, index)
    rules = parse_rules(typed) if typed else ()
    return with_field(page, rules, field, index) if field in _PICKABLE else rules


def _result(request: HttpRequest, snapshot: Snapshot, rules: Rules) -> dict[str, Any]:
    page = snapshot.page
    source = next(iter(listings_in(snapshot.url, page, rules)), None)
    if source is None:
        return {"html": render_to_string("following/_items.html", {"count": 0}, request)}
    return {
        "rules": rules_as_json(source.rules),
        "matched": matched_indexes(page, source.rules),
        "html": render_to_string("following/_items.html", item_rows(source), request),
    }


def _asset_url(feed_id: int | None) -> AssetUrl:
    return lambda url: reverse("snapshot_asset", args=[sign(Target(url, feed_id), _SALT)])
