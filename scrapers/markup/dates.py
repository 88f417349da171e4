"""Dates as pages write them for people. One that names no zone is taken as UTC."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from itertools import pairwise

from scrapers.markup.calendar_words import LANGUAGES
from scrapers.markup.date_shapes import WrittenDate, find_date
from scrapers.markup.timestamps import parse_timestamp

# A site east of us is already in tomorrow.
_CLOCK_SKEW = timedelta(days=1)
# dateparser takes milliseconds for each text, so a long list gets it for its first cards only.
MAX_SLOW_READINGS = 200
# In a list that runs from new to old, a date with no year that lies this far after the one above is of the year before.
_YEAR_TURN = timedelta(days=45)
_YEAR_FIRST_LANGUAGES = ("zh", "ja", "ko", "hu")
_MONTH_FIRST_LANGUAGES = ("en-us", "en-ph", *_YEAR_FIRST_LANGUAGES)

_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_SHORT_TRIPLE = re.compile(r"^[\[( ]?(\d\d)[-./](?:0\d|1[0-2])[-./]([0-3]\d)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)")
_MACHINE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d|(?:\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d")
# dateparser would also accept "42" and "$19.99".
_WORDS_AND_NUMBER = re.compile(r"(?=.*\d)(?=.*[^\W\d_]).{5,50}")


@dataclass(frozen=True, slots=True)
class Reading:
    moment: datetime
    # It depends on when it is read: "3 days ago", or a day with no year.
    is_relative: bool = False


@dataclass(frozen=True)
class Readings:
    dates: tuple[Reading | None, ...]
    # Nothing settled whether 02/12 is in February or December.
    is_ambiguous: bool = False


def read_date(text: str, language: str = "") -> datetime | None:
    reading = read_dates([text], language).dates[0]
    return reading.moment if reading else None


def read_dates(texts: Sequence[str], language: str = "", now: datetime | None = None) -> Readings:
    """The dates of one list, which settle between them the order of day and month, and any year left out."""
    now = now or datetime.now(UTC)
    language = language.strip().lower().replace("_", "-")
    texts = _with_centuries(texts, language, now)
    exact = [machine_date(text) for text in texts]
    written = [None if moment else find_date(text) for text, moment in zip(texts, exact, strict=True)]
    month_first, is_ambiguous = _settle_order([date for date in written if date and date.unordered], language, now)
    readings: list[Reading | None] = []
    for position, (text, moment, date) in enumerate(zip(texts, exact, written, strict=True)):
        reading = Reading(moment) if moment else _reading(date, month_first, now) if date else None
        if not (moment or (date and date.is_complete)) and position < MAX_SLOW_READINGS:
            reading = _in_rarer_language(text, language, now) or reading
        readings.append(reading)
    yearless = [position for position, date in enumerate(written) if date and date.day and not date.year]
    return Readings(tuple(_turn_years(readings, yearless)), is_ambiguous)


def machine_date(text: str) -> datetime | None:
    """The moment in a timestamp, or in a count of seconds or milliseconds since 1970."""
    text = text.strip()
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if compact := _COMPACT.fullmatch(text):
        return parse_timestamp("-".join(compact.groups()))
    return parse_timestamp(text) if _MACHINE.match(text) else None


def _with_centuries(texts: Sequence[str], language: str, now: datetime) -> Sequence[str]:
    """Spell out the year of dates such as 25.02.19, where it comes first: it is the part that varies least."""
    triples = [found for text in texts if (found := _SHORT_TRIPLE.match(text))]
    if not triples or any(int(found[1]) > now.year % 100 for found in triples):
        return texts
    firsts, lasts = ({found[part] for found in triples} for part in (1, 2))
    is_year_first = language.startswith(_YEAR_FIRST_LANGUAGES) or len(firsts) < len(lasts) > 2
    return (
        [_SHORT_TRIPLE.sub(lambda found: "20" + found[0].lstrip("[( "), text) for text in texts]
        if is_year_first
        else texts
    )


def _reading(date: WrittenDate, month_first: bool, now: datetime) -> Reading | None:
    if date.ago is not None:
        return Reading(now - date.ago, is_relative=True)
    month, day = (date.day, date.month) if date.unordered and month_first else (date.month, date.day or 1)
    if month > 12:
        month, day = day, month
    # Back far enough to meet a 29 February.
    for year in [date.year] if date.year else range(now.year + 1, now.year - 5, -1):
        try:
            moment = datetime.combine(datetime(year, month, day, tzinfo=UTC), date.clock or time(), UTC)
        except ValueError:
            continue
        if date.year or moment <= now + _CLOCK_SKEW:
            return Reading(moment, is_relative=not date.year)
    return None


def _settle_order(dates: list[WrittenDate], language: str, now: datetime) -> tuple[bool, bool]:
    """Whether the month comes first, and whether that is a guess."""
    day_first, month_first = sum(date.day > 12 for date in dates), sum(date.month > 12 for date in dates)
    if day_first != month_first or all(date.day == date.month for date in dates):
        return month_first > day_first, False
    if language not in ("", "en"):
        # Templates say "en-US" wherever their site is, so it is only the last resort.
        if language != "en-us":
            return language.startswith(_MONTH_FIRST_LANGUAGES), False
    elif dates[0].unordered == "." and not language:
        return False, False
    (disorder, span), (swapped_disorder, swapped_span) = (_oddness(dates, swap, now) for swap in (False, True))
    if disorder != swapped_disorder:
        return swapped_disorder < disorder, False
    if language == "en-us":
        return True, True
    return swapped_span < span if span != swapped_span else language == "en" and dates[0].unordered == "/", True


def _oddness(dates: list[WrittenDate], month_first: bool, now: datetime) -> tuple[int, timedelta]:
    """How many dates would be out of order or yet to come, and how long a time they would span."""
    moments = [reading.moment for date in dates if (reading := _reading(date, month_first, now))] or [now]
    rises, falls = sum(a < b for a, b in pairwise(moments)), sum(a > b for a, b in pairwise(moments))
    return min(rises, falls) + sum(moment > now + _CLOCK_SKEW for moment in moments), max(moments) - min(moments)


def _turn_years(readings: list[Reading | None], yearless: list[int]) -> list[Reading | None]:
    """Count back through the years of an archive whose dates have none."""
    dated = [(position, reading) for position in yearless if (reading := readings[position])]
    falls = sum(above.moment >= below.moment for (_, above), (_, below) in pairwise(dated))
    if falls * 3 < (len(dated) - 1) * 2:
        return readings
    years_back = 0
    for (_, above), (position, below) in pairwise(dated):
        # The first card may be an old one that is pinned.
        years_back += below.moment - above.moment > _YEAR_TURN and above is not dated[0][1]
        moment = below.moment
        if years_back and (moment.month, moment.day) != (2, 29) and years_back < moment.year:
            readings[position] = replace(below, moment=moment.replace(year=moment.year - years_back))
    return readings


def _in_rarer_language(text: str, language: str, now: datetime) -> Reading | None:
    code, text = language.partition("-")[0], " ".join(text.split())
    if not code or code in LANGUAGES or not _WORDS_AND_NUMBER.fullmatch(text):
        return None
    moment = _ask_dateparser(text, code, now.replace(minute=0, second=0, microsecond=0, tzinfo=None))
    return Reading(moment, is_relative=not re.search(r"\d{4}", text)) if moment else None


@lru_cache(maxsize=1024)
def _ask_dateparser(text: str, language: str, now: datetime) -> datetime | None:
    import dateparser

    try:
        moment = dateparser.parse(
            text, languages=[language], settings={"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past", "TIMEZONE": "UTC"}
        )
    except ValueError, OverflowError:  # A language that it does not know, or a year out of range.
        return None
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC)
