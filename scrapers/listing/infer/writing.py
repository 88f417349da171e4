"""Writing the rules for a list whose cards are known."""

from collections.abc import Mapping
from dataclasses import replace

from lxml.html import HtmlElement

from scrapers.listing.fields import link_of
from scrapers.listing.infer.details import choose_author, choose_date, choose_image, choose_summary
from scrapers.listing.infer.groups import Group, unwrapped
from scrapers.listing.infer.leads import Lead
from scrapers.listing.infer.outline import Outline
from scrapers.listing.infer.paging import choose_next_page
from scrapers.listing.infer.post_selector import write_post_selector
from scrapers.listing.infer.titles import choose_link, choose_title
from scrapers.listing.rules import Rule, Rules
from scrapers.markup.selectors import select, select_values


def write_rules(
    outline: Outline, groups: list[Group], with_paging: bool = True, titles: Mapping[Lead, str] | None = None
) -> Rules:
    """One rule for each kind of card. `titles` are those that some of the posts are known to have."""
    hrefs = {link_of(lead.element) for group in groups for lead in group.cards.values() if not lead.is_section}
    rules: list[Rule] = []
    for group in groups:
        if not any(_covers(outline, rule, group) for rule in rules):
            rules.append(_write_rule(outline, unwrapped(outline, group), hrefs, titles or {}))
    first, *others = rules
    if with_paging:
        cards = {card for group in groups for card in group.cards}
        first = replace(first, next_page_selector=choose_next_page(outline, cards))
    return (first, *others)


def _covers(outline: Outline, rule: Rule, group: Group) -> bool:
    """Whether a rule written for another group happens to read this one's cards as well."""
    matched = set(select(outline.root, rule.post_selector))
    return all(
        card in matched
        and _link(card, rule.url_selector) == link_of(lead.element)
        and select(card, rule.title_selector or "*")
        for card, lead in group.cards.items()
    )


def _link(card: HtmlElement, selector: str) -> str:
    return next(filter(None, map(link_of, select_values(card, selector))), "") if selector else ""


def _write_rule(outline: Outline, group: Group, hrefs: set[str], titles: Mapping[Lead, str]) -> Rule:
    title = choose_title(outline, group, titles)
    link = choose_link(outline, group, title)

    def is_harmful(stray: HtmlElement) -> bool:
        if not link:
            return True
        href = _link(stray, link)
        # A wrapper around a card would give that card's link, but perhaps with another's title.
        return bool(href) and (
            href not in hrefs or not group.cards.keys().isdisjoint(stray.iterdescendants(str(stray.tag)))
        )

    return Rule(
        post_selector=write_post_selector(outline.root, list(group.cards), is_harmful),
        title_selector=title,
        url_selector=link,
        date_selector=choose_date(outline, group, title),
        summary_selector=choose_summary(outline, group, title),
        image_selector=choose_image(group),
        author_selector=choose_author(outline, group),
    )
