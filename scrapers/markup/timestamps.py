"""Dates that a machine wrote: ISO 8601, RFC 822, and the ways in which publishers misspell them."""

import re
from datetime import UTC, datetime, timedelta, timezone

from scrapers.markup.calendar_words import MONTHS, folded

# The longest real form, JavaScript's with the zone's name in brackets, has about 70 characters.
MAX_LENGTH = 120
# Year 1 and the like stand for "no date" in several languages, and overflow when moved to another zone.
YEARS = range(1000, 9000)

# Hours east of Greenwich. A name that several zones share has the meaning that RFC 822 or most feeds give it.
_ZONE_NAMES = {
    -10: "hst", -9: "akst", -8: "pst akdt pt", -7: "mst pdt mt", -6: "cst mdt ct", -5: "est cdt et", -4: "edt ast",
    -3.5: "nst", -3: "adt brt art", -2.5: "ndt", -2: "brst", 0: "z ut utc gmt wet", 1: "bst cet met mez west wat",
    2: "cest mest mesz eet sast cat", 3: "eest msk eat idt trt", 3.5: "irst", 4: "msd gst", 5: "pkt", 5.5: "ist",
    7: "wib ict", 8: "hkt sgt awst pht myt", 9: "jst kst", 9.5: "acst", 10: "aest", 10.5: "acdt", 11: "aedt",
    12: "nzst", 13: "nzdt",
}  # fmt: skip
_ZONES = {name: timedelta(hours=hours) for hours, names in _ZONE_NAMES.items() for name in names.split()}

_CLOCK = re.compile(
    r"(?<![\d:+])(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    r" ?\(?(?P<zone>[a-z]{1,4}(?![a-z]))? ?(?:(?P<sign>[+-])+ ?(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?!\d))?"
)
_MONTH = r"(?P<month>[^\W\d]{3,})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_CALENDARS = tuple(
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_DAY}[ ./-]*(?:de |of )?{_MONTH}[ .,/-]*(?:de )?(?P<year>\d{{4}}|\d\d)",
        r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)",
        rf"{_MONTH}[ .,-]*{_DAY}[ ,-]+(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[ /-]{_MONTH}[ /-]{_DAY}",
        r"(?P<day>\d\d?)[. -](?P<month>\d\d?)月?[. -](?P<year>\d{4})",
        # Slashes are the American habit: Drupal writes its feeds' dates so.
        r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})",
    )
)
_YEAR_OR_MONTH = re.compile(r"(?P<year>(?:19|20)\d\d)(?:-(?P<month>\d\d))?")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


def parse_timestamp(text: str) -> datetime | None:
    """The moment in its stated zone, which is UTC where none is stated. None for anything but a date."""
    text = text.strip()
    if len(text) > MAX_LENGTH:
        return None
    try:
        moment = _standard(text) or _misspelt(" ".join(text.lower().split()))
    except ValueError:
        return None
    if moment is None or moment.year not in YEARS:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _standard(text: str) -> datetime | None:
    # fromisoformat takes any character between the date and the time, and so misreads a run of digits.
    if text.isdigit() and len(text) > len("20260305"):
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _misspelt(text: str) -> datetime | None:
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if period := _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(period["year"]), int(period["month"] or 1), 1, tzinfo=UTC)
    clock = _CLOCK.search(text)
    day = _day(f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text)
    if day is None or day.year not in YEARS or clock is None:
        return day
    return day.replace(tzinfo=_zone(clock)) + _time_of_day(clock)


def _day(text: str) -> datetime | None:
    for calendar in _CALENDARS:
        if not (found := calendar.search(text)):
            continue
        year, name, day = int(found["year"]), found["month"], int(found["day"])
        if len(found["year"]) == 2:
            year += 2000 if year < 70 else 1900
        if name.isdecimal():
            month = int(name)
            return datetime(year, *((day, month) if month > 12 else (month, day)), tzinfo=UTC)
        # Templates often write an RFC 822 date with the month in the server's own language.
        if month := MONTHS.get(name := folded(name)) or MONTHS.get(name[:4]) or MONTHS.get(name[:3], 0):
            return datetime(year, month, day, tzinfo=UTC)
    return None


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, minute, second = int(clock["hour"]), int(clock["minute"]), int(clock["second"] or 0)
    if hour > 24 or minute > 59 or second > 60:
        raise ValueError("not a time of day")
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    return timedelta(seconds=hour * 3600 + minute * 60 + second + float(f"0.{clock['fraction'] or 0}"))


def _zone(clock: re.Match[str]) -> timezone:
    if not clock["sign"]:
        return timezone(_ZONES.get(clock["zone"], timedelta()))
    offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    return timezone(-offset if clock["sign"] == "-" else offset)
