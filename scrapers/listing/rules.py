"""The rules that say where a listing keeps its posts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """One kind of card. A selector is CSS, XPath after `xpath:`, or a path into data after `json:`."""

    post_selector: str
    title_selector: str = ""
    url_selector: str = ""
    date_selector: str = ""
    summary_selector: str = ""
    image_selector: str = ""
    author_selector: str = ""
    next_page_selector: str = ""
    # For data that holds a slug or an id in place of a link: "/posts/{slug}".
    url_template: str = ""


Rules = tuple[Rule, ...]
