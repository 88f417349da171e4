"""Removing what is on the page but not of the article, by its name and by its shape."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.article.core import Survey
from scrapers.article.measure import BLOCKS, HEADINGS, MIN_PROSE, Size, Sizes, has_media, lineage, measure, text_of
from scrapers.article.names import Label
from scrapers.article.phrases import LEADS_ELSEWHERE, PROMPT, TITLE_OF_CLUTTER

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
_BOXES = ("div", "section", "ul", "ol", "dl", "header", "p", "details", "center")


def remove_named(body: HtmlElement, core: HtmlElement, survey: Survey) -> None:
    """Drop what is labelled as clutter, sparing whatever holds the core or much of it."""
    spared = set(lineage(core))
    most = survey.sizes[core].prose / 2
    pending = [(child, body is core) for child in body]
    while pending:
        element, in_core = pending.pop()
        label, size = survey.labels[element], survey.sizes[element]
        if element not in spared and _is_clutter(
            element, label, size, in_core and (size.prose > most or _is_remark(element, size))
        ):
            element.drop_tree()
        elif element in spared or not _is_verbatim(element):
            pending.extend((child, in_core or element is core) for child in element)


def _is_verbatim(element: HtmlElement) -> bool:
    """Inside these, a class such as "comment" or "date" describes the author's own material."""
    is_data = element.tag == "table" and element.find(".//th") is not None
    return is_data or element.tag in ("pre", "code", "blockquote")


def _is_remark(element: HtmlElement, size: Size) -> bool:
    """An author's own <aside>, as opposed to one that a template made."""
    return element.tag == "aside" and not element.attrib and size.prose > size.linked * 2


def _is_clutter(element: HtmlElement, label: Label, size: Size, belongs: bool) -> bool:
    if label not in (Label.FOREIGN, Label.CLUTTER, Label.DOUBTFUL) or element.tag in ("td", "th", "tr", "code"):
        return False
    if label is Label.FOREIGN:
        return True
    if belongs or (element.tag not in BLOCKS and _is_in_sentence(element)):
        return False
    if label is Label.DOUBTFUL:
        return not size.prose and not has_media(element) and element.tag not in HEADINGS and not _holds_data(element)
    return True


def _is_in_sentence(element: HtmlElement) -> bool:
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    is_word = len(element) <= 1 and not re.search("sr-only|reader|hidden", element.get("class", ""))
    return is_word and bool((before or "").strip() or (element.tail or "").strip())


def _holds_data(element: HtmlElement) -> bool:
    return next(element.iter("table", "pre"), None) is not None


def remove_shaped(body: HtmlElement, core: HtmlElement, survey: Survey, page_url: str) -> None:
    """Drop the boxes that have the shape of clutter, whatever they are called."""
    sizes = measure(body)
    spared = set(lineage(core))
    most = sizes[core].text / 2
    site = urlsplit(page_url).netloc
    pending = list(body)
    while pending:
        element = pending.pop()
        size = sizes[element]
        if survey.labels[element] is Label.CONTENT and element not in spared:
            continue
        judged = element.tag in _BOXES and element not in spared and 0 < size.text < most
        if judged and any(shape(element, sizes, site) for shape in _SHAPES):
            element.drop_tree()
        elif element in spared or element.tag not in ("pre", "table", "blockquote", "figure", "li", "dd", "p"):
            pending.extend(element)


def _is_share_bar(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    if sizes[box].prose or sizes[box].text > MAX_BOX or has_media(box):
        return False
    return any(_SHARING.search(link.get("href", "")) for link in box.iter("a"))


def _is_signup_box(box: HtmlElement, sizes: Sizes, site: str) -> bool:
    return sizes[box].text < MAX_BOX and box.find(".//input[@type='email']") is not None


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
    return not _holds_data(box) and box.find(".//figure") is None and box.find(".//code") is None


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
    return any(
        not target.startswith("#")
        and (site in target or "//" not in target)
        and not re.search(r"\.(?:jpe?g|png|gif|webp)\b", target)
        for target in targets
    )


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
    _is_share_bar, _is_signup_box, _is_table_of_contents, _is_menu, _is_row_of_cards, _is_prompt, _is_tag_list,
)  # fmt: skip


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
