"""What the index is given, and what it is asked."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from feeds.models import Entry
from feeds.search.query import Phrase
from feeds.search.words import BREAK, IN_AUTHOR, IN_TITLE, fold
from scrapers.markup.text import plain_text

# Whoever indexes stored text holds this while reading it, so that older words never replace newer ones.
INDEX_LOCK = "search index"
# Characters, or about 25,000 words. In any script this stays under the megabyte that PostgreSQL allows a document.
MAX_LENGTH = 150_000
# Of a title or an author, which are indexed twice and must leave room for the text.
_MAX_FIELD_LENGTH = 3000


@dataclass(frozen=True, slots=True)
class Document:
    entry_id: int
    title: str
    author: str
    text: str

    @property
    def words(self) -> str:
        """Folded, with spaces between them. A sign before a word says that it is the title's or the author's."""
        title, author = (fold(field)[:_MAX_FIELD_LENGTH] for field in (self.title, self.author))
        signed = [IN_TITLE + word for word in title.split()] + [IN_AUTHOR + word for word in author.split()]
        return f"{title} {BREAK} {' '.join(signed)} {fold(self.text[:MAX_LENGTH])}"[:MAX_LENGTH]


@dataclass(frozen=True, slots=True)
class Match:
    """Met by a document with a phrase from each group of `required`, and none of `forbidden`."""

    required: tuple[tuple[Phrase, ...], ...]
    forbidden: tuple[Phrase, ...] = ()


def stored_documents(entry_ids: Collection[int]) -> list[Document]:
    entries = Entry.objects.filter(pk__in=entry_ids)
    rows = entries.values_list("pk", "title", "author", "body__full_html", "body__feed_html")
    return [Document(key, title, author, _text(bodies)) for key, title, author, *bodies in rows]


def _text(bodies: Iterable[str | None]) -> str:
    full, teaser = (plain_text(body) if body else "" for body in bodies)
    return full if teaser in full else f"{full} {teaser}".lstrip()
