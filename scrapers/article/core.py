"""Finding the article's densest part, by the voices of our own count of prose and of readability."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lxml.html import HtmlElement
from readability import Document

from scrapers.article.measure import BLOCKS, Sizes, letters, lineage, measure
from scrapers.article.names import Label, label_of

# What a paragraph adds to its parent, its grandparent and so on.
SHARES_OF_ANCESTORS = (1.0, 0.6, 0.3)
# What a candidate's score is multiplied by, when it is or lies in an element with this label.
LABEL_WEIGHTS = {Label.FOREIGN: 0.05, Label.CLUTTER: 0.3, Label.BODY: 1.5}
# The same, for holding the first words of the feed's teaser or of the page's description.
OPENING_WEIGHT = 2.0
OPENING_LENGTH = 40
# Only the best few can win, and looking for the opening costs a pass over each.
FINALISTS = 12
# The same, for standing above the headline.
ABOVE_HEADLINE_WEIGHT = 0.5
# With this much prose, and the headline or the text that the site has marked, an element is the article's wrapper
# even if it is called "with-sidebar".
MIN_PROSE_OF_WRAPPER = 400


@dataclass(frozen=True)
class Survey:
    """The page as it was before anything was removed."""

    sizes: Sizes
    labels: dict[HtmlElement, Label]
    headline: HtmlElement | None

    @classmethod
    def of(cls, body: HtmlElement, titles: Sequence[str]) -> Survey:
        sizes = measure(body)
        labels = {element: label_of(element) for element in sizes}
        headline = _headline(body, titles)
        marked = max(
            (element for element in sizes if labels[element] is Label.BODY), key=lambda e: sizes[e].prose, default=None
        )
        for landmark, overruled in ((headline, (Label.CLUTTER, Label.FOREIGN)), (marked, (Label.CLUTTER,))):
            for holder in lineage(landmark) if landmark is not None else ():
                if labels.get(holder) in overruled and sizes[holder].prose >= MIN_PROSE_OF_WRAPPER:
                    labels[holder] = Label.NONE
        return cls(sizes, labels, headline)


def _headline(body: HtmlElement, titles: Sequence[str]) -> HtmlElement | None:
    headings = {letters(heading.text_content()): heading for heading in reversed([*body.iter("h1"), *body.iter("h2")])}
    return next((headings[key] for title in titles if (key := letters(title)) and key in headings), None)


def opening_of(text: str) -> str:
    """The letters by which to find where this text begins, or "" where it is too short to tell."""
    start = letters(text[: OPENING_LENGTH * 3])[:OPENING_LENGTH]
    return start if len(start) == OPENING_LENGTH else ""


def find_core(body: HtmlElement, survey: Survey, openings: Sequence[str]) -> HtmlElement:
    """The element with the most paragraphs that read like the article. `openings` are how it may begin."""
    scores: defaultdict[HtmlElement, float] = defaultdict(float)
    for voice in (_by_prose(body, survey), _by_readability(body)):
        weighed = {element: score * _weight(element, survey) for element, score in voice.items() if score > 0}
        best = max(weighed.values(), default=0)
        for element, score in weighed.items():
            scores[element] += score / best
    starts = [start for opening in openings if (start := opening_of(opening))]
    above = set(survey.headline.xpath("preceding::*")) if survey.headline is not None else set()

    def final_score(element: HtmlElement) -> float:
        text = letters(element.text_content()) if starts else ""
        score = scores[element] * (OPENING_WEIGHT if any(start in text for start in starts) else 1)
        return score * (ABOVE_HEADLINE_WEIGHT if element in above else 1)

    return max(sorted(scores, key=scores.__getitem__, reverse=True)[:FINALISTS], key=final_score, default=body)


def _by_prose(body: HtmlElement, survey: Survey) -> dict[HtmlElement, float]:
    scores: defaultdict[HtmlElement, float] = defaultdict(float)
    for block in body.iter(*BLOCKS):
        size = survey.sizes[block]
        if size.prose and size.loose and survey.labels[block] not in (Label.CLUTTER, Label.FOREIGN):
            holders = block.iterancestors() if block.tag != "td" else lineage(block)
            for share, ancestor in zip(SHARES_OF_ANCESTORS, holders, strict=False):
                if ancestor not in survey.sizes:
                    break
                scores[ancestor] += share * (size.loose - size.loose_linked)
                if survey.labels[ancestor] in (Label.CLUTTER, Label.FOREIGN):
                    break
    return {element: score * (1 - survey.sizes[element].link_share) for element, score in scores.items()}


def _by_readability(body: HtmlElement) -> dict[HtmlElement, float]:
    """Its scoring alone, on our tree: the rest of it rebuilds the page, and loses sections and tables on the way."""
    document = Document(body)
    document.html = body
    candidates = document.score_paragraphs()
    return {element: found["content_score"] for element, found in candidates.items() if element.tag != "html"}


def _weight(element: HtmlElement, survey: Survey) -> float:
    weight = 1.0
    for label in {survey.labels.get(holder) for holder in lineage(element) if holder.tag != "body"}:
        weight *= LABEL_WEIGHTS.get(label, 1.0) if label else 1.0
    return weight
