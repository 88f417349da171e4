"""Noticing that rules have stopped finding their list, and finding that list again by the posts that are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean, median

from scrapers.items import MAX_ITEMS, Item
from scrapers.listing.addresses import Family, is_index_page
from scrapers.listing.apply import Listing, read_listing
from scrapers.listing.data.sources import is_json
from scrapers.listing.document import Document
from scrapers.listing.infer.abridge import abridged
from scrapers.listing.infer.candidates import Candidate, candidates_of, data_candidates
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.leads import Lead
from scrapers.listing.infer.survey import MAX_KINDS, Survey
from scrapers.listing.infer.writing import write_rules
from scrapers.listing.rules import Rules
from scrapers.markup.links import url_key
from scrapers.page import Page

# A list that has this share of the known posts, and whose posts are known to this share, is the same list.
SAME_LIST = 0.7
# So is one in which new posts have pushed most known ones off the end, if it still has this share of them.
SAME_LIST_MOVED_ON = 0.25
# Fewer posts than this say nothing about what a list's titles or addresses are like.
MIN_EVIDENCE = 3
# Down to this share of its length with nothing new, a list has probably lost all kinds of card but one.
COLLAPSED = 0.25
# Titles this much shorter or longer than before are a menu's words, or whole cards.
TITLE_RATIO = 2.5
# A shorter title, such as "Update", may be shared by chance.
MIN_TELLING_TITLE = 12


@dataclass(frozen=True)
class Repair:
    rules: Rules
    listing: Listing
    # It is the known list, so the rules can be adopted without asking.
    agrees: bool


def has_drifted(listing: Listing, known: Sequence[Item]) -> bool:
    """Whether the rules now find nothing, or clearly something other than the posts of the last good poll."""
    items = listing.items
    if not items or not known:
        return not items
    memory = _Memory(known)
    fresh = [item for item in items if memory.twin(item) is None]
    signs = (
        _variety(known, "title") > 0 == _variety(items, "title"),
        _variety(known, "url") > 0 == _variety(items, "url"),
        len(items) >= MIN_EVIDENCE
        and any(_variety(known, key) > 1 == _variety(items, key) for key in ("title", "url")),
        len(items) - len(fresh) >= MIN_EVIDENCE and not memory.titles_hold(items),
        not fresh and len(items) < len(known) * COLLAPSED,
        len(fresh) * 2 > len(items) and len(known) >= MIN_EVIDENCE and _are_strangers(fresh, known),
    )
    return any(signs)


def repair_rules(page: Page, known: Sequence[Item]) -> Repair | None:
    """Rules for the known list if the page still has it, else for its best list. None where it has no list at all."""
    document, memory = Document(page), _Memory(known)
    survey = None if is_json(page) else Survey(abridged(document))
    inferred = candidates_of(document, survey, MAX_ITEMS) if survey else []
    repairs = list(_judged(inferred or data_candidates(document), memory))
    if survey and not any(memory.likeness(repair.listing.items) == 1 and repair.agrees for repair in repairs):
        # The known list need not be the page's best: a person may have chosen another, or a part of it.
        others = [*_guided(document, survey, memory), *(data_candidates(document) if inferred else ())]
        repairs += (Repair(other.rules, other.listing, memory.is_same(other.listing.items)) for other in others)
    # Links made from data may be guesses, which equal titles do nothing to confirm.
    repairs = [
        replace(repair, agrees=False)
        if repair.rules[0].reads_data and not memory.has_addresses(repair.listing.items)
        else repair
        for repair in repairs
    ]
    agreeing = [repair for repair in repairs if repair.agrees]
    if agreeing:
        return max(agreeing, key=lambda repair: round(memory.likeness(repair.listing.items), 2))
    return next((repair for repair in repairs if inferred or memory.likeness(repair.listing.items) or not survey), None)


class _Memory:
    def __init__(self, known: Sequence[Item]) -> None:
        self.known = known
        has_own_links = _variety(known, "url") > 1 or len(known) == 1
        self._by_url = {url_key(item.url): item for item in known if item.url and has_own_links}
        self._by_title = {
            _title_key(item.title): item for item in known if len(item.title) >= MIN_TELLING_TITLE or not self._by_url
        }
        self._by_title.pop("", None)

    def twin(self, item: Item) -> Item | None:
        """The known post that this is. A redesign may move every post to a new address."""
        return self._by_url.get(url_key(item.url)) or self._by_title.get(_title_key(item.title))

    def shares(self, items: Sequence[Item]) -> tuple[float, float]:
        """How many of the known posts are here, and how many of these are known."""
        found = len({id(twin) for item in items if (twin := self.twin(item))})
        return (found / len(self.known), found / len(items)) if found else (0.0, 0.0)

    def likeness(self, items: Sequence[Item]) -> float:
        kept, familiar = self.shares(items)
        same_address = sum(url_key(item.url) in self._by_url for item in items) / len(items) if self._by_url else 1
        same_title = sum(item.title == twin.title for item in items if (twin := self.twin(item))) / len(items)
        return (2 * kept + familiar) / 3 * (0.8 + 0.1 * same_address + 0.1 * same_title)

    def has_addresses(self, items: Sequence[Item]) -> bool:
        return any(url_key(item.url) in self._by_url for item in items) or not self._by_url

    def titles_hold(self, items: Sequence[Item]) -> bool:
        """Whether known posts are still called what they were, give or take a label or a cut."""
        pairs = [(_title_key(item.title), _title_key(twin.title)) for item in items if (twin := self.twin(item))]
        alike = [not old or (bool(new) and (old in new or new in old)) for new, old in pairs]
        return sum(alike) * 2 >= len(alike)

    def is_same(self, items: Sequence[Item]) -> bool:
        """For any list of the page."""
        return min(self.shares(items)) >= SAME_LIST and self.titles_hold(items) and not self._is_barer(items)

    def has_moved_on(self, items: Sequence[Item]) -> bool:
        """For the page's main list. Known posts stand together in it, where a wider list would have them scattered."""
        kept, familiar = self.shares(items)
        runs = [len(list(run)) for is_known, run in groupby(self.twin(item) is not None for item in items) if is_known]
        # A pinned post stands apart from the rest.
        is_together = bool(runs) and max(runs) >= max(sum(runs) * SAME_LIST, min(2, len(self.known)))
        is_pushed_down = self.twin(items[-1]) is not None and len(items) >= len(self.known) * SAME_LIST
        # A redesign may show more posts a page, or fewer. So does a box of links, but without their summaries.
        is_continued = is_together and (is_pushed_down or _mostly(items, "content"))
        is_enough = max(kept, familiar) >= SAME_LIST_MOVED_ON
        return is_continued and is_enough and self.titles_hold(items) and not self._is_barer(items)

    def _is_barer(self, items: Sequence[Item]) -> bool:
        """A "Recent posts" box has the same posts as the list beside it, but little more than their titles."""
        return any(_lost(items, self.known, field) for field in ("published", "content"))


