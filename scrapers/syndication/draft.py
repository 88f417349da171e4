"""What a document states about an item or a feed, before anything is chosen. Every reader fills in these forms."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Kind(Enum):
    TEXT = auto()
    HTML = auto()
    # RSS never says which of the two it holds.
    UNSTATED = auto()


@dataclass(frozen=True, slots=True)
class Text:
    value: str
    kind: Kind = Kind.UNSTATED
    # The xml:base in force, where the document declares one.
    base: str = ""


@dataclass(frozen=True, slots=True)
class Link:
    """`rel` is Atom's, or "media" for Media RSS. The numbers are as they were written."""

    href: str
    rel: str = "alternate"
    type: str = ""
    size: str = ""
    duration: str = ""
    base: str = ""


@dataclass(slots=True)
class Draft:
    """Each list holds the candidates, in the document's order."""

    base: str = ""
    guid: str = ""
    guid_is_link: bool = True
    titles: list[Text] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    contents: list[Text] = field(default_factory=list)
    summaries: list[Text] = field(default_factory=list)
    # Written about the attached media or for podcast directories, and so used only for want of the above.
    captions: list[Text] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    published: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    duration: str = ""
    # Stated for the feed alone.
    icon: str = ""
    language: str = ""
    ttl_minutes: str = ""
    update_period: str = ""
    update_frequency: str = ""
