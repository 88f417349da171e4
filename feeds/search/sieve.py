"""Ruling entries out without asking the index. Most new entries match no filter, and each question takes a while."""

from collections.abc import Sequence
from functools import cached_property

from feeds.search.documents import stored_documents
from feeds.search.query import Query, Words


class Sieve:
    """A few entries, whose text is read once however many queries are tried."""

    def __init__(self, entry_ids: Sequence[int]) -> None:
        self._entry_ids = entry_ids

    def possible(self, query: Query) -> Sequence[int]:
        """Those whose words do not rule them out."""
        left = self._entry_ids
        for clause in query.clauses:
            tests = [_test(term) for term in clause if isinstance(term, Words)]
            if len(tests) == len(clause):
                left = [key for key in left if any(self._has(key, needles) != excluded for needles, excluded in tests)]
        return left

    def _has(self, entry_id: int, needles: list[str]) -> bool:
        return any(map(self._words[entry_id].__contains__, needles))

    @cached_property
    def _words(self) -> dict[int, str]:
        return {one.entry_id: f" {' '.join(one.words.split())} " for one in stored_documents(self._entry_ids)}


def _test(term: Words) -> tuple[list[str], bool]:
    return [f" {' '.join(phrase)} " for phrase in term.indexed], term.excluded
