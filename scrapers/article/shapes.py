"""Removing what has the shape of clutter, whatever it is called."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.article.core import Survey
from scrapers.article.measure import MIN_PROSE, Sizes, has_data, has_media, lineage, measure, text_of
from scrapers.article.names import Label
from scrapers.article.phrases import CALL_TO_ACTION, LEADS_ELSEWHERE, PROMPT, TITLE_OF_CLUTTER
from scrapers.markup.sections import HEADINGS

# A box beside the text is a few sentences at most.
MAX_BOX = 500
# A list with more of its text in links than this is there to be clicked, not read.
LINK_LIST_SHARE = 0.75
# Fewer links than this do not make a menu.
MIN_LINKS = 3
_SHARING = re.compile(
    r"/sharer|/share\?|/share/url|intent/(?:tweet|post)|shareArticle|share-offsite|pin/create|/submit\?|^whatsapp:"
    r"|whatsapp\.com/send|^mailto:\?|^javascript:"
)
_NOT_A_PAGE = re.compile(r"^#|^$|\.(?:jpe?g|png|gif|webp|avif|pdf)\b", re.IGNORECASE)
_BOXES = ("div", "section", "ul", "ol", "dl", "header", "p", "details", "center")


def remove_signups(body: HtmlElement, core: HtmlElement, survey: Survey) -> None:
    """A field for an email address takes along the few lines that plead for it."""
    spared = set(lineage(core))
    for field in body.xpath(".//input[@type='email' or translate(@name, 'EMAIL', 'email') = 'email']"):
        boxes = [box for box in field.iterancestors() if box in survey.sizes and box not in spared]
        small = [box for box in boxes if survey.sizes[box].text < MAX_BOX and not has_data(box)]
        if small and small[-1].getparent() is not None and survey.headline not in small[-1].iter():
            small[-1].drop_tree()


def remove_shaped(body: HtmlElement, core: HtmlElement, survey: Survey, page_url: str) -> None:
    """Drop the boxes that have the shape of clutter, whatever they are called."""
    sizes = measure(body)
    spared = set(lineage(core))
    inside = set(core.iter())
    # No box is most of the article. Beside a core of some size, though, a box may be as large as it likes.
    most = sizes[core].text / 2
    most_beside = sizes[body].text if sizes[core].prose > MAX_BOX else most
    site = urlsplit(page_url).netloc.removeprefix("www.")
    pending = list(body)
    while pending:
        element = pending.pop()
        size = sizes[element]
        if element.getparent() is None:
            continue
        if survey.labels[element] is Label.CONTENT and element not in spared:
            continue
        judged = element.tag in _BOXES and element not in spared
        judged = judged and 0 < size.text < (most if element in inside else most_beside)
        shape = next((shape for shape in _SHAPES if shape(element, sizes, site)), None) if judged else None
        if shape:
            title = element.getprevious()
            if (
                shape in _TITLED_SHAPES
                and title is not None
                and title.tag in HEADINGS[1:]
                and element.getnext() is None
            ):
                title.drop_tree()
            element.drop_tree()
        elif element in spared or element.tag not in ("pre", "table", "blockquote", "figure", "li", "dd", "p"):
            pending.extend(element)


def _is_share_bar(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    if sizes[box].prose or sizes[box].text > MAX_BOX or has_media(box):
        return False
    return any(_SHARING.search(link.get("href", "")) for link in box.iter("a"))


def _is_call_to_action(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    """A pitch of a few lines, and its button."""
    size = sizes[box]
    if size.text > MAX_BOX or not size.linked or box.tag in ("ul", "ol", "dl") or has_data(box):
        return False
    lines = [line for line in box.iter("p") if sizes[line].text]
    return bool(lines) and sizes[lines[-1]].link_share > 0.9 and bool(CALL_TO_ACTION.fullmatch(text_of(lines[-1])))


def _is_table_of_contents(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    if sizes[box].link_share < LINK_LIST_SHARE or sizes[box].prose:
        return False
    targets = [link.get("href", "") for link in box.iter("a")]
    return len(targets) >= MIN_LINKS and all(target.startswith("#") for target in targets)


def _is_menu(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    """Bare links in a wrapper. A list or paragraph that the author wrote sits among the paragraphs instead."""
    size = sizes[box]
    if box.tag in ("p", "ul", "ol", "dl") or size.prose or size.link_share < LINK_LIST_SHARE * 0.8:
        return False
    if has_data(box) or next(box.iter("figure", "code", "iframe"), None) is not None:
        return False
    # Links to other sites are sources, or the headings of a list of the ten best somethings.
    targets = box.xpath(".//a/@href")
    return sum(_is_on_site(target, site) for target in targets) * 2 >= len(targets)


def _is_on_site(target: str, site: str) -> bool:
    return site in target or "//" not in target


def _is_row_of_cards(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    """Previews of the site's other pages: each a linked title or picture, with at most a few lines."""
    children = [child for child in box if sizes[child].text]
    cards = [child for child in children if _is_card(child, sizes, site)]
    return len(cards) >= 2 and sum(sizes[card].text for card in cards) >= 0.8 * sizes[box].text


def _is_card(element: HtmlElement, sizes: Sizes, site: str) -> bool:
    size = sizes[element]
    if element.tag not in ("div", "li", "article", "a") or size.text > MAX_BOX * 1.5 or not size.linked:
        return False
    titles = element.xpath("(.//h2|.//h3|.//h4|.//h5)//a | descendant-or-self::a[.//h2|.//h3|.//h4|.//h5|.//img]")
    targets = [link.get("href", "") for link in titles]
    pages = (target for target in targets if not _NOT_A_PAGE.search(target))
    return any(_is_on_site(target, site) for target in pages)


def _is_prompt(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    size = sizes[box]
    if box.tag != "p" or size.text > MAX_BOX / 2 or has_media(box):
        return False
    text = text_of(box)
    shouts = text.isupper() and size.text > MIN_PROSE / 2
    return bool(PROMPT.match(text) or (size.link_share > 0.4 and (shouts or LEADS_ELSEWHERE.match(text))))


def _is_tag_list(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    size = sizes[box]
    if size.prose or size.link_share < 0.4:
        return False
    links = box.findall(".//a")
    return sum("tag" in link.get("rel", "").split() for link in links) * 2 > len(links)


_SHAPES: tuple[Callable[[HtmlElement, Sizes, str], bool], ...] = (
    _is_share_bar, _is_call_to_action, _is_table_of_contents, _is_menu, _is_row_of_cards, _is_prompt, _is_tag_list,
)  # fmt: skip
_TITLED_SHAPES = (_is_table_of_contents, _is_row_of_cards)


def remove_titled(container: HtmlElement) -> None:
    """Drop "Related posts" and its like, with the links under it."""
    sizes = measure(container)
    for title in list(container.iter(*HEADINGS, "p", "summary")):
        if title is container or sizes[title].text > MIN_PROSE or not TITLE_OF_CLUTTER.fullmatch(text_of(title)):
            continue
        section = []
        for sibling in title.itersiblings():
            size = sizes[sibling]
            if size.text and size.link_share < 0.5:
                break
            section.append(sibling)
        following = section[-1].getnext() if section else title.getnext()
        if title.tag == "p" or following is None or any(sizes[part].text for part in section):
            for part in (title, *section):
                part.drop_tree()
