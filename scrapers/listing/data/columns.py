"""A list of records seen as a table, and which of its columns hold a post's title, link, date and so on."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from scrapers.listing.data.paths import child_path
from scrapers.listing.data.values import scalar
from scrapers.listing.rules import DATA_PREFIX
from scrapers.markup.date_shapes import find_date
from scrapers.markup.dates import machine_date

# Enough records to tell the columns apart, and enough depth for WordPress's _embedded.author[0].name.
SAMPLE_SIZE = 30
MAX_FIELD_DEPTH = 6
MAX_COLUMNS = 300

# Keys that only say in which form their parent is given: title.rendered, slug.current, title."en-US".
_FORM = re.compile(r"rendered|text|plaintext|simpletext|value|current|html|raw|t|runs|iso|seconds|en|enus|engb|default")
# Objects inside a post that have titles, links and dates of their own.
_FOREIGN = re.compile(
    r"author|user|owner|creator|categor|tag|topic|term|image|thumb|cover|media|photo|avatar|icon|logo|asset|seo|yoast"
    r"|related|parent|prev|next|series|publisher|section|comment|highlight|translation|localization|breadcrumb"
)
_LINK = re.compile(r"(?:https?://|\.{0,2}/)\S*|[^\s:]+\.(?:html?|php|aspx?)(?:[?#]\S*)?")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b", re.IGNORECASE)
_NOT_PICTURES = {"links", "link", "permalink", "guid"}
_API_LINK = re.compile(r"//api\.|/api/|/wp-json/|\.json\b")


@dataclass(frozen=True)
class Column:
    path: str
    # The keys on the path, in lower case and without punctuation.
    names: tuple[str, ...]
    # One for each record, empty where it has none.
    values: list[str]

    @property
    def selector(self) -> str:
        return DATA_PREFIX + self.path

    @cached_property
    def filled(self) -> list[str]:
        return [value for value in self.values if value]

    @property
    def is_foreign(self) -> bool:
        return any(_FOREIGN.search(name) for name in self.names[:-1])

    @property
    def is_distinct(self) -> bool:
        return len(set(self.filled)) > len(self.filled) * 0.6

    def mostly(self, test: Callable[[str], object]) -> bool:
        return sum(bool(test(value)) for value in self.filled) >= len(self.filled) * 0.8


@dataclass(frozen=True)
class Role:
    """`names` are patterns for a column's name, the likeliest first. `share` of the records must have a value."""

    names: tuple[str, ...]
    fits: Callable[[Column], bool]
    share: float
    # Whether the names are matched against the whole path, which may then lead into another object.
    is_nested: bool = False

    def ranked(self, columns: Sequence[Column]) -> list[Column]:
        ranks = [(rank, column) for column in columns if (rank := self._rank(column))]
        return [column for _, column in sorted(ranks, key=lambda pair: pair[0]) if self.fits(column)]

    def best(self, columns: Sequence[Column]) -> Column | None:
        return next(iter(self.ranked(columns)), None)

    def _rank(self, column: Column) -> tuple[int, int, int] | None:
        if len(column.filled) < len(column.values) * self.share or (column.is_foreign and not self.is_nested):
            return None
        place = _place_among(self.names, ".".join(column.names) if self.is_nested else column.names[-1])
        return None if place is None else (place, len(column.names), -len(column.filled))


def columns_of(records: Sequence[Any]) -> list[Column]:
    columns: dict[str, Column] = {}
    for row, record in enumerate(records):
        for path, names, value in islice(_cells(record, "", (), 0), MAX_COLUMNS):
            if path not in columns and len(columns) < MAX_COLUMNS:
                columns[path] = Column(path, names, [""] * len(records))
            if path in columns:
                columns[path].values[row] = value
    return list(columns.values())


