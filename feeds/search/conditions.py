"""A query as conditions on one user's entry states."""

import re
from collections.abc import Collection
from datetime import datetime
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypeGuard

from django.db.models import F, Lookup, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from feeds.models import Entry, EntryState, Label, Subscription
from feeds.models.prepared import written_out
from feeds.models.state import owned_by
from feeds.reading.folders import Membership, folder_tree, walk
from feeds.reading.timeline import Labelling
from feeds.search.documents import Match
from feeds.search.index import engine
from feeds.search.query import IS_HIDDEN, Fact, Field, Phrase, Query, QueryError, Status, Term, Words
from feeds.search.words import words_of

_STATUSES = {
    Status.READ: Q(read=True),
    Status.UNREAD: Q(read=False),
    Status.STARRED: Q(starred=True),
    Status.HIDDEN: Q(hidden=True),
}
_LIKE_SIGNS = re.compile(r"[\\%_]")


class _Like(Lookup[str]):
    """Ignores the case of ASCII letters alone, which is all that SQLite can."""

    prepare_rhs = False
    template = "{} LIKE %s ESCAPE '\\'"

    def as_sql(self, compiler: Any, connection: Any, template: str = template) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        return template.format(column), (*parameters, self.rhs)

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, '{} COLLATE "C" ILIKE %s')


class Conditions:
    """With `strict`, a folder or label that the user does not have is a QueryError, rather than one with no entries.

    A caller that will only ask about the entries of some subscriptions can name them, which saves reading the others.
    `within` narrows the candidates to some of the user's states.
    """

    def __init__(
        self,
        user_id: int,
        query: Query,
        *,
        strict: bool = False,
        subscriptions: Collection[int] | None = None,
        within: QuerySet[EntryState] | None = None,
    ) -> None:
        self._within = EntryState.objects.filter(user=user_id) if within is None else within
        self.user_id, self.query, self._strict, self._only = user_id, query, strict, subscriptions
        self._facts = {term: self._fact(term) for term in query.terms if _is_cheap(term)}
        self._costly = [clause for clause in query.clauses if not all(map(_is_cheap, clause))]

    @property
    def is_costly(self) -> bool:
        """Whether being a candidate is not enough."""
        return bool(self._costly)

    @property
    def candidates(self) -> QuerySet[EntryState]:
        """The states that meet every clause that needs neither an entry's words nor its address."""
        return self._cheap(self._within)

    def _cheap(self, states: QuerySet[EntryState]) -> QuerySet[EntryState]:
        if IS_HIDDEN not in self._facts:
            states = states.filter(hidden=False)
        return states.filter(*(self._any(clause, None) for clause in self.query.clauses if clause not in self._costly))

    def states(self, among: Collection[int] | None = None) -> QuerySet[EntryState]:
        """Those that match, of all entries or of the given ones."""
        return self.candidates.filter(*self.costly()) if among is None else self._cheap(self.confirmed(among))

    def confirmed(self, among: Collection[int]) -> QuerySet[EntryState]:
        """Those that meet the clauses which `candidates` leaves out."""
        own = EntryState.objects.filter(owned_by(self.user_id))
        return own.filter(*self.costly(among), entry__in=written_out(among))

    def costly(self, among: Collection[int] | None = None) -> list[Q]:
        """As much as possible goes into one question to the index, which then skips along the rarest word."""
        required, others = [], []
        forbidden: list[Phrase] = []
        for clause in self._costly:
            wanted = [term for term in clause if isinstance(term, Words) and not term.excluded]
            if len(wanted) == len(clause):
                required.append(tuple(phrase for term in wanted for phrase in term.indexed))
            elif len(clause) == 1 and isinstance(clause[0], Words):
                forbidden += clause[0].indexed
            else:
                others.append(self._any(clause, among))
        if required:
            others.append(_found(Match(tuple(required), tuple(forbidden)), among))
        elif forbidden:
            others.append(~_found(Match((tuple(forbidden),)), among))
        return others

    def _any(self, clause: tuple[Term, ...], among: Collection[int] | None) -> Q:
        met = (self._met(term, among) for term in clause)
        return reduce(or_, (~one if term.excluded else one for term, one in zip(clause, met, strict=True)))

    def _met(self, term: Term, among: Collection[int] | None) -> Q:
        if isinstance(term, Words):
            return _found(Match((term.indexed,)), among)
        if _is_cheap(term):
            return self._facts[term]
        pattern = "%{}%".format(_LIKE_SIGNS.sub(r"\\\g<0>", term.value).replace("*", "%"))
        if among is not None:
            return Q(_Like(F("entry__url"), pattern))
        # Reading all entries in their own order is several times faster than looking each one up.
        return Q(entry__in=Entry.objects.filter(_Like(F("url"), pattern)).values("pk"))

    def _fact(self, fact: Fact) -> Q:
        match fact.field:
            case Field.IS:
                return _STATUSES[Status(fact.value)]
            case Field.BEFORE:
                return Q(date__lt=timezone.make_aware(datetime.fromisoformat(fact.value)))
            case Field.AFTER:
                return Q(date__gte=timezone.make_aware(datetime.fromisoformat(fact.value)))
            case Field.FEED:
                part = _plain(fact.value)
                return Q(subscription__in=[key for key, names in self._feeds if any(part in name for name in names)])
            case Field.FOLDER:
                filed = Membership.objects.filter(folder__in=self._folders(fact.value))
                return Q(subscription__in=filed.values("subscription"))
            case _:
                labelled = Labelling.objects.filter(label__in=self._labels(fact.value))
                return Q(pk__in=labelled.values("entrystate"))

    @cached_property
    def _feeds(self) -> list[tuple[int, list[str]]]:
        subscriptions = Subscription.objects.filter(user=self.user_id)
        if self._only is not None:
            subscriptions = subscriptions.filter(pk__in=self._only)
        rows = subscriptions.values_list("pk", "title", "feed__title", "feed__url")
        return [(key, [_plain(name) for name in names if name]) for key, *names in rows]

    def _folders(self, name: str) -> list[int]:
        """Those with that name, or whose path ends with it, and all that are inside them."""
        nodes = walk(folder_tree(self.user_id))
        found = [node.folder.pk for node in nodes if _plain_path(name) in _plain_path("/".join(node.path))]
        if self._strict and not found:
            raise QueryError(_("You have no folder named “%s”. Put a name that has spaces in quotes.") % name)
        return found

    def _labels(self, name: str) -> list[int]:
        labels = Label.objects.filter(user=self.user_id).values_list("pk", "name")
        found = [key for key, own in labels if _plain(own) == _plain(name)]
        if self._strict and not found:
            raise QueryError(_("You have no label named “%s”. Put a name that has spaces in quotes.") % name)
        return found


def _is_cheap(term: Term) -> TypeGuard[Fact]:
    return isinstance(term, Fact) and term.field != Field.URL


def _found(match: Match, among: Collection[int] | None) -> Q:
    return Q(entry__in=engine().entries(match, among))


def _plain(name: str) -> str:
    return " ".join(words_of(name)) or name.strip()


def _plain_path(path: str) -> str:
    return "/{}/".format("/".join(map(_plain, path.split("/"))))
