"""The lists that are worth offering for a page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from scrapers.listing.apply import Listing, read_listing
from scrapers.listing.data.infer import infer_data_rules
from scrapers.listing.data.sources import is_json
from scrapers.listing.document import Document
from scrapers.listing.infer.abridge import abridged
from scrapers.listing.infer.doubt import MENU, Belief, belief_in, reads_as_article
from scrapers.listing.infer.survey import MAX_OVERLAP, Survey
from scrapers.listing.infer.writing import write_rules
from scrapers.listing.rules import Rules
from scrapers.markup.links import url_key
from scrapers.page import Page

# As many as a person would look through.
MAX_CANDIDATES = 4
# Somebody is waiting to look at these, and reading 20,000 cards takes seconds. A poll reads them all.
MAX_PREVIEW_ITEMS = 2_000
# Another list is offered if it scores this share of the best.
MIN_SCORE_SHARE = 0.15


@dataclass(frozen=True)
class Candidate:
    rules: Rules
    listing: Listing
    # The page reads more like an article or a form than like a listing, so this may be a box beside its content.
    doubtful: bool = False


def infer_rules(page: Page) -> list[Candidate]:
    """The page's lists, the best first. There are none where the page is no listing."""
    document = Document(page)
    return data_candidates(document) if is_json(page) else candidates_of(document, Survey(abridged(document)))


def candidates_of(document: Document, survey: Survey, limit: int = MAX_PREVIEW_ITEMS) -> list[Candidate]:
    from_markup = list(_markup_candidates(document, survey, limit))
    if from_markup and not from_markup[0].doubtful:
        return from_markup
    from_data = data_candidates(document)
    if from_data and reads_as_article(survey.outline):
        from_data = [replace(candidate, doubtful=True) for candidate in from_data]
    shown = {url_key(item.url) for candidate in from_markup[:1] for item in candidate.listing.items}
    candidates = [*from_markup, *(candidate for candidate in from_data if not _repeats(candidate.listing, shown))]
    return sorted(candidates, key=lambda candidate: candidate.doubtful)[:MAX_CANDIDATES]


def data_candidates(document: Document) -> list[Candidate]:
    candidates = (Candidate((rule,), read_listing(document, (rule,))) for rule in infer_data_rules(document.page))
    return [candidate for candidate in candidates if candidate.listing.items]


def _repeats(listing: Listing, keys: set[str]) -> bool:
    return sum(url_key(item.url) in keys for item in listing.items) > len(listing.items) * MAX_OVERLAP


def _markup_candidates(document: Document, survey: Survey, limit: int) -> Iterator[Candidate]:
    if not survey.verdicts:
        return
    best = survey.main_group()
    main = survey.whole_list(best)
    belief = belief_in(survey.outline, best, main)
    if belief is Belief.NONE:
        return
    others = survey.other_lists(main, max(MENU, best.score * MIN_SCORE_SHARE))
    for groups in islice(chain([main], others), MAX_CANDIDATES):
        rules = write_rules(survey.outline, groups, with_paging=groups is main)
        if (listing := read_listing(document, rules, limit)).items:
            yield Candidate(rules, listing, belief is Belief.DOUBTFUL)
