"""A story is listed once, where its first copy stands, on whichever page of the results that is."""

from collections.abc import Collection

from feeds.models import EntryState
from feeds.models.prepared import written_out
from feeds.search.conditions import Conditions


def first_copies(user_id: int, ids: list[int]) -> list[int]:
    """Of an order that is known from its start."""
    stories, first = _stories(user_id, ids), dict[int, int]()
    for key in ids:
        first.setdefault(stories.get(key, -key), key)
    return list(first.values())


def newest_copies(conditions: Conditions, ids: list[int], listed: Collection[int] = ()) -> list[int]:
    """Of a page that goes by date. `listed` are the entries that were put ahead of all such pages."""
    if not (stories := _stories(conditions.user_id, ids)):
        return ids
    unlisted = set(stories.values()).difference(_stories(conditions.user_id, listed).values())
    copies = list(EntryState.objects.filter(story__in=unlisted).values_list("entry", flat=True))
    matches = sorted(conditions.states(copies).values_list("date", "entry", "story"))
    newest = {story: key for _, key, story in matches}
    return [key for key in ids if key not in stories or newest.get(stories[key]) == key]


def _stories(user_id: int, ids: Collection[int]) -> dict[int, int]:
    states = EntryState.objects.filter(user=user_id, entry__in=written_out(ids))
    return {key: story for key, story in states.values_list("entry", "story") if story}
