"""The lists on a page. One list may be several groups: a hero, a row of features, and the rest."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lxml.html import HtmlElement

from scrapers.listing.addresses import Family
from scrapers.listing.document import Document
from scrapers.listing.infer.groups import Group, find_groups, group_of
from scrapers.listing.infer.leads import Lead, find_leads, is_headline
from scrapers.listing.infer.outline import Outline
from scrapers.listing.infer.scoring import Verdict, judge
from scrapers.markup.tree import parent_of

# Only the likeliest groups of a page with thousands are judged.
MAX_GROUPS = 600
# Once a group has this score, those in menus and footers are not worth the time to judge.
UNBEATABLE, MENU_STANDING = 40, 0.25
# A front page with more kinds of card than this would need rules that nobody could edit.
MAX_KINDS = 8
# What another group needs, compared with the main one, to be part of the same list.
MIN_WORTH_SHARE = 0.5
MIN_STANDING_SHARE = 0.65
MIN_SAME_SHAPE = 0.6
# How many of the next best groups may take the place of the best, and by how much their cards must be better.
RIVALS, CLEARLY_BETTER = 12, 1.12
# A part of the best group takes its place only if it is at least this large beside the rest.
MIN_CORE_SHARE = 0.25
# Two lists that share more than this of their posts are one list.
MAX_OVERLAP = 0.5

_RELEASE = re.compile(r"\W?v?\d+\.\d+\.\d")
_TRAPPINGS = ("heading", "text", "image", "date")


class Survey:
    def __init__(self, document: Document) -> None:
        self.outline = Outline(document)
        self.leads = find_leads(self.outline)
        self._headlines = list(filter(is_headline, self.leads))
        self.groups = sorted(find_groups(self.outline, self.leads), key=self._promise, reverse=True)
        several = [group for group in self.groups if len(group.keys) > 1 or is_headline(group.first)][:MAX_GROUPS]
        self.verdicts = sorted(self._judge_all(several), key=lambda verdict: -verdict.score)

    def main_group(self) -> Verdict:
        """The best-scored group, unless that is the links inside a list's posts, or two lists taken for one."""
        best = self.verdicts[0]
        for other in self.verdicts[1:RIVALS]:
            if other.worth > best.worth * CLEARLY_BETTER and (_encloses(other, best) or self._is_core(other, best)):
                return replace(other, score=best.score)
        return best

    def _is_core(self, part: Verdict, whole: Verdict) -> bool:
        leads = set(part.group.cards.values())
        rest = [lead for lead in whole.group.cards.values() if lead not in leads]
        is_part = len(rest) + len(leads) == len(whole.group.cards) and len(leads) >= max(2, len(rest) * MIN_CORE_SHARE)
        if not rest or not is_part or any(_Chosen(part.group).holds(lead.element) for lead in rest[:3]):
            return False
        # Posts at other addresses are still one list where they stand side by side.
        others = group_of(rest, leads)
        return not _is_among(others, part.group) and not self._belongs(others, part, self._family(part))

    def whole_list(self, main: Verdict) -> list[Group]:
        """The main group, and the others whose cards are more of the same posts."""
        if main.group.first.is_section:
            return [main.group, *islice(self._other_ranks(main), 1)]
        chosen = _Chosen(main.group)
        family = self._family(main)
        for group in self._possible_kin(main):
            if len(chosen.groups) == MAX_KINDS:
                break
            fresh = [] if group.by_position else [lead for lead in group.cards.values() if chosen.is_new(lead)]
            if not fresh or not _are_admitted(fresh, family):
                continue
            kin = self._apart(group, fresh, chosen, family)
            news = Group({card: lead for card, lead in kin.cards.items() if chosen.is_new(lead)})
            if news.cards and self._belongs(news, main, family):
                chosen.add(kin)
        return chosen.groups

    def other_lists(self, main: list[Group], min_score: float) -> Iterator[list[Group]]:
        """The lists that are neither in the main one nor inside its cards, the best first."""
        taken = _Chosen(*main)
        if len(taken.keys) > len(main[0].keys) * (1 + MAX_OVERLAP):
            yield main[:1]  # For those who want a front page's main section without the rest.
        for verdict in self.verdicts:
            group, leads = verdict.group, verdict.group.cards.values()
            if verdict.score < min_score:
                return
            is_list = len(leads) > 1 and not group.first.is_section and not group.by_position
            if is_list and sum(map(taken.is_new, leads)) > len(leads) * MAX_OVERLAP:
                taken.add(group)
                yield [group]

    def _judge_all(self, groups: list[Group]) -> Iterator[Verdict]:
        best = 0.0
        for group in groups:
            ends = (group.sample[0], group.sample[-1])
            if best < UNBEATABLE or max(self.outline.standing(parent_of(card)) for card in ends) > MENU_STANDING:
                verdict = judge(self.outline, group)
                best = max(best, verdict.score)
                yield verdict

    def _other_ranks(self, main: Verdict) -> Iterator[Group]:
        """Many changelogs give a major release a larger heading than a patch."""

        def is_all_versions(group: Group) -> bool:
            leads = (group.cards[card] for card in group.sample)
            return all(
                lead.is_section and lead.url and _RELEASE.match(self.outline.text(lead.element)) for lead in leads
            )

        if is_all_versions(main.group):
            others = (group for group in self.groups if group.keys.isdisjoint(main.group.keys))
            yield from (group for group in others if _is_among(group, main.group) and is_all_versions(group))

    def _family(self, main: Verdict) -> Family:
        return Family([lead.url for lead in main.group.cards.values()], self.outline.document.page.url)

    def _belongs(self, group: Group, main: Verdict, family: Family) -> bool:
        """Whether a group's cards are more of the main group's posts."""
        kin = judge(self.outline, group)
        signs, usual = kin.signs, main.signs
        is_among = _is_among(group, main.group)
        # Bare links beside full cards are a "Recent posts" box, whatever it is called.
        is_bare = sum(signs[name] for name in _TRAPPINGS) < 0.5 < sum(usual[name] for name in _TRAPPINGS)
        conditions = (
            _are_admitted(list(group.cards.values()), family),
            family.fits_exactly(group.first.url) or is_among or max(signs["heading"], signs["date"]) > 0.5,
            is_among or (not is_bare and kin.worth >= main.worth * MIN_WORTH_SHARE),
            kin.standing >= main.standing * MIN_STANDING_SHARE,
            all(signs[name] >= usual[name] - 0.55 for name in ("title", "address")),
            usual["linked"] < 0.5 or max(signs["linked"], signs["heading"]) > 0.5,
        )
        return all(conditions)

    def _possible_kin(self, main: Verdict) -> Iterator[Group]:
        likely = (verdict.group for verdict in self.verdicts if verdict.worth >= main.worth * MIN_WORTH_SHARE * 0.8)
        yield from (group for group in likely if len(group.keys) > 1)
        yield from (group for group in self.groups[:MAX_GROUPS] if len(group.keys) == 1)

    def _apart(self, group: Group, fresh: list[Lead], chosen: _Chosen, family: Family) -> Group:
        """The group without the posts that are already chosen, in cards that hold none of those."""
        leads = [lead for lead in group.cards.values() if not chosen.holds(lead.element)]
        others = [lead for kind in chosen.groups for lead in kind.cards.values()]
        # A column's lead story must not take the column, with the stories below it, for its card.
        rivals = [lead for lead in self._headlines if len(fresh) == 1 or family.admits(lead.url)]
        if len(fresh) == 1:
            rivals += (lead for lead in self.leads if lead.shape == fresh[0].shape)
        others += (lead for lead in rivals if lead.key not in group.keys)
        return group_of(leads, others)

    def _promise(self, group: Group) -> float:
        size = sum(min(self.outline.sizes[card], 200) for card in group.sample)
        return size * self.outline.standing(parent_of(group.sample[0]))


