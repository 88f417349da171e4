"""A subscription as lists name it. A sidebar has a thousand, so no model is built for them."""

from functools import lru_cache
from itertools import starmap
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from feeds.models import Feed, Subscription, User
from feeds.models.prepared import Prepared, slot

_COLUMNS = ("id", "title", "feed__title", "feed__url", "feed__icon", "feed__icon__media_type", "feed__state", "paused")
# These need the user, or soon may. A feed that is only waiting for its turn does not.
TROUBLED = frozenset((Feed.State.FAILING, Feed.State.BROKEN, Feed.State.GONE))


class Origin(NamedTuple):
    subscription_id: int
    name: str
    # 0 where no picture has been found.
    icon_id: int
    state: str
    paused: bool

    @classmethod
    def of(
        cls, key: int, title: str, feed_title: str, url: str, icon_id: int, icon_type: str, state: str, paused: bool
    ) -> Self:
        name = title or feed_title or urlsplit(url).hostname or ""
        return cls(key, name, icon_id if icon_type else 0, state, paused)

    @classmethod
    def at(cls, subscription_id: int) -> Self:
        return cls.of(*Subscription.objects.values_list(*_COLUMNS).get(pk=subscription_id))


def origin_columns(prefix: str = "") -> list[str]:
    """The arguments of `Origin.of`."""
    return [prefix + name for name in _COLUMNS]


_origins = Prepared(lambda: Subscription.objects.filter(user=slot("user")).values_list(*_COLUMNS), plain=True)


def origins_of(user: User) -> list[Origin]:
    """By name."""
    return list(_by_name(tuple(_origins(user=user.pk))))


@lru_cache(maxsize=8)
def _by_name(rows: tuple[tuple[Any, ...], ...]) -> tuple[Origin, ...]:
    """The rows are nearly always those of the last request."""
    return tuple(sorted(starmap(Origin.of, rows), key=lambda origin: origin.name.casefold()))
