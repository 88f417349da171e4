"""Applying a rule whose selectors are paths into data."""

from dataclasses import fields, replace
from typing import Any

from scrapers.items import MAX_ITEMS
from scrapers.listing.card import Card
from scrapers.listing.data.columns import SAMPLE_SIZE, columns_of, usual_selectors
from scrapers.listing.data.paths import PathError, compile_path, search
from scrapers.listing.data.sources import page_data
from scrapers.listing.data.templates import check_template, fill_template
from scrapers.listing.data.values import as_html, as_text, scalar
from scrapers.listing.rules import Rule
from scrapers.markup.links import absolute_url
from scrapers.page import Page


def check_rule(rule: Rule) -> None:
    """Raises PathError, whose `field` names the part of the rule that is wrong."""
    for field in fields(rule):
        if text := getattr(rule, field.name):
            try:
                (check_template if field.name == "url_template" else compile_path)(text)
            except PathError as error:
                raise PathError(str(error), field.name) from None


def read_cards(page: Page, rule: Rule) -> list[Card]:
    """A card for each post that the rule finds, in the order of the data."""
    check_rule(rule)
    records = _records(page_data(page), rule.post_selector)
    rule = _completed(rule, records)
    return [_card(record, rule) for record in records]


def next_link(page: Page, rule: Rule) -> str:
    """The address of the next page, or "". Its path starts from the whole of the data, not from a post."""
    return absolute_url(page.url, scalar(_field(rule.next_page_selector, page_data(page))))


def read_link(record: Any, rule: Rule) -> str:
    return fill_template(rule.url_template, record) if rule.url_template else scalar(_field(rule.url_selector, record))


def _completed(rule: Rule, records: list[Any]) -> Rule:
    """A title or link that the rule leaves out is taken from its usual field. So is all else, if it names nothing."""
    if rule.title_selector and (rule.url_selector or rule.url_template):
        return rule
    usual = usual_selectors(columns_of(records[:SAMPLE_SIZE]))
    wanted = ("title_selector", "url_selector") if rule.title_selector or rule.url_selector else usual
    return replace(rule, **{name: usual[name] for name in wanted if name in usual and not getattr(rule, name)})


def _records(data: Any, post_selector: str) -> list[Any]:
    """The path may lead to a list of posts, to an object that holds them by id, or to a single post."""
    found = search(post_selector, data)
    if isinstance(found, dict):
        found = list(found.values()) if all(isinstance(member, dict) for member in found.values()) else [found]
    return [record for record in found[: MAX_ITEMS + 1] if record] if isinstance(found, list) else []


def _card(record: Any, rule: Rule) -> Card:
    authors = _field(rule.author_selector, record)
    return Card(
        url=read_link(record, rule),
        title=as_text(_field(rule.title_selector, record)),
        date=scalar(_field(rule.date_selector, record)),
        summary=as_html(_field(rule.summary_selector, record)),
        image=scalar(_field(rule.image_selector, record)),
        author=", ".join(filter(None, map(as_text, authors if isinstance(authors, list) else [authors]))),
    )


def _field(selector: str, record: Any) -> Any:
    return search(selector, record) if selector else None