def _judged(candidates: list[Candidate], memory: _Memory) -> Iterator[Repair]:
    for candidate in candidates:
        items = candidate.listing.items
        is_main = candidate is candidates[0] and not candidate.doubtful
        yield Repair(
            candidate.rules, candidate.listing, memory.is_same(items) or (is_main and memory.has_moved_on(items))
        )


def _guided(document: Document, survey: Survey, memory: _Memory) -> Iterator[Candidate]:
    """Rules for the groups that between them hold the known posts, and little else."""
    twins: dict[Lead, Item] = {}
    for lead in survey.leads:
        title = survey.outline.text(lead.element) if survey.outline.sizes[lead.element] < 300 else ""
        # A heading that holds a link is not the post: the link is.
        is_linked = lead.is_section and next(lead.element.iter("a"), None) is not None
        if twin := memory.twin(Item(url=lead.url, title="" if is_linked else title)):
            twins[lead] = twin
    groups: list[Group] = []
    missing = {id(twin) for twin in twins.values()}

    def gain(group: Group) -> float:
        found = {id(twins[lead]) for lead in group.cards.values() if lead in twins}
        return len(found & missing) - (len(group.keys) - len(found)) / 2

    # The best-scored come first, and so win a tie.
    ranked = dict.fromkeys([*(verdict.group for verdict in survey.verdicts), *survey.groups])
    while ranked and len(groups) < MAX_KINDS and gain(best := max(ranked, key=gain)) > 0:
        groups.append(best)
        missing -= {id(twins[lead]) for lead in best.cards.values() if lead in twins}
    if groups:
        rules = write_rules(survey.outline, groups, titles={lead: twin.title for lead, twin in twins.items()})
        if (listing := read_listing(document, rules)).items:
            yield Candidate(rules, listing)


def _are_strangers(fresh: Sequence[Item], known: Sequence[Item]) -> bool:
    """Whether these are another kind of thing than the known posts, and not just newer ones."""
    family = Family([item.url for item in known if item.url])
    old, new = (median(len(item.title) for item in items) + 1 for items in (known, fresh))
    are_indexes = _share_of_indexes(fresh) > 0.5 > _share_of_indexes(known)
    signs = (
        bool(family.shapes) and fmean(family.admits(item.url) for item in fresh) < 0.5,
        len(fresh) >= MIN_EVIDENCE and max(old / new, new / old) > TITLE_RATIO,
        _lost(fresh, known, "published"),
    )
    # A site can change its addresses, or drop its dates, and still list its posts. Doing two at once is another list.
    return are_indexes or sum(signs) > 1 or (signs[0] and not any(item.published for item in fresh))


def _share_of_indexes(items: Sequence[Item]) -> float:
    return fmean(is_index_page(item.url) for item in items)


def _mostly(items: Sequence[Item], field: str) -> bool:
    return sum(bool(getattr(item, field)) for item in items) * 2 > len(items)


def _lost(items: Sequence[Item], known: Sequence[Item], field: str) -> bool:
    return _mostly(known, field) and not any(getattr(item, field) for item in items)


def _variety(items: Sequence[Item], field: str) -> int:
    return len({getattr(item, field) for item in items} - {""})


def _title_key(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))
