"""Doing one thing to any number of subscriptions."""

import re

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from feeds.jobs.dispatch import refresh_soon
from feeds.models import EntryState, Feed, Folder, Subscription
from feeds.reading.access import folder_of, subscriptions_of, user_of
from feeds.reading.folders import file_under, folder_tree, take_out, walk
from feeds.sources.subscriptions import set_paused, unfollow
from feeds.views.organise.subscriptions import Narrowing

# How many of the feeds the question before unsubscribing names.
NAMED = 10
# Eighteen digits fit the database's integers.
_ID = re.compile(r"[0-9]{1,18}")


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    back = back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else reverse("subscriptions")
    action, ids = request.POST.get("action", ""), _chosen(request)
    chosen = subscriptions_of(user_of(request), ids)
    if not ids:
        messages.warning(request, _("No feed was chosen. Tick some first."))
    elif action == "unsubscribe" and "confirmed" not in request.POST:
        return _ask(request, chosen, ids, back)
    elif action in ("move", "add") and not request.POST.get("folder"):
        messages.warning(request, _("No folder was chosen. Choose one first."))
    else:
        messages.success(request, _perform(request, action, chosen, ids))
    return redirect(back)


def _chosen(request: HttpRequest) -> set[int]:
    """One field may hold many ids, since Django takes only a thousand fields."""
    if "everything" not in request.POST:
        return set(map(int, _ID.findall(" ".join(request.POST.getlist("id")))))
    user = user_of(request)
    narrowing = Narrowing.read(request.POST, list(walk(folder_tree(user))))
    return {listed.origin.subscription_id for listed in narrowing.apply(user)}


@transaction.atomic
def _perform(request: HttpRequest, action: str, chosen: QuerySet[Subscription], ids: set[int]) -> str:
    """Returns what to tell the user."""
    count = len(ids)
    match action:
        case "move" | "add":
            folder = _folder(request, "folder")
            if action == "move":
                take_out(ids)
            file_under((key, folder.pk) for key in ids)
            told = ngettext("%(count)d feed is now in “%(name)s”.", "%(count)d feeds are now in “%(name)s”.", count)
            return told % {"count": count, "name": folder.name}
        case "unfile":
            take_out(ids, _folder(request, "within") if "within" in request.POST else None)
            return ngettext("%d feed was taken out.", "%d feeds were taken out.", count) % count
        case "pause":
            set_paused(chosen, True)
            return ngettext("%d feed is paused.", "%d feeds are paused.", count) % count
        case "resume":
            set_paused(chosen, False)
            return ngettext("%d feed is no longer paused.", "%d feeds are no longer paused.", count) % count
        case "refresh":
            active = chosen.filter(paused=False).exclude(feed__feed_type=Feed.Type.IMPORTED)
            refresh_soon(Feed.objects.filter(subscriptions__in=active))
            asked = active.count()
            told = ngettext("%d feed is being refreshed.", "%d feeds are being refreshed.", asked) % asked
            return told if asked == count else f"{told} {_('Paused feeds and imported entries are not fetched.')}"
        case "unsubscribe":
            unfollow(chosen)
            return ngettext("Unsubscribed from %d feed.", "Unsubscribed from %d feeds.", count) % count
    raise Http404


def _folder(request: HttpRequest, field: str) -> Folder:
    key = request.POST[field]
    return folder_of(user_of(request), int(str(key)) if _ID.fullmatch(str(key)) else 0)


def _ask(request: HttpRequest, chosen: QuerySet[Subscription], ids: set[int], back: str) -> HttpResponse:
    states = EntryState.objects.filter(user=user_of(request), subscription__in=ids)
    context = {
        "ids": sorted(ids),
        "named": chosen.select_related("feed").order_by("pk")[:NAMED],
        "others": max(0, len(ids) - NAMED),
        "starred": states.filter(starred=True).count(),
        "back": back,
    }
    return render(request, "organise/unsubscribe.html", context)
