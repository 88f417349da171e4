"""Finding the entries of other feeds that tell the same story, at a cost that does not grow with their number."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from django.db import connection
from django.utils import timezone

from feeds.models import Entry, StoryKey, Twin
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.likeness import Likeness, are_near_copies, likeness_of, lookup_keys
from scrapers.markup.links import url_key
from scrapers.markup.text import plain_text

# A key that more entries have is a footer or a front page, and says nothing.
MAX_HOLDERS = 32
# Copies of a story come within days of each other.
KEPT_DAYS = 180
_KEYS_A_QUERY = 900
_TABLE = StoryKey._meta.db_table

Holders = list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Telling:
    """What an entry's copies are looked up by."""

    title: str
    text: str
    url_keys: frozenset[int]
    text_keys: tuple[int, ...]

    @classmethod
    def of(cls, title: str, text: str, *urls: str) -> Telling:
        # Items with no page of their own often link to the front page.
        own = (url for url in urls if url and any(part.strip("/") for part in urlsplit(url)[2:]))
        return cls(title, text, frozenset(fingerprint(url_key(url)) for url in own), lookup_keys(text, title))


def find_twins(feed_id: int, tellings: Mapping[int, Telling]) -> list[int]:
    """Remember these entries of one feed, and pair them with their copies. Returns those that have any.

    Under ENTRIES_LOCK.
    """
    holders = _holders({key for one in tellings.values() for key in (*one.url_keys, *one.text_keys)})
    changed = set()
    for entry_id, telling in tellings.items():
        for key in (*telling.url_keys, *telling.text_keys):
            held = holders.setdefault(key, [])
            if len(held) <= MAX_HOLDERS and (entry_id, feed_id) not in held:
                held.append((entry_id, feed_id))
                changed.add(key)
    _store({key: holders[key] for key in sorted(changed)})
    pairs = [(key, other) for key, telling in tellings.items() for other in _copies(telling, feed_id, holders)]
    if twins := [Twin(entry_id=one, other_id=two) for pair in pairs for one, two in (pair, pair[::-1])]:
        Twin.objects.bulk_create(twins, ignore_conflicts=True)
    return [entry_id for entry_id, _ in pairs]


def forget_old_keys() -> None:
    StoryKey.objects.filter(day__lt=timezone.now().toordinal() - KEPT_DAYS).delete()


def _copies(telling: Telling, feed_id: int, holders: Mapping[int, Holders]) -> Iterator[int]:
    def elsewhere(lists: Iterable[Holders]) -> set[int]:
        return {entry for held in lists if len(held) <= MAX_HOLDERS for entry, feed in held if feed != feed_id}

    # An address that one feed gives to several entries is not the address of a story.
    by_url = elsewhere(held for key in telling.url_keys if len(held := holders[key]) > 1 and _once_in_each_feed(held))
    by_text = elsewhere(holders[key] for key in telling.text_keys) - by_url
    if by_url:
        yield from Entry.objects.filter(pk__in=by_url).values_list("pk", flat=True)
    if by_text and (ours := likeness_of(telling.text, telling.title)).content_hash:
        texts = Entry.objects.filter(pk__in=by_text).values_list("pk", "title", "body__feed_html", "body__full_html")
        yield from (key for key, title, *bodies in texts if _is_copy(ours, title, bodies))


def _once_in_each_feed(held: Holders) -> bool:
    return max(Counter(feed for _, feed in held).values()) == 1


def _is_copy(ours: Likeness, title: str, bodies: list[str]) -> bool:
    return any(are_near_copies(ours, likeness_of(plain_text(html), title)) for html in bodies if html)


def _holders(keys: Iterable[int]) -> dict[int, Holders]:
    found, waiting = {}, iter(keys)
    with connection.cursor() as cursor:
        while chunk := list(islice(waiting, _KEYS_A_QUERY)):
            cursor.execute(f"SELECT id, holders FROM {_TABLE} WHERE id IN ({', '.join(['%s'] * len(chunk))})", chunk)
            for key, packed in cursor.fetchall():
                ids = array("q", bytes(packed))
                found[key] = list(zip(ids[::2], ids[1::2], strict=True))
    return found


def _store(holders: Mapping[int, Holders]) -> None:
    day = timezone.now().toordinal()
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {_TABLE} (id, holders, day) VALUES (%s, %s, %s) "
            "ON CONFLICT (id) DO UPDATE SET holders = excluded.holders, day = excluded.day",
            [(key, array("q", sum(held, ())).tobytes(), day) for key, held in holders.items()],
        )
