"""Rules from clicks. An element is named by its index in `list(parse_html(page.text).iter())`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from lxml.html import HtmlElement

from scrapers.errors import ScrapeError
from scrapers.listing.document import Document, text_of
from scrapers.listing.fields import Value, date_of, href_of, image_of, title_of
from scrapers.listing.infer.details import headers_above
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.leads import Lead
from scrapers.listing.infer.outline import Outline
from scrapers.listing.infer.paths import paths_to, try_paths
from scrapers.listing.infer.scoring import Verdict, judge
from scrapers.listing.infer.survey import MIN_STANDING_SHARE, Survey
from scrapers.listing.infer.titles import MAX_TITLE_LENGTH
from scrapers.listing.infer.writing import write_rules
from scrapers.listing.rules import Rule, Rules
from scrapers.markup.dates import read_date
from scrapers.markup.selectors import select
from scrapers.page import Page

# A group that is found by the very link that was clicked is likelier than one that only has it in a card.
CLICKED_LINK = 10
# The most text that a date or a picture may have around it, for a click beside it to count as a click on it.
MAX_LEAF_LENGTH = 30

_ADVICE = {
    "date_selector": "That does not read as a date. Click the date of one of the highlighted posts.",
    "summary_selector": "There is no text there. Click the summary of one of the highlighted posts.",
    "image_selector": "There is no picture there. Click the picture of one of the highlighted posts.",
    "author_selector": "There is no text there. Click the author's name in one of the highlighted posts.",
}


def rules_from_title(page: Page, index: int) -> Rules:
    """The rules for the list to which this title belongs."""
    document = Document(page)
    element = _element_at(document, index)
    title = title_of(element)
    if not title or len(title) > MAX_TITLE_LENGTH * 2:
        raise ScrapeError("That is not a title. Click the words of one post's title.")
    survey = Survey(document)
    found = max(_lists_around(survey, element), key=lambda choice: choice[0], default=None)
    if found is None:
        raise ScrapeError("Nothing else on the page is like that. Click the title of a post that is one of a list.")
    _, verdict, lead = found
    # A click in a sidebar asks for that box, not for the page's main list with it.
    groups = [
        group
        for group in survey.whole_list(verdict)
        if judge(survey.outline, group).standing * MIN_STANDING_SHARE <= verdict.standing
    ]
    return write_rules(survey.outline, groups, titles={lead: title})


def with_field(page: Page, rules: Rules, field: str, index: int) -> Rules:
    """The same rules, with the field of the clicked post's rule pointing at this element."""
    if field not in _ADVICE:
        raise ScrapeError(f"Only these can be set with a click: {', '.join(_ADVICE)}.")
    document = Document(page)
    element = _element_at(document, index)
    readers: dict[str, Callable[[Value], object]] = {
        "date_selector": lambda value: read_date(date_of(value), document.language),
        "image_selector": image_of,
    }
    read = readers.get(field, title_of)
    # A calendar leaf's day is no date without the month beside it.
    around = islice(element.iterancestors(), 2 if field in readers else 0)
    holders = [element, *(holder for holder in around if len(text_of(holder)) <= MAX_LEAF_LENGTH)]
    part = next(filter(read, holders), None)
    if part is None:
        raise ScrapeError(_ADVICE[field])
    choices = [
        (score, place, selector)
        for place, rule in enumerate(rules)
        for score, selector in _selectors_for(document, rule, part, read)
    ]
    if not choices:
        raise ScrapeError("That is outside the posts. Click inside one of the highlighted posts.")
    _, place, selector = max(choices, key=lambda choice: choice[0])
    return (*rules[:place], replace(rules[place], **{field: selector}), *rules[place + 1 :])


def matched_indexes(page: Page, rules: Rules) -> list[int]:
    """The cards that the rules match, in document order."""
    document = Document(page)
    return sorted({document.positions[card] for rule in rules for card in _cards(document, rule)})


def _element_at(document: Document, index: int) -> HtmlElement:
    if not 0 <= index < len(document.positions):
        raise ScrapeError("That element is not in the page. Reload the preview and click again.")
    return list(document.positions)[index]


def _cards(document: Document, rule: Rule) -> list[HtmlElement]:
    return [] if rule.reads_data else select(document.root, rule.post_selector)


def _lists_around(survey: Survey, element: HtmlElement) -> Iterator[tuple[float, Verdict, Lead]]:
    line = [element, *element.iterancestors()]
    hrefs = {href for link in (*line, *element.iter("a")) if (href := href_of(link))}
    for group in survey.groups:
        card = _card_of(group, line)
        if card is not None and len(group.keys) > 1:
            lead, verdict = group.cards[card], judge(survey.outline, group)
            is_clicked = href_of(lead.element) in hrefs
            yield verdict.worth**1.5 * len(group.keys) ** 0.25 * (CLICKED_LINK if is_clicked else 1), verdict, lead


def _card_of(group: Group, line: list[HtmlElement]) -> HtmlElement | None:
    for element in line:
        if element in group.cards:
            return element
    if not group.is_spread:
        return None
    near = (card for element in line[:4] for card in _neighbours(group, element))
    return next(near, None)


def _neighbours(group: Group, element: HtmlElement) -> Iterator[HtmlElement]:
    """The cards close before and after an element that lies between them."""
    for siblings in (element.itersiblings(preceding=True), element.itersiblings()):
        yield from islice((sibling for sibling in islice(siblings, 4) if sibling in group.cards), 1)


def _selectors_for(
    document: Document, rule: Rule, part: HtmlElement, read: Callable[[Value], object]
) -> Iterator[tuple[float, str]]:
    """Selectors that lead from a card to the part, each scored by how many other cards it serves."""
    group = Group({card: Lead(card, "", "", "") for card in _cards(document, rule)})
    if not group.cards:
        return
    line = [part, *part.iterancestors()]
    owners = [card for card in line if card in group.cards][:1]
    owners = owners or [card for element in line[:5] for card in _neighbours(group, element)]
    options = [(card, paths_to(card, part)) for card in owners]
    if not owners:
        header = headers_above(Outline(document), group)
        options = [(card, header) for card in group.cards for path in header if select(card, path) == [part]][:1]
    for card, paths in options:
        exact = {path: cost for path, cost in paths.items() if next(filter(read, select(card, path)), None) is part}
        for trial in try_paths(group, [exact]):
            served = sum(any(map(read, values)) - 0.1 * (len(values) > 1) for values in trial.found)
            yield served - trial.cost / 20, trial.selector
