"""Folders and labels, which the API calls tags, and how much is unread in each."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Max
from django.utils.translation import gettext as _

from feeds.api import window
from feeds.api.followed import flat_folders, followed_by, worth_listing
from feeds.api.google.endpoint import Call
from feeds.api.google.ids import FEED_PREFIX, LABEL_PREFIX, STATE_PREFIX, State, required_label
from feeds.api.google.items import microseconds
from feeds.api.google.streams import EVERYTHING, tag_named
from feeds.api.parameters import BadParameter
from feeds.models import Folder, User
from feeds.reading.folders import delete_folder, ensure_folder, place_folder
from feeds.reading.names import NameRefused, clean_name
from feeds.reading.timeline import Stream, states_in

# Between the parts of a nested folder's name. A slash with no spaces around it is part of a name.
_NESTING = " / "


def folder_named(user: User, name: str) -> Folder:
    """Made if need be. Raises NameRefused."""
    known = (node.folder for node in flat_folders(user).values() if str(node) == name)
    return next(known, None) or ensure_folder(user, tuple(name.split(_NESTING)))


def tag_list(call: Call) -> dict[str, Any]:
    folders = worth_listing(flat_folders(call.user), followed_by(call.user))
    kinds = dict.fromkeys(map(str, folders), "folder")
    for name in call.user.labels.order_by("name").values_list("name", flat=True):
        kinds.setdefault(name, "tag")
    tags = [{"id": LABEL_PREFIX + name, "label": name, "type": kind} for name, kind in kinds.items()]
    return {"tags": [{"id": STATE_PREFIX + State.STARRED}, *tags]}


@transaction.atomic
def rename_tag(call: Call) -> None:
    old = call.given.text("s") or LABEL_PREFIX + call.given.text("t")
    tag, name = tag_named(call.user, required_label("s", old)), required_label("dest", call.given.text("dest"))
    if tag.node:
        *above, own = name.split(_NESTING)
        place_folder(tag.node.folder, folder_named(call.user, _NESTING.join(above)) if above else None, own)
    if tag.label:
        tag.label.name = clean_name(name)
        if call.user.labels.filter(name=tag.label.name).exclude(pk=tag.label.pk).exists():
            raise NameRefused(_("There is already a label named “%s”. Choose another name.") % tag.label.name)
        tag.label.save()


@transaction.atomic
def disable_tag(call: Call) -> None:
    names = [required_label("s", tag) for tag in call.given.all("s")] or call.given.all("t")
    if not names:
        raise BadParameter("s", "")
    for name in dict.fromkeys(names):
        tag = tag_named(call.user, name)
        if tag.node and tag.node.children:
            # The client shows those as folders of their own, which it has not asked to delete.
            tag.node.folder.subscriptions.clear()
        elif tag.node:
            delete_folder(tag.node.folder)
        if tag.label:
            tag.label.delete()


def unread_count(call: Call) -> dict[str, Any]:
    unread = window.released(call.user, states_in(call.user, Stream.UNREAD))
    totals = {"count": Count("*"), "newest": Max("date")}
    followed, folders = followed_by(call.user), flat_folders(call.user)
    parts: dict[str, list[tuple[int, datetime]]] = defaultdict(list)
    for key, count, newest in unread.values_list("subscription").annotate(**totals):
        names = [str(folders[it]) for it in followed[key].folder_ids if it in folders] if key in followed else []
        for stream in (EVERYTHING, f"{FEED_PREFIX}{key}", *(LABEL_PREFIX + name for name in names)):
            parts[stream].append((count, newest))
    labelled = unread.filter(labels__user=call.user).values_list("labels__name", "subscription").annotate(**totals)
    for name, key, count, newest in labelled:
        # A folder of the same name has counted its own feeds.
        if not (key in followed and any(str(folders.get(it)) == name for it in followed[key].folder_ids)):
            parts[LABEL_PREFIX + name].append((count, newest))
    streams = dict.fromkeys((EVERYTHING, *(f"{FEED_PREFIX}{key}" for key in followed), *parts))
    counts = [_count(stream, parts[stream]) for stream in streams]
    return {"max": counts[0]["count"], "unreadcounts": counts}


def _count(stream: str, parts: list[tuple[int, datetime]]) -> dict[str, Any]:
    newest = max((date for _total, date in parts), default=None)
    total = sum(count for count, _date in parts)
    return {"id": stream, "count": total, "newestItemTimestampUsec": microseconds(newest) if newest else "0"}
