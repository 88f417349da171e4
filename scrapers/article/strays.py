"""The parts of an article that templates put outside its text: opening, lead image, questions and footnotes."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from scrapers.article.core import Survey, opening_of
from scrapers.article.measure import MEDIA, letters, lineage
from scrapers.article.names import Label
from scrapers.markup.sections import HEADINGS

# Narrower pictures are icons and portraits.
MIN_LEAD_WIDTH = 300
# An article that shows a picture within its first paragraphs has its lead image already.
OPENING_PARAGRAPHS = 2
# How many elements above the headline a lead image may stand, and how many below it an introduction may end.
REACH_ABOVE_HEADLINE = 25
REACH_BELOW_HEADLINE = 300
_LEAD_NAMES = re.compile(r"feature|hero|lead|cover|wp-post-image|(?:main|post|article|blog)[-_]*(?:image|img)", re.I)
_NOT_A_LEAD = re.compile(r"logo|icon|avatar|badge|\.svg", re.IGNORECASE)
# The extension, and the sizes that image services add to a file's name.
_FILE_ENDING = re.compile(r"(?:[-_]\d+x\d*|-scaled|-p-\d+)?\.\w{3,4}$")
# A shorter file name, such as "1", is found in any address.
MIN_STEM = 5
# A standfirst is shorter, and only says again what the text says.
MIN_INTRODUCTION = 250
_IN_A_BOX = "ancestor-or-self::*[position() < 5][self::li or self::figure or contains(@class, 'aption')]"


def gather_strays(container: HtmlElement, body: HtmlElement, survey: Survey, image_url: str, teaser: str) -> None:
    if container is body:
        return
    before = []
    for element in body.iter():
        if element is container:
            break
        before.append(element)
    if survey.headline in before:
        before = before[max(0, before.index(survey.headline) - REACH_ABOVE_HEADLINE) :]
    opening = _opening(container, before, teaser) or _introduction(container, before, survey)
    strays = [*_lead_media(container, before, survey, image_url), *opening]
    for stray in reversed(strays):
        stray.drop_tree()
        stray.tail, container.text = container.text, None
        container.insert(0, stray)
    for stray in (*_questions(container, survey), *_footnotes(container, body, survey)):
        stray.drop_tree()
        stray.tail = None
        container.append(stray)


def _opening(container: HtmlElement, before: list[HtmlElement], teaser: str) -> list[HtmlElement]:
    """The paragraph with which the feed's teaser begins, and those beside it."""
    start = opening_of(teaser)
    if not start or start in letters(container.text_content()):
        return []
    paragraphs = [element for element in before if element.tag == "p" and element not in lineage(container)]
    first = next((paragraph for paragraph in paragraphs if start in letters(paragraph.text_content())), None)
    if first is None:
        return []
    return [
        paragraph for paragraph in paragraphs[paragraphs.index(first) :] if paragraph.getparent() is first.getparent()
    ]


def _introduction(container: HtmlElement, before: list[HtmlElement], survey: Survey) -> list[HtmlElement]:
    """What stands between the headline and the text, where that is more than a standfirst: a summary, key points."""
    if survey.headline not in before:
        return []
    between = before[before.index(survey.headline) + 1 :][:REACH_BELOW_HEADLINE]
    holders, text = set(lineage(container)), letters(container.text_content())
    parts = [
        part
        for part in between
        if part.tag in ("p", "ul", "ol", *HEADINGS)
        and part not in holders
        and survey.sizes[part].link_share < 0.5
        and (survey.sizes[part].prose or part.tag != "p")
        and not part.xpath(_IN_A_BOX)
        and letters(part.text_content()) not in text
    ]
    return parts if sum(survey.sizes[part].prose for part in parts) >= MIN_INTRODUCTION else []


def _lead_media(container: HtmlElement, before: list[HtmlElement], survey: Survey, image_url: str) -> list[HtmlElement]:
    paragraphs = 0
    for element in container.iter("p", *MEDIA):
        if element.tag != "p":
            return []
        paragraphs += bool(survey.sizes[element].prose)
        if paragraphs > OPENING_PARAGRAPHS:
            break
    shown = {_stem(source) for source in container.xpath(".//img/@src")}
    stated = _stem(image_url)
    near_headline = survey.headline in before
    media = [element for element in before if element.tag in MEDIA and _stem(element.get("src", "")) not in shown]
    leads = [element for element in media if len(stated) >= MIN_STEM and stated in unquote(element.get("src", ""))]
    leads += [element for element in media if near_headline and _looks_like_lead(element)]
    for lead in leads:
        if _width(lead) >= MIN_LEAD_WIDTH:
            figure = next(lead.iterancestors("figure"), lead)
            return [lead if figure in lineage(container) else figure]
    return []


def _looks_like_lead(element: HtmlElement) -> bool:
    if element.tag != "img":
        return True
    if _NOT_A_LEAD.search(f"{element.get('class', '')} {element.get('src', '')}"):
        return False
    holders = lineage(element)[:4]
    named = any(holder.tag == "figure" or _LEAD_NAMES.search(holder.get("class", "")) for holder in holders)
    return named or (_width(element) >= 2 * MIN_LEAD_WIDTH and all(holder.tag != "a" for holder in holders))


def _width(element: HtmlElement) -> int:
    """As stated, or else just enough."""
    width = element.get("width", "")
    return int(width) if width.isdecimal() and len(width) < 6 else MIN_LEAD_WIDTH


def _stem(url: str) -> str:
    return _FILE_ENDING.sub("", unquote(url).partition("?")[0].rpartition("/")[2])


def _questions(container: HtmlElement, survey: Survey) -> list[HtmlElement]:
    """Questions and answers in a section of their own under the text."""
    for section in container.xpath("following::*[self::section or self::div][@class or @id]"):
        names = f"{section.get('class')} {section.get('id')}".lower()
        if survey.labels.get(section) is Label.CONTENT and "faq" in names and survey.sizes[section].link_share < 0.3:
            return [section]
    return []


def _footnotes(container: HtmlElement, body: HtmlElement, survey: Survey) -> list[HtmlElement]:
    """The notes that the text refers to and does not hold."""
    wanted = {target[1:] for target in container.xpath(".//a[starts-with(@href, '#')]/@href")}
    wanted -= set(container.xpath(".//@id"))
    holders = set(lineage(container))
    notes: dict[HtmlElement, None] = {}
    for target in body.xpath(".//*[@id]") if wanted else ():
        if target.get("id") in wanted:
            around = [element for element in lineage(target) if element not in holders]
            labelled = [element for element in around if survey.labels.get(element) is Label.CONTENT]
            if labelled:
                notes[labelled[-1]] = None
    return list(notes)
