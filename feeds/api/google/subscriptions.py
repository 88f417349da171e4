"""Listing and changing subscriptions."""

from itertools import zip_longest
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from feeds.api.adding import add_by_address
from feeds.api.followed import flat_folders, followed_by
from feeds.api.google.endpoint import Call
from feeds.api.google.ids import FEED_PREFIX, LABEL_PREFIX, required_label
from feeds.api.google.streams import subscription_named
from feeds.api.google.tags import folder_named
from feeds.api.parameters import BadParameter
from feeds.api.replies import public_url
from feeds.jobs.dispatch import dispatch
from feeds.models import Icon, Subscription
from feeds.reading.folders import file_under, take_out
from feeds.sources.import_report import keep_report
from feeds.sources.opml import export_opml, import_outlines
from feeds.sources.subscriptions import unfollow
from feeds.views.proxy import icon_response
from scrapers.errors import ScrapeError
from scrapers.markup.text import one_line, shorten
from scrapers.syndication.opml import MAX_OPML_BYTES, read_opml

# Each new feed is fetched while the client waits. More than this belong in an OPML file.
MAX_AT_ONCE = 20
_MAX_TITLE_LENGTH = Subscription._meta.get_field("title").max_length or 0
_ICON_SALT = "icons for apps"


def subscription_list(call: Call) -> dict[str, Any]:
    folders = {key: str(node) for key, node in flat_folders(call.user).items()}
    signer = signing.Signer(salt=_ICON_SALT)
    icons = public_url(call.request, reverse("app_icon", args=["-"])).removesuffix("-")
    return {
        "subscriptions": [
            {
                "id": f"{FEED_PREFIX}{one.id}",
                "title": one.name,
                "categories": [
                    {"id": LABEL_PREFIX + folders[key], "label": folders[key], "type": "folder"}
                    for key in one.folder_ids
                    if key in folders
                ],
                "url": one.url,
                "htmlUrl": one.site_url,
                "iconUrl": icons + signer.sign(str(one.icon_id)) if one.icon_id else "",
            }
            for one in followed_by(call.user).values()
        ]
    }


@login_not_required
@require_safe
def icon(request: HttpRequest, signed: str) -> HttpResponse:
    """Apps load pictures without their token. The signature keeps others from listing the sites followed here."""
    try:
        key = signing.Signer(salt=_ICON_SALT).unsign(signed)
    except signing.BadSignature:
        raise Http404 from None
    return icon_response(get_object_or_404(Icon, pk=key))


def quickadd(call: Call) -> dict[str, Any]:
    address = call.given.required("quickadd")[-1].removeprefix(FEED_PREFIX)
    try:
        subscription = add_by_address(call.user, address)[0]
    except ScrapeError as error:
        return {"numResults": 0, "query": address, "error": str(error)}
    stream = f"{FEED_PREFIX}{subscription.pk}"
    return {"numResults": 1, "query": subscription.feed.url, "streamId": stream, "streamName": str(subscription)}


def edit(call: Call) -> None:
    action, streams = call.given.text("ac"), call.given.required("s")
    added, removed = ([required_label(name, tag) for tag in call.given.all(name)] for name in "ar")
    if action not in ("subscribe", "unsubscribe", "edit"):
        raise BadParameter("ac", action)
    if action != "unsubscribe" and max(len(streams), len(added)) > MAX_AT_ONCE:
        raise BadParameter("s, a", " ".join(streams + added))
    if action == "subscribe":
        subscriptions = [add_by_address(call.user, stream.removeprefix(FEED_PREFIX))[0] for stream in streams]
    else:
        subscriptions = [subscription_named(call.user, stream) for stream in dict.fromkeys(streams)]
    if action == "unsubscribe":
        unfollow(subscriptions)
        return
    with transaction.atomic():
        for subscription, title in zip_longest(subscriptions, call.given.all("t")[: len(subscriptions)]):
            # Clients send the name with every edit. Left as it was, it goes on following the feed's own.
            if title and title != str(subscription):
                subscription.title = shorten(one_line(title), _MAX_TITLE_LENGTH)
                subscription.save(update_fields=["title"])
            _refile(call, subscription, added, removed)


def _refile(call: Call, subscription: Subscription, added: list[str], removed: list[str]) -> None:
    wanted = {folder_named(call.user, name).pk for name in added}
    unwanted = [key for key, node in flat_folders(call.user).items() if str(node) in removed]
    if not removed and wanted - set(subscription.folders.values_list("pk", flat=True)):
        # Clients are written for servers with one folder for a feed, and to move it they name only the new one.
        take_out([subscription.pk])
    subscription.folders.remove(*unwanted)
    file_under((subscription.pk, key) for key in wanted)


def import_file(call: Call) -> None:
    opml = read_opml(call.request.read(MAX_OPML_BYTES + 1))
    keep_report(call.user, import_outlines(call.user, opml.outlines), opml.problems)
    dispatch()


def export_file(call: Call) -> HttpResponse:
    return HttpResponse(export_opml(call.user), "text/x-opml; charset=utf-8")
