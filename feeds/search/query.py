"""The syntax of searches and filters. docs/search.md describes it."""

import dataclasses
import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from django.utils.translation import gettext as _

from feeds.models.searches import MAX_QUERY_LENGTH
from feeds.search.forms import forms_of
from feeds.search.words import IN_AUTHOR, IN_TITLE, words_of
from scrapers.markup.text import one_line

# Room for a long list of unwanted topics, while one search stays a small job.
MAX_TERMS = 50
MAX_WORD_LENGTH = 100
# Leaves room for any time zone's offset.
_YEARS = range(1000, 9000)

_QUOTES = str.maketrans(dict.fromkeys("“”„", '"'))
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?", re.ASCII)


class QueryError(ValueError):
    """The message says what is wrong with a query, and how to write it."""


class Field(StrEnum):
    TITLE = "title"
    AUTHOR = "author"
    FEED = "feed"
    FOLDER = "folder"
    LABEL = "label"
    URL = "url"
    IS = "is"
    BEFORE = "before"
    AFTER = "after"


class Status(StrEnum):
    READ = "read"
    UNREAD = "unread"
    STARRED = "starred"
    HIDDEN = "hidden"


_TERM = re.compile(
    rf'(?P<minus>-)?(?:(?P<field>(?ai:{"|".join(Field)})):)?(?:"(?P<quoted>[^"]*)(?P<closed>")?|(?P<bare>\S*))'
)
_SIGNS = {None: "", Field.TITLE: IN_TITLE, Field.AUTHOR: IN_AUTHOR}

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Words:
    """Met by an entry that has any of the phrases. A single word is a phrase of one."""

    phrases: tuple[Phrase, ...]
    field: Field | None = None
    excluded: bool = False
    # For search by meaning, which reads the words as they were typed and never stands in for a quotation.
    typed: str = dataclasses.field(default="", compare=False)
    quoted: bool = dataclasses.field(default=False, compare=False)

    @property
    def indexed(self) -> tuple[Phrase, ...]:
        """The phrases as the index spells them."""
        return tuple(tuple(_SIGNS[self.field] + word for word in phrase) for phrase in self.phrases)


@dataclass(frozen=True, slots=True)
class Fact:
    """Something about an entry other than its words."""

    field: Field
    value: str
    excluded: bool = False


Term = Words | Fact
IS_HIDDEN = Fact(Field.IS, Status.HIDDEN)


@dataclass(frozen=True, slots=True)
class Query:
    """An entry must meet every clause, and meets a clause by meeting any of its terms."""

    clauses: tuple[tuple[Term, ...], ...]

    @property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause]

    @property
    def sought(self) -> list[Words]:
        """What a hit shows, and is ranked by."""
        terms = [term for term in self.terms if isinstance(term, Words)]
        return [term for term in terms if not term.excluded and term.field != Field.AUTHOR]

    def narrowed(self, *terms: Term) -> Query:
        """To the entries that also meet one of these."""
        return Query((*self.clauses, terms))


def parse_query(text: str) -> Query:
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(_("A search can be %d characters long at most. Shorten it.") % MAX_QUERY_LENGTH)
    clauses: list[tuple[Term, ...]] = []
    joining = False
    for part in _TERM.finditer(one_line(text).translate(_QUOTES)):
        if part[0] == "OR":
            if joining or not clauses:
                raise _stray_or()
            joining = True
        elif part[0] != "AND" and (term := _term(part)):
            clauses.append((*clauses.pop(), term) if joining else (term,))
            joining = False
    if joining:
        raise _stray_or()
    query = Query(tuple(clauses))
    if not clauses:
        raise QueryError(_("Type a word to look for. Punctuation alone finds nothing."))
    if len(query.terms) > MAX_TERMS:
        raise QueryError(_("A search can have %d terms at most. Put a long passage in quotes.") % MAX_TERMS)
    return query


def _stray_or() -> QueryError:
    return QueryError(_("OR needs a term on each side, as in: bicycle OR tram."))


def _term(part: re.Match[str]) -> Term | None:
    """None for stray punctuation."""
    field = Field(part["field"].lower()) if part["field"] else None
    quoted, excluded = part["quoted"] is not None, bool(part["minus"])
    value = (part["quoted"] if quoted else part["bare"]).strip()
    if quoted and not part["closed"]:
        raise QueryError(_('A quotation mark is not closed. Put one at each end, as in "night train".'))
    if field in _SIGNS:
        if words := words_of(value):
            return Words(_phrases(words, exact=quoted or field == Field.AUTHOR), field, excluded, value, quoted)
    elif field and value:
        return Fact(field, _checked(field, value), excluded)
    if field:
        raise QueryError(_("Put what to look for straight after “%s:”, in quotes if it has spaces.") % field)
    return None


def _phrases(words: Phrase, *, exact: bool) -> tuple[Phrase, ...]:
    if max(map(len, words)) > MAX_WORD_LENGTH:
        raise QueryError(_("A word can be %d letters long at most. Shorten it.") % MAX_WORD_LENGTH)
    return (words,) if exact or len(words) > 1 else tuple((form,) for form in forms_of(words[0]))


def _checked(field: Field, value: str) -> str:
    if field == Field.IS:
        if value.lower() not in list(Status):
            raise QueryError(_("“is:%s” is not known. Use is:read, is:unread, is:starred or is:hidden.") % value)
        return value.lower()
    if field in (Field.BEFORE, Field.AFTER):
        try:
            return _day(value).isoformat()
        except ValueError:
            message = _("“%(value)s” is not a date. Write the year first, as in %(field)s:2026-03-05.")
            raise QueryError(message % {"value": value, "field": field}) from None
    return value


def _day(value: str) -> date:
    """A year or a month stands for its first day."""
    parts = _DATE.fullmatch(value)
    if not parts or int(parts[1]) not in _YEARS:
        raise ValueError
    return date(*map(int, parts.groups("1")))