class _Chosen:
    def __init__(self, *groups: Group) -> None:
        self.groups: list[Group] = []
        self.keys: set[str] = set()
        self.cards: set[HtmlElement] = set()
        for group in groups:
            self.add(group)

    def add(self, group: Group) -> None:
        self.groups.append(group)
        self.keys.update(key.partition("#")[0] for key in group.keys)
        self.cards.update(group.cards)
        if group.is_spread:
            self.cards.update(sibling for card in list(group.cards)[:-1] for sibling in group.after(card))

    def holds(self, element: HtmlElement) -> bool:
        return element in self.cards or not self.cards.isdisjoint(element.iterancestors())

    def is_new(self, lead: Lead) -> bool:
        return not lead.is_section and lead.key.partition("#")[0] not in self.keys and not self.holds(lead.element)


def _are_admitted(leads: list[Lead], family: Family) -> bool:
    return sum(family.admits(lead.url) and not lead.is_index for lead in leads) >= MIN_SAME_SHAPE * len(leads)


def _is_among(group: Group, main: Group) -> bool:
    return set(map(parent_of, group.cards)) <= set(map(parent_of, main.cards))


def _encloses(outer: Verdict, inner: Verdict) -> bool:
    """Whether the outer cards are whole posts, and the inner ones the links that those posts recommend."""
    are_posts = min(outer.signs[name] for name in ("heading", "linked", "date", "address")) > 0.6
    cards = outer.group.cards.keys()
    are_inside = all(not cards.isdisjoint(card.iterancestors()) for card in inner.group.sample)
    lead_elsewhere = outer.group.first.shape not in {lead.shape for lead in inner.group.cards.values()}
    return len(cards) > 1 and are_posts and are_inside and lead_elsewhere and inner.signs["heading"] < 0.5
