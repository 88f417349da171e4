"""Spotting a date in a line of text, before it is known which day it means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import time, timedelta
from functools import lru_cache

from scrapers.markup.calendar_words import AGO_AFTER, AGO_BEFORE, DAYS_AGO, MONTHS, ONE, UNITS, folded

# A byline is shorter than this, and a date far into a longer text is part of its prose.
MAX_TEXT_LENGTH = 300
# What to add to a year of Japan's eras, Taiwan's calendar or Thailand's.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}
_BUDDHIST_ERA = -543

_YEAR = r"(?P<year>(?:19|20|25)\d\d)(?!\d)"
_ANY_YEAR = r"(?P<year>(?:19|20|25)\d\d|['’]\d\d)(?!\d)"
_DAY = r"(?P<day>[0-3]?\d)(?!\d|:\d)(?: ?(?:st|nd|rd|th)|er|o)?"
_NAME = r"(?<![^\W\d])(?P<name>[^\W\d_]{3,12})(?![^\W\d])\.?"
_START = r"(?<![\d.:/-])"
_NUMBER = rf"(?P<count>\d{{1,3}}|\b(?:{'|'.join(ONE)})\b)\+? ?(?P<unit>[^\W\d_]{{1,10}})"
# The first shape that gives a possible date wins, so the fuller ones come first.
_SHAPES = [
    re.compile(shape)
    for shape in (
        rf"(?<!\d){_YEAR} ?(?P<mark>[-/.]) ?(?P<month>[01]?\d) ?(?P=mark) ?(?P<day>[0-3]?\d)(?!\d)",
        rf"(?P<era>{'|'.join(_ERAS)})? ?(?<!\d)(?P<year>\d{{1,4}}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)",
        rf"{_NAME}[ /-]?{_DAY}[ ,./-]{{1,3}}{_ANY_YEAR}",
        rf"(?<!\d){_DAY}[ ./-]{{0,2}}(?:de |of )?{_NAME}[ ,/-]{{0,3}}(?:del? )?{_ANY_YEAR}",
        rf"(?<!\d){_YEAR}[ ,./-]{{1,2}}{_NAME}[ /-]{_DAY}",
        rf"{_START}(?P<day>[0-3]?\d)-{_NAME}-(?P<year>\d\d)(?!\d)",
        rf"(?<![\d.])(?P<first>[0-3]?\d) ?(?P<mark>[-/.]) ?(?P<second>[0-3]?\d) ?(?P=mark) ?{_YEAR}",
        r"(?<![\w./-])(?P<first>[0-3]?\d)(?P<mark>/)(?P<second>[0-3]?\d)/(?P<year>\d\d)(?![\d/])",
        r"(?<![\w./-])(?P<first>[0-3]\d)(?P<mark>[-.])(?P<second>[0-3]\d)(?P=mark)(?P<year>\d\d)(?![\w.-])",
        # A calendar leaf, whose parts stand in boxes of their own.
        rf"^(?P<day>[0-3]?\d) {_YEAR} ?[-/.年] ?(?P<month>[01]?\d)月?$",
        rf"^{_YEAR}[-/.年 ]+(?P<month>[01]?\d)[-/.月 ]+(?P<day>[0-3]?\d)日?$",
        rf"^(?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d) {_YEAR}$",
        rf"^(?P<day>[0-3]?\d) (?P<month>[01]?\d)[-/.月, ]+{_YEAR}$",
        rf"^{_YEAR} {_DAY} {_NAME}$",
        rf"^{_NAME} {_YEAR} {_DAY}$",
        rf"{_NUMBER}\.? (?:{'|'.join(AGO_AFTER)})\b",
        rf"\b(?:{'|'.join(AGO_BEFORE)}) (?:[a-z]{{2,7}} )??{_NUMBER}",
        r"(?P<count>\d{1,3}) ?(?P<unit>[^\W\d_]{1,2}) ?[前전]",
        r"^(?P<count>\d{1,2})(?P<unit>[hdw]|mo)$",
        rf"(?:^|(?<=[·•|:,] )|(?<=ed ))(?P<word>{'|'.join(DAYS_AGO)})(?=$|,| [·•|]| ?\d| (?:at|um|a|alle|om|в|by) )",
        r"(?<!\d)(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        rf"{_START}{_DAY}[ ./-]{{0,2}}(?:de |of )?{_NAME}",
        rf"{_NAME} {_DAY}(?![\w%])",
        r"^(?P<month>[01]\d)[-/](?P<day>[0-3]\d)(?: \d\d:\d\d)?$",
        rf"{_NAME},? (?:de )?{_YEAR}",
        rf"^{_YEAR} ?[年년/-] ?(?P<month>[01]?\d) ?[月월]?$",
    )
]
_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b)?")
_DIGIT = re.compile(r"\d")
_IN_URL = re.compile(
    r"[/_=-](?P<year>(?:19|20)\d\d)(?P<mark>[/_-]?)(?P<month>0[1-9]|1[0-2])(?P=mark)(?P<day>[0-3]\d)(?![\da-z])"
)


@dataclass(frozen=True, slots=True)
class WrittenDate:
    """A part that the text leaves out is zero."""

    year: int = 0
    month: int = 0
    day: int = 0
    clock: time | None = None
    ago: timedelta | None = None
    # The mark between the numbers of a date such as 05/01/2026, in which `day` and `month` may be the other way round.
    unordered: str = ""
    # How many characters of the text it takes up.
    length: int = 0

    @property
    def is_complete(self) -> bool:
        return bool(self.year and self.day)


@lru_cache(maxsize=4096)
def find_date(text: str) -> WrittenDate | None:
    """The fullest date in a short text. Quick enough to try on every line of a page."""
    line = folded(" ".join(text[: MAX_TEXT_LENGTH * 2].split())[:MAX_TEXT_LENGTH])
    if not _DIGIT.search(line) and not _may_be_relative(line):
        return None
    for match in _matches(line):
        if found := _written(match):
            return replace(found, clock=_clock(line), length=len(match[0])) if found.day else found
    return None


def date_in_url(url: str) -> WrittenDate | None:
    match = _IN_URL.search(url)
    return _written(match) if match else None


def _may_be_relative(line: str) -> bool:
    return len(line) < 60 and (any(word in line for word in DAYS_AGO) or not UNITS.keys().isdisjoint(line.split()))


def _matches(line: str) -> Iterator[re.Match[str]]:
    names_month = not MONTHS.keys().isdisjoint(re.findall(r"[^\W\d_]+", line))
    for shape in _SHAPES:
        if names_month or "name" not in shape.groupindex:
            yield from shape.finditer(line)


def _written(match: re.Match[str]) -> WrittenDate | None:
    parts, length = match.groupdict(), len(match[0])
    if "word" in parts:
        return WrittenDate(ago=timedelta(days=DAYS_AGO[parts["word"]]), length=length)
    if "unit" in parts:
        count = int(parts["count"]) if parts["count"].isdecimal() else 1
        return WrittenDate(ago=UNITS[parts["unit"]] * count, length=length) if parts["unit"] in UNITS else None
    year = _year(parts["year"], parts.get("era")) if "year" in parts else 0
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        return WrittenDate(year, second, first, unordered=parts["mark"]) if 0 < min(first, second) <= 12 else None
    month = MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["month"])
    day = int(parts.get("day", 0))
    is_possible = 1 <= month <= 12 and ("day" not in parts or 1 <= day <= 31)
    return WrittenDate(year, month, day, length=length) if is_possible else None


def _year(text: str, era: str | None) -> int:
    year = int(text.lstrip("'’"))
    if era:
        return year + _ERAS[era]
    if year < 100:
        return year + (2000 if year < 70 else 1900)
    return year + _BUDDHIST_ERA if year >= 2500 else year


def _clock(line: str) -> time | None:
    match = _CLOCK.search(line)
    if not match:
        return None
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[4]:
        hour = hour % 12 + (12 if match[4] == "p" else 0)
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None
