"""Working out, from addresses that are known, how a list's records give their links."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

from scrapers.listing.data.columns import DATE, Column
from scrapers.listing.data.templates import fill_template, format_day
from scrapers.markup.links import absolute_url, url_key, without_tracking

# One record can mislead, as when its id equals its month, so a template is drawn from each of several.
TEMPLATE_SOURCES = 4

_DAY_FORMATS = ("%Y/%m/%d", "%Y-%m-%d", "%Y/%-m/%-d", "%Y%m%d", "%d-%m-%Y", "%Y/%m", "%Y-%m", "%Y/%-m", "%Y")
# These belong in the template even while every post happens to have the same.
_GROUPING = re.compile(r"categor|section|topic|year|month")
_SEPARATORS = re.compile(r"[/?&=#]")


def learn_template(records: Sequence[Any], columns: Sequence[Column], urls: Mapping[int, str], page_url: str) -> str:
    """The template that gives the most of these addresses, which are keyed by their record's position, or ""."""
    parts = list(_parts(columns, urls))
    drafts = (_draft(_local(urls[row], page_url), row, parts) for row in list(urls)[:TEMPLATE_SOURCES])
    hits = {
        template: sum(
            url_key(absolute_url(page_url, fill_template(template, records[row]))) == url_key(url)
            for row, url in urls.items()
        )
        for template in dict.fromkeys(drafts)
        if "{" in template
    }
    best = max(hits, key=lambda template: hits[template], default="")
    return best if best and hits[best] * 2 > len(urls) else ""


def links_by_slug(slugs: Column, links: Sequence[str]) -> dict[int, str]:
    """For each record, the link that holds its slug or id. Where several do, the one of the commonest form."""
    rows = {unquote(slug).strip("/").rpartition("/")[2]: row for row, slug in enumerate(slugs.values) if slug}
    rows.pop("", None)
    found: list[tuple[int, str, str]] = []
    for link in links:
        address = unquote(link)
        for segment in _SEPARATORS.split(address)[3:]:
            for part in {segment, segment.partition(".")[0], segment.partition("-")[0], segment.rpartition("-")[2]}:
                # A small number is as likely a page's as a post's.
                if part in rows and not re.search(r"page[d/=]*\d+/?$", address):
                    found.append((rows[part], link, address.partition(part)[0][:60].rstrip("0123456789/")))
    forms = Counter(form for _, _, form in found)
    found.sort(key=lambda hit: (forms[hit[2]], -len(hit[1])))
    return dict(sorted({row: link for row, link, _ in found}.items()))


def _local(url: str, page_url: str) -> str:
    """Without the host where that is the page's own, so that the rule survives a move."""
    url = without_tracking(url).replace("{", "%7B").replace("}", "%7D")
    origin = "{}://{}/".format(*urlsplit(page_url)[:2])
    return url[len(origin) - 1 :] if url.startswith(origin) else url


def _parts(columns: Sequence[Column], urls: Mapping[int, str]) -> Iterator[tuple[str, list[str]]]:
    """Each placeholder whose value is in most of the addresses, with its value for each record."""
    options = [
        (f"{{{column.path}}}", [unquote(value).strip("/") for value in column.values])
        for column in sorted(columns, key=lambda column: (len(column.names), "slug" not in column.names[-1]))
        if not re.search(r"[{}]", column.path)
        and (len(urls) == 1 or len(set(column.filled)) > 1 or _GROUPING.search("".join(column.names)))
    ]
    options += [
        (f"{{{column.path}:{form}}}", [format_day(value, form) for value in column.values])
        for column in DATE.ranked(columns)
        for form in _DAY_FORMATS
    ]
    addresses = {row: unquote(url) for row, url in urls.items()}
    for placeholder, values in options:
        if sum(bool(values[row]) and values[row] in address for row, address in addresses.items()) >= len(urls) * 0.8:
            yield placeholder, values


def _draft(url: str, row: int, parts: list[tuple[str, list[str]]]) -> str:
    """The address with a placeholder for each of this record's values that stands in it as a whole word."""
    placeholders = {values[row]: placeholder for placeholder, values in reversed(parts) if values[row]}
    if not placeholders:
        return ""
    host, rest = re.split(r"(?<=[^/:])(?=/)|^(?=/)|$", url, maxsplit=1)
    spellings = "|".join(map(_however_quoted, sorted(placeholders, key=len, reverse=True)))
    pattern = rf"(?<![^\W_])(?<!%)(?:{spellings})(?![^\W_])"
    return host + re.sub(pattern, lambda match: placeholders.get(unquote(match[0]), match[0]), rest)


def _however_quoted(value: str) -> str:
    return "".join(
        "(?:{}|(?i:{}))".format(re.escape(letter), "".join(f"%{byte:02x}" for byte in letter.encode()))
        if not (letter.isascii() and letter.isalnum())
        else letter
        for letter in value
    )
