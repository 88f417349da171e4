"""What an element's tag, role, class and id say that it is."""

import re
from enum import Enum, auto
from functools import lru_cache

from lxml.html import HtmlElement

from scrapers.article.measure import letters, text_of
from scrapers.article.phrases import TITLE_OF_CLUTTER
from scrapers.markup.naming import words_in
from scrapers.markup.sections import HEADINGS


class Label(Enum):
    NONE = auto()
    # The site says that this is the article's text.
    BODY = auto()
    # Part of an article, whatever else its names say.
    CONTENT = auto()
    # Clutter where it holds little prose.
    DOUBTFUL = auto()
    # Clutter, unless it holds most of the article: names are often put on a wrapper for what it also contains.
    CLUTTER = auto()
    # Readers' comments and unseen copies, which may well be longer than the article.
    FOREIGN = auto()


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


# Matched against class and id, split into lower-case words. The first that matches wins.
_NAMES = (
    (Label.FOREIGN, _words(r"comments?|commentlist|disqus|respond|replies|kommentare?|comentarios|commentaires")),
    (Label.CONTENT, _words(
        r"footnotes?|endnotes?|sidenote|admonition|twitter tweet|instagram media|social embed|embed social"
        r"|faqs?|kg bookmark card|kg callout card"
    )),
    (Label.CLUTTER, _words(
        r"share|shares|sharing|sharedaddy|sharebar|sharethis|addthis|addtoany|social|socials|follow|likes|reactions?"
        r"|related\w*|recommend\w*|recirc\w*|outbrain|taboola|trending|popular|most (?:read|viewed)|read (?:next|also)"
        r"|more (?:stories|articles|posts|from|news)|(?:recent|latest|similar|other) (?:posts?|articles?|news|stories)"
        r"|up next|yarpp|newsletters?|subscribe|subscription|sign ?up|opt ?in|mailchimp|mc4wp|cta|call to action|donate"
        r"|promo|promos|promotion|sponsored|ads?|advert\w*|adsbygoogle|adsense|dfp|adslot|werbung|publicidade?"
        r"|breadcrumbs?|sidebar|side bar|rail|toc|table of contents?|tableofcontents|on this page|nav|navbar|navigation"
        r"|navheader|navfooter|pagination|pager|paginator|prev next|next prev|page links|footer|masthead"
        r"|authors?|byline|bio|tags|taglist|tag (?:list|cloud)|categories|cookies?|consent|gdpr|popup|modal|feedback"
        r"|off ?screen|truncated|d print block|print only|avatar|gravatar"
        r"|sr only|screen reader\w*|visually ?hidden|skip link|noprint|nocontent|editsection|edit (?:this )?page"
        r"|(?:post|entry|article) (?:meta|info|date|actions|tools)|timestamp|read(?:ing)? time|toolbar|headerlink"
    )),
    (Label.BODY, _words(
        r"(?:article|post|entry|story|blog|news) ?(?:body|content|text)|markdown body|theme doc markdown|md content"
        r"|gh content|rich ?text|available content|rte|prose|mw parser output"
    )),
    (Label.DOUBTFUL, _words(
        r"meta|metadata|menu|date|dateline|published|updated|tools|actions|print|banner|btn|buttons?|more|next|prev"
        r"|previous|rating|ratings|search|login|copyright|disclaimer|topics|category|kicker|eyebrow|counter|controls?"
        r"|tooltip|copy|icon|logo|teaser|credits?|hidden|contact"
    )),
)  # fmt: skip
_TAGS = {"nav": Label.CLUTTER, "footer": Label.CLUTTER, "aside": Label.CLUTTER, "form": Label.CLUTTER}
_TAGS |= {"noscript": Label.FOREIGN, "label": Label.DOUBTFUL}
_ROLES = dict.fromkeys(("navigation", "banner", "complementary", "contentinfo", "search", "menu"), Label.CLUTTER)
_ROLES |= dict.fromkeys(("dialog", "alertdialog", "tooltip"), Label.FOREIGN)
_ROLES |= dict.fromkeys(("note", "doc-footnote", "doc-endnotes"), Label.CONTENT)
# These classes describe the post, the page's state or a style, rather than what the element is.
_NOT_A_NAME = re.compile(r"(?:tag|category|has|no|not|with|without|is|format|type|language|topic)[-_]|.*[:\[/]")
# "anchorWithStickyNavbar" is an anchor.
_QUALIFIER = re.compile(r"\b(?:with|without|has|no)\b[^|]*")
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top)\s*:\s*-\d{4}", re.IGNORECASE)
_PANEL = re.compile(r"accordion|faq|collaps|answer|toggle|tab-?(?:pane|item|content)|spoiler", re.IGNORECASE)
_CALLOUT = re.compile(r"note|tip\b|warning|caution|callout|alert|info\b", re.IGNORECASE)
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "w-condition-invisible"))


def label_of(element: HtmlElement) -> Label:
    if not element.attrib:
        return _TAGS.get(str(element.tag), Label.NONE)
    if _is_unseen(element):
        return Label.FOREIGN
    if "articleBody" in element.get("itemprop", ""):
        return Label.BODY
    name = element.get("id", "")
    named = _label_of_names(element.get("class", ""), "" if name and _is_anchor(element, name) else name)
    if named in (Label.FOREIGN, Label.CONTENT):
        return named
    if element.tag == "aside" and _CALLOUT.search(element.get("class", "")):
        return Label.CONTENT
    return _ROLES.get(element.get("role", "")) or _TAGS.get(str(element.tag)) or named


@lru_cache(maxsize=4096)
def _label_of_names(classes: str, name: str) -> Label:
    names = (part for part in f"{classes[:500]} {name[:100]}".split() if not _NOT_A_NAME.match(part))
    words = " | ".join(" ".join(words_in(part)) for part in names)
    words = _QUALIFIER.sub("", words)
    return next((label for label, pattern in _NAMES if pattern.search(words)), Label.NONE)


def _is_anchor(element: HtmlElement, name: str) -> bool:
    """An id made from a heading's words ("cookies", "related-work") tells the subject, not the kind of element."""
    if element.tag in (*HEADINGS, "dt", "a", "span", "code"):
        return True
    heading = next(element.iterchildren(*HEADINGS), None)
    if heading is None:
        return False
    if element.tag == "section" or "sect" in element.get("class", ""):
        nested = element.xpath("parent::section | parent::*[contains(@class, 'sect')]")
        if heading.tag == "h1" or (nested and element.find(".//form") is None):
            return True
    title = text_of(heading)
    is_slug = name.count("-") > 1 and letters(name) in letters(title)
    return is_slug and not TITLE_OF_CLUTTER.fullmatch(title)


def _is_unseen(element: HtmlElement) -> bool:
    """Hidden for good, rather than folded away until the reader asks."""
    classes = element.get("class", "")
    hidden = (
        element.get("hidden") not in (None, "until-found")
        or _UNSEEN.search(element.get("style", ""))
        or (not _HIDING_CLASSES.isdisjoint(classes.split()) and ":" not in classes and "-block" not in classes)
    )
    return bool(hidden) and not _is_panel(element)


def _is_panel(element: HtmlElement) -> bool:
    if element.get("role") in ("tabpanel", "region") or _PANEL.search(element.get("class", "")):
        return True
    question = element.getprevious()
    return question is not None and len(question) < 4 and question.text_content().rstrip().endswith(("?", "？"))
