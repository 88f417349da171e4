from collections import Counter
from typing import Annotated

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import Query, Router
from pydantic import BaseModel

from feeds.api.miniflux import shapes
from feeds.api.miniflux.catalogue import DEFAULT_CATEGORY, Catalogue
from feeds.api.miniflux.wire import LENIENT, Id, Refused, Text, no_content, replies, reply
from feeds.jobs.dispatch import refresh_soon
from feeds.models import Feed, Folder
from feeds.reading import counts, folders, marks
from feeds.reading.access import folder_of, user_of
from scrapers.markup.text import one_line

router = Router(tags=["Categories"])


class CategoryRequest(BaseModel):
    title: Text | None = None


class CategoryQuery(BaseModel):
    counts: Annotated[bool, LENIENT] = False


@router.get("/categories", response=replies(200, list[shapes.CountedCategory | shapes.Category]))
def list_categories(request: HttpRequest, query: Query[CategoryQuery]) -> HttpResponse:
    """The default category, for feeds in no folder, and then every folder under its whole path."""
    catalogue = Catalogue(user_of(request))
    if not query.counts:
        return reply(list(catalogue.categories.values()))
    feeds, unread = Counter(catalogue.places.values()), Counter[int]()
    for key, count in counts.unread_by_subscription(catalogue.user).items():
        unread[catalogue.places.get(key, DEFAULT_CATEGORY)] += count
    counted = (
        shapes.CountedCategory(it.id, it.title, it.user_id, feed_count=feeds[it.id], total_unread=unread[it.id])
        for it in catalogue.categories.values()
    )
    return reply(list(counted))


@router.post("/categories", response=replies(201, shapes.Category))
def create_category(request: HttpRequest, body: CategoryRequest) -> HttpResponse:
    return _save(Catalogue(user_of(request)), Folder(user=user_of(request)), body.title or "")


@router.put("/categories/{category_id}", response=replies(201, shapes.Category))
def update_category(request: HttpRequest, category_id: Id, body: CategoryRequest) -> HttpResponse:
    """A folder stays inside its parent if the new title still begins with the parent's."""
    catalogue = Catalogue(user_of(request))
    if body.title in (None, (category := catalogue.category(category_id)).title):
        return reply(category, 201)
    return _save(catalogue, _folder(request, category_id), body.title or "")


@router.delete("/categories/{category_id}", response=replies(204))
def delete_category(request: HttpRequest, category_id: Id) -> HttpResponse:
    """The folders inside it go too. Its feeds stay subscribed."""
    folders.delete_folder(_folder(request, category_id))
    return no_content()


@router.get("/categories/{category_id}/feeds", response=replies(200, list[shapes.Feed]))
def list_category_feeds(request: HttpRequest, category_id: Id) -> HttpResponse:
    catalogue = Catalogue(user_of(request))
    return reply(sorted(catalogue.feeds(catalogue.members(category_id)).values(), key=lambda it: it.title.casefold()))


@router.put("/categories/{category_id}/refresh", response=replies(204))
def refresh_category(request: HttpRequest, category_id: Id) -> HttpResponse:
    """Hands its feeds to the workers, and returns at once."""
    members = Catalogue(user_of(request)).members(category_id)
    fetched = Feed.objects.exclude(feed_type=Feed.Type.IMPORTED)
    refresh_soon(fetched.filter(subscriptions__in=members, subscriptions__paused=False))
    return no_content()


@router.put("/categories/{category_id}/mark-all-as-read", response=replies(204))
def mark_category_read(request: HttpRequest, category_id: Id) -> HttpResponse:
    marks.mark_read(Catalogue(user_of(request)).states_in(category_id))
    return no_content()


def _folder(request: HttpRequest, category_id: int) -> Folder:
    if category_id == DEFAULT_CATEGORY:
        raise Refused(_("This category holds the feeds that are in no other. It cannot be renamed or deleted."))
    return folder_of(user_of(request), category_id)


def _save(catalogue: Catalogue, folder: Folder, title: str) -> HttpResponse:
    if not (title := one_line(title)):
        raise Refused(_("The title is mandatory."))
    if any(it.title == title and it.id != folder.pk for it in catalogue.categories.values()):
        raise Refused(_("This category already exists."))
    above = f"{catalogue.category(folder.parent_id).title} / " if folder.parent_id else ""
    folders.place_folder(folder, folder.parent if title.startswith(above) else None, title.removeprefix(above))
    return reply(Catalogue(catalogue.user).category(folder.pk), 201)
