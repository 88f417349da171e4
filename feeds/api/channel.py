"""A feed that SlashFeed writes, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from feeds.api.entries import ApiEntry


@dataclass(frozen=True, slots=True)
class Category:
    term: str
    label: str
    scheme: str


@dataclass(frozen=True, slots=True)
class Post:
    id: str
    entry: ApiEntry
    # The name of its subscription, which stands in where it has no author.
    source: str
    categories: Sequence[Category] = ()


@dataclass(frozen=True, slots=True)
class Channel:
    id: str
    title: str
    # Its own address.
    url: str
    updated: datetime
    posts: Sequence[Post]
