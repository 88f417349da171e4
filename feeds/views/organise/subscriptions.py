"""The list of all a user's feeds."""

import json
from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from feeds.api.replies import public_url
from feeds.models import User
from feeds.reading.access import user_of
from feeds.reading.catalogue import Kind, Listed, catalogue
from feeds.reading.folders import FolderNode, folder_tree, walk

PAGE_SIZE = 100


@dataclass(frozen=True)
class Narrowing:
    """What the list's filter asks for. `show` is a kind of feed or the id of a folder."""

    words: str
    kind: str
    folder: FolderNode | None
    # A folder that is gone must match nothing: a bulk action would otherwise take in every feed.
    is_void: bool

    @classmethod
    def read(cls, query: QueryDict, nodes: list[FolderNode]) -> Narrowing:
        show = query.get("show", "")
        kind = show if show in Kind.values else ""
        folder = next((node for node in nodes if str(node.folder.pk) == show), None)
        return cls(query.get("q", ""), kind, folder, is_void=bool(show) and not (kind or folder))

    def apply(self, user: User) -> list[Listed]:
        inside = [node.folder.pk for node in walk([self.folder])] if self.folder else []
        return [] if self.is_void else catalogue(user, self.words, self.kind, inside)


@require_safe
def subscriptions(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    nodes = list(walk(folder_tree(user)))
    narrowing = Narrowing.read(request.GET, nodes)
    page = Paginator(narrowing.apply(user), PAGE_SIZE).get_page(request.GET.get("page"))
    names = {node.folder.pk: str(node) for node in nodes}
    context = {
        "page": page,
        "rows": [(listed, sorted(names[key] for key in listed.folder_ids if key in names)) for listed in page],
        "narrowing": narrowing,
        "nodes": nodes,
        "kinds": Kind.choices,
    }
    return render(request, "organise/subscriptions.html", context)


@require_safe
def bookmarklet(request: HttpRequest) -> HttpResponse:
    address = public_url(request, reverse("add_feed"))
    script = f"javascript:void(location.href={json.dumps(address + '?url=')}+encodeURIComponent(location.href))"
    return render(request, "organise/bookmarklet.html", {"script": script})
