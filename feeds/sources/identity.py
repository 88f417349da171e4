"""Deciding which stored entry, if any, an incoming item is."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from scrapers.items import Item
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.links import url_key

_DAY = 24 * 3600


class Identity(NamedTuple):
    """Hashes, and the date in seconds. Zero where the item has none."""

    guid: int
    url: int
    title: int
    text: int
    date: int

    @classmethod
    def of(cls, item: Item, text: str, *, listed: bool) -> Identity:
        """A listing's item has its URL for a GUID."""
        url = fingerprint(url_key(item.url))
        date = int(item.published.timestamp()) if item.published and not item.date_is_relative else 0
        return cls(url if listed else fingerprint(item.guid), url, fingerprint(item.title), fingerprint(text), date)


class _Test(NamedTuple):
    # A false key means that the test does not apply to the item.
    key: Callable[[Identity], Hashable]
    confirms: Callable[[Identity, Identity], bool] = lambda new, old: True


def _shares_more(new: Identity, old: Identity) -> bool:
    return any(ours and ours == theirs for ours, theirs in zip(new[2:], old[2:], strict=True))


# Tried in this order. Each pairs an item with an entry only where no other item, and no other entry, has that key:
# a GUID or a link that ten items share says nothing about any of them.
_TESTS = (
    # The GUIDs were regenerated, or are mere positions. Where they are not new, the text was edited.
    _Test(lambda i: (i.title or i.date) and (i.url, i.title, i.date)),
    _Test(lambda i: i.guid and i.url and (i.guid, i.url)),
    # A GUID that comes back on something wholly different has been reused.
    _Test(lambda i: i.guid, lambda new, old: new.url == old.url or _shares_more(new, old)),
    # Under a new GUID and a new date, the same link is a new post: status feeds do that.
    _Test(lambda i: i.url, lambda new, old: _shares_more(new, old) and (new.guid == old.guid or new.date == old.date)),
    _Test(lambda i: i.url, lambda new, old: not new.guid and not (new.date and old.date and new.date != old.date)),
    # The address was corrected. Two posts can share a title and a day, so a bare day needs the text to agree too.
    _Test(
        lambda i: i.title and i.date and (i.title, i.date),
        lambda new, old: bool(new.date % _DAY) or new.text == old.text,
    ),
    # The title was edited, or there is none, and neither GUID nor link tells.
    _Test(
        lambda i: i.text and i.date and (i.text, i.date),
        lambda new, old: new.guid == old.guid or new.url == old.url,
    ),
)
# With no date to go by, an address was corrected only if the old one left as the new one came.
_UNDATED_TEST = _Test(lambda i: not i.date and i.title and i.text and (i.title, i.text))


def match(
    items: Sequence[Identity],
    stored: Mapping[int, Identity],
    present: Collection[int],
    just_left: Collection[int] = (),
    listed: int = 0,
) -> dict[int, int | None]:
    """For the position of each item, the id of its entry, or None if it is new. A repeated item is left out.

    `present` are the entries whose items the source still holds, unchanged, besides these. `just_left` are those
    that it held at the last poll and no longer does as they were. `listed` is how many items it has in all.
    """
    in_source = [stored[key] for key in present]
    seen = set(map(_repeat_key, in_source))
    matches: dict[int, int | None] = {}
    for position, item in enumerate(items):
        if _repeat_key(item) not in seen:
            seen.add(_repeat_key(item))
            in_source.append(item)
            matches[position] = None

    free = {key: entry for key, entry in stored.items() if key not in present}
    exact = {entry: key for key, entry in free.items()}
    for position in matches:
        if (key := exact.get(items[position])) is not None:
            matches[position] = key
            del free[key]

    for test in (*_TESTS, _UNDATED_TEST):
        if test is _UNDATED_TEST:
            free = {key: entry for key, entry in free.items() if key in just_left}
        waiting = [position for position, key in matches.items() if key is None]
        if not (waiting and free):
            continue
        source_counts, stored_counts = Counter(map(test.key, in_source)), Counter(map(test.key, stored.values()))
        by_key = {test.key(entry): key for key, entry in free.items()}
        for position in waiting:
            value = test.key(items[position])
            unique = value and source_counts[value] == 1 == stored_counts[value]
            if unique and (key := by_key.get(value)) is not None and test.confirms(items[position], free[key]):
                matches[position] = key
                del free[key]
    moved = _by_title_alone({at: items[at] for at, key in matches.items() if key is None}, free, in_source)
    # One title proves nothing. Many of a listing's titles under new addresses are a site that has moved its posts.
    return matches | moved if len(moved) > 1 and len(moved) * 3 >= listed else matches


def _by_title_alone(new: Mapping[int, Identity], free: Mapping[int, Identity], page: list[Identity]) -> dict[int, int]:
    titles = Counter(item.title for item in page)
    by_title = {entry.title: key for key, entry in sorted(free.items()) if entry.title}
    return {
        position: key
        for position, item in new.items()
        if item.guid == item.url != 0 and titles[item.title] == 1 and (key := by_title.get(item.title))
        if not (item.date and free[key].date and abs(item.date - free[key].date) > _DAY)
    }


def _repeat_key(item: Identity) -> Identity:
    """Where GUID, link, title and date all agree, a different text is only another version."""
    return item._replace(text=0) if item.guid and item.url and item.title and item.date else item
