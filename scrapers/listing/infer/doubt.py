"""Whether a page's best list is its purpose, or only the "related posts" of an article or the links around a form."""

import re
from collections import Counter
from enum import Enum, auto
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.listing.addresses import is_index_page
from scrapers.listing.infer.groups import Group
from scrapers.listing.infer.outline import OUTSIDE_MAIN, Outline
from scrapers.listing.infer.scoring import Verdict
from scrapers.markup.declarations import is_called_article
from scrapers.markup.sections import OPENERS, section_of
from scrapers.markup.tree import parent_of

# Scores. Menus reach the first, plain lists of a few titled links the second, and only real cards the others.
MENU, PLAIN_LIST, CARDS, MANY_CARDS = 8, 16, 45, 90
# Characters of prose in one place: a few sentences, a short article, and more than any listing's introduction.
SENTENCES, STORY, LONG_STORY = 200, 600, 1500
# A shorter run of text is a caption or a label.
MIN_PARAGRAPH = 60

# A headline of five words or more, or a month with something after it.
_STORY_ADDRESS = re.compile(r"(?:[^\W_]+[-_]){4}[^\W_]|/(?:19|20)\d\d/\d\d/(?!page)(?:\d\d/)?[^\W\d]")


class Belief(Enum):
    SURE = auto()
    DOUBTFUL = auto()
    NONE = auto()


def belief_in(outline: Outline, main: Verdict, groups: list[Group]) -> Belief:
    score, root = main.score, outline.root
    prose, start = _longest_prose(outline, _posts(main, groups))
    leads_page = start < outline.document.positions[main.group.sample[len(main.group.sample) // 2]]
    url = outline.document.page.url
    has_story_address = bool(_STORY_ADDRESS.search(urlsplit(url).path)) and not is_index_page(url)
    is_article = has_story_address or is_called_article(root)
    is_dated_article = is_article and root.find('.//meta[@property="article:published_time"]') is not None
    has_login = any(outline.standing(field) >= OUTSIDE_MAIN for field in root.iterfind('.//input[@type="password"]'))
    is_single = len(main.group.keys) == 1
    is_lone_post = is_single and min(main.signs[name] for name in ("heading", "date", "linked")) > 0.5 and prose < STORY
    ruled_out = (
        score < MENU and not (is_lone_post and main.standing >= OUTSIDE_MAIN),
        score < PLAIN_LIST and (prose >= LONG_STORY or has_login),
        score < CARDS and prose >= STORY and is_article and leads_page,
    )
    doubted = (
        score < PLAIN_LIST,
        score < CARDS and (has_login or (is_article and prose >= SENTENCES)),
        score < CARDS and prose >= STORY and leads_page and main.signs["date"] < 0.5,
        score < MANY_CARDS and prose >= STORY and is_article and leads_page,
        has_story_address and (prose >= SENTENCES or is_dated_article),
        score < MANY_CARDS and prose >= LONG_STORY and (is_article or leads_page),
    )
    return Belief.NONE if any(ruled_out) else Belief.DOUBTFUL if any(doubted) else Belief.SURE


def reads_as_article(outline: Outline) -> bool:
    """For a page whose markup holds no list at all."""
    return is_called_article(outline.root) or _longest_prose(outline, set())[0] >= STORY


def _posts(main: Verdict, groups: list[Group]) -> set[HtmlElement]:
    """The elements whose text belongs to the list."""
    inside: set[HtmlElement] = set()
    # Cards without a title or a date of their own may be the columns of an article's page.
    if main.signs["date"] > 0.6 or min(main.signs["heading"], main.signs["linked"]) > 0.6:
        for group in groups:
            for card in group.cards:
                inside.add(card)
                inside.update(section_of(card) if card.tag in OPENERS else group.after(card) * group.is_spread)
    return inside


def _longest_prose(outline: Outline, inside: set[HtmlElement]) -> tuple[int, int]:
    """The most text that stands together outside the given elements, and where in the page it begins."""
    blocks: Counter[HtmlElement] = Counter()
    for element in outline.root.iter("p", "div", "td", "font", "span", "article", "section"):
        if outline.sizes[element] < MIN_PARAGRAPH:
            continue
        own = outline.sizes[element] - sum(
            outline.sizes[part] for part in element if element.tag != "p" or part.tag == "a"
        )
        if own >= MIN_PARAGRAPH and element not in inside and inside.isdisjoint(element.iterancestors()):
            blocks[parent_of(parent_of(element))] += own
    holder, size = max(blocks.items(), key=lambda pair: pair[1], default=(outline.root, 0))
    return size, outline.document.positions[holder]