@lru_cache(maxsize=4096)
def plain_name(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _cells(value: Any, path: str, names: tuple[str, ...], depth: int) -> Iterator[tuple[str, tuple[str, ...], str]]:
    if depth > MAX_FIELD_DEPTH:
        return
    if isinstance(value, dict):
        for key, member in value.items():
            name = plain_name(key[:100])
            named = names if names and _FORM.fullmatch(name) else (*names, name)
            yield from _cells(member, child_path(path, key), named, depth + 1)
    elif isinstance(value, list):
        # A list of titles under a post is its translations or its sections, not the post's own.
        if value and names and (len(value) == 1 or _FOREIGN.search(names[-1]) or not isinstance(value[0], dict)):
            yield from _cells(value[0], child_path(path, 0), names, depth + 1)
    elif names and (text := scalar(value[:2000] if isinstance(value, str) else value)):
        yield path, names, text


@lru_cache(maxsize=8192)
def _place_among(patterns: tuple[str, ...], name: str) -> int | None:
    return next((place for place, pattern in enumerate(patterns) if re.fullmatch(pattern, name)), None)


def _is_words(column: Column) -> bool:
    return column.mostly(lambda value: not _LINK.fullmatch(value) and re.search(r"[^\W\d_]|\d\.\d", value))


def _is_date(value: str) -> bool:
    if moment := machine_date(value):
        return moment.year >= 1990
    return len(value) < 40 and not value.isdecimal() and "/" not in value[:1] and find_date(value) is not None


def _is_page_link(value: str) -> bool:
    return bool(_LINK.fullmatch(value)) and not _PICTURE.search(value) and not _API_LINK.search(value)


TITLE = Role(
    (
        "title|headline",
        "(?:post|article|story|entry|page|display|news|blog|item)(?:title|headline)|titletext|heading|hed|subject",
        "tit(?:el|re|ulo|olo)|título|tytul|заголовок|标题|タイトル",
        "name|tagname|version",
    ),
    lambda column: column.is_distinct and _is_words(column),
    share=0.6,
)
LINK = Role(
    (
        "permalink|htmlurl|weburl|canonical(?:url)?|(?:post|article|story|page|public|full|absolute)(?:url|link)",
        "url|link|href",
        "uri|path|pathname|route|relpermalink|to|mainentityofpage|slug|fullslug",
        "item|id|guid|(?!.*(?:image|img|thumb|icon|avatar|edit|audio|video|comment|author)).*(?:url|link|href|path)",
    ),
    lambda column: column.is_distinct and column.mostly(_is_page_link),
    share=0.6,
)
SLUG = Role(
    ("slug|urlslug|postslug|fullslug", "handle|uid|alias|urlkey|permalink|path", "id|objectid|postid|articleid|uuid"),
    lambda column: column.is_distinct and column.mostly(re.compile(r"[^\s:]{1,200}").fullmatch),
    share=0.8,
)
DATE = Role(
    (
        "dategmt|(?:first)?(?:date)?(?:publish(?:ed)?|publication|pub|post(?:ed)?|release[d]?)(?:at|on|date|time)?",
        "date|datetime|displaydate|datum|fecha",
        ".*publi(?:sh|cat).*|(?:date)?creat(?:ed|ion|e)(?:at|on|utc|date|time)?|time|timestamp|ts",
        "(?!.*(?:updat|modif|edit|expir|end|last|delet)).*(?:date|time|at)",
        ".*(?:updat|modif|edit|lastmod).*",
    ),
    lambda column: column.mostly(_is_date),
    share=0.5,
)
SUMMARY = Role(
    (
        "(?:custom|post)?excerpt|summary|abstract|teaser|standfirst|dek|lead|intro|snippet|brief|blurb|perex",
        "(?:short)?description|desc|subtitle|subheadline|preview|resumen|beschreibung",
        "contenthtml|bodyhtml|html|content|body|articlebody|contenttext|selftext|storytext|text",
    ),
    _is_words,
    share=0.3,
)
IMAGE = Role(
    (r"(?!.*(?:author|avatar|user|logo|icon|blur|placeholder)).*(?:image|img|thumb|cover|hero|photo|picture|media).*",),
    lambda column: (
        column.mostly(_LINK.fullmatch) and (column.mostly(_PICTURE.search) or not _NOT_PICTURES & set(column.names))
    ),
    share=0.3,
    is_nested=True,
)
AUTHOR = Role(
    (
        r"(?:\w+\.)*(?:primary)?(?:authors?|byline|creator|writer)(?:\.(?:data|attributes|node|nodes|fields))*"
        r"(?:\.?(?:display|full)?name)?",
        r"(?:\w+\.)*(?:(?:authors?|user)\.(?:name|login|username|title)|by|autor|auteur)",
    ),
    # Some APIs give an author's id under this name.
    lambda column: (
        _is_words(column)
        and column.mostly(lambda value: len(value) < 100 and not re.search(r"\d.*\d.*\d.*\d.*\d", value))
    ),
    share=0.3,
    is_nested=True,
)


def usual_selectors(columns: Sequence[Column]) -> dict[str, str]:
    """For each field of a rule, the column whose name and values suggest it."""
    roles = {"title": TITLE, "url": LINK, "date": DATE, "summary": SUMMARY, "image": IMAGE, "author": AUTHOR}
    return {f"{name}_selector": column.selector for name, role in roles.items() if (column := role.best(columns))}
