"""Applying a rule whose selectors are paths into data."""

from dataclasses import fields
from typing import Any

from scrapers.items import MAX_ITEMS
from scrapers.listing.card import Card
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
    records = read_records(page_data(page), rule.post_selector)
    return [read_card(record, rule) for record in records]


def next_link(page: Page, rule: Rule) -> str:
    """The address of the next page, or "". Its path starts from the whole of the data, not from a post."""
    return absolute_url(page.url, scalar(_field(rule.next_page_selector, page_data(page))))


def read_records(data: Any, post_selector: str) -> list[Any]:
    """The path may lead to a list of posts, to an object that holds them by id, or to a single post."""
    found = search(post_selector, data)
    if isinstance(found, dict):
        found = list(found.values()) if all(isinstance(member, dict) for member in found.values()) else [found]
    return [record for record in found[:MAX_ITEMS] if record] if isinstance(found, list) else []


def read_card(record: Any, rule: Rule) -> Card:
    authors = _field(rule.author_selector, record)
    return Card(
        url=fill_template(rule.url_template, record)
        if rule.url_template
        else scalar(_field(rule.url_selector, record)),
        title=as_text(_field(rule.title_selector, record)),
        date=scalar(_field(rule.date_selector, record)),
        summary=as_html(_field(rule.summary_selector, record)),
        image=scalar(_field(rule.image_selector, record)),
        author=", ".join(filter(None, map(as_text, authors if isinstance(authors, list) else [authors]))),
    )


def _field(selector: str, record: Any) -> Any:
    return search(selector, record) if selector else None
