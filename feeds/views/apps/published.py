"""Publishing lists as feeds, and revoking their addresses."""

import re
from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feeds.api.feeds_out import ENTRIES
from feeds.api.replies import public_url
from feeds.models import Folder, Label, PublishedFeed, SavedSearch, Subscription, User
from feeds.reading import access
from feeds.reading.folders import folder_tree, walk
from feeds.reading.origins import origins_of
from feeds.reading.published import Publishable, list_of, publish, published_by, title_of

STARRED = "starred"
_FINDERS: dict[str, Callable[[User, int], Publishable]] = {
    "subscription": access.subscription_of,
    "folder": access.folder_of,
    "label": access.label_of,
    "search": access.saved_search_of,
}
_CHOICE = re.compile(rf"({'|'.join(_FINDERS)})-([0-9]{{1,18}})")
_ICONS: dict[type, str] = {Subscription: "feed", Folder: "folder", Label: "label", SavedSearch: "search"}


def published(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    if request.method == "POST":
        made = publish(user, _chosen(user, request.POST.get("list", "")))
        messages.success(request, _("“%s” is published. Give either address to another reader.") % title_of(made))
        return redirect("published")
    context = {
        "rows": [_row(one, request) for one in published_by(user)],
        "groups": _choices(user),
        "chosen": request.GET.get("list", ""),
        "entries": ENTRIES,
    }
    return render(request, "apps/published.html", context)


@require_POST
def revoke(request: HttpRequest, key: int) -> HttpResponse:
    one = access.published_feed_of(access.user_of(request), key)
    one.delete()
    messages.success(request, _("The addresses of “%s” no longer work.") % title_of(one))
    return redirect("published")


def _chosen(user: User, choice: str) -> Publishable:
    if choice == STARRED:
        return None
    if not (found := _CHOICE.fullmatch(choice)):
        raise Http404
    return _FINDERS[found[1]](user, int(found[2]))


def _choices(user: User) -> list[tuple[str, list[tuple[str, str]]]]:
    groups = [
        (_("Folders"), [(f"folder-{node.folder.pk}", str(node)) for node in walk(folder_tree(user))]),
        (_("Labels"), [(f"label-{one.pk}", one.name) for one in user.labels.order_by("name")]),
        (_("Saved searches"), [(f"search-{one.pk}", one.name) for one in user.saved_searches.order_by("name")]),
        (_("Subscriptions"), [(f"subscription-{one.subscription_id}", one.name) for one in origins_of(user)]),
    ]
    return [group for group in groups if group[1]]


def _row(one: PublishedFeed, request: HttpRequest) -> dict[str, object]:
    urls = {kind: public_url(request, reverse("published_feed", args=[one.secret, kind])) for kind in ("atom", "json")}
    return {"key": one.pk, "title": title_of(one), "icon": _ICONS.get(type(list_of(one)), "star"), **urls}
