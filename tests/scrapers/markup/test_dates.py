from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapers.markup.dates import read_date, read_dates

NOW = datetime(2026, 12, 20, 12, tzinfo=UTC)


def days(texts, language=""):
    return [reading and str(reading.moment.date()) for reading in read_dates(texts, language, NOW).dates]


@pytest.mark.parametrize(
    "text",
    [
        "Posted on Sunday, March 3rd, 2024 by Ann",
        "3. März 2024",
        "3 mars 2024",
        "3 de marzo de 2024",
        "3 марта 2024 г.",
        "03-Mar-24",
        "Mar 3 '24",
        "2024年3月3日",
        "令和6年3月3日",
        "2024. 3. 3.",
        "２０２４/０３/０３",
        "03 2024-03",
        "20240303",
        "1709467200",
        "1709467200000",
    ],
)
def test_a_day_is_read_however_it_is_written(text):
    assert read_date(text).date() == date(2024, 3, 3)


def test_a_time_and_a_zone_are_kept():
    assert read_date("March 3, 2024 at 4:05 pm") == datetime(2024, 3, 3, 16, 5, tzinfo=UTC)
    assert read_date("2024-03-03T10:00:00+02:00") == datetime(2024, 3, 3, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("3 days ago", "2026-12-17"),
        ("a week ago", "2026-12-13"),
        ("vor 3 Tagen", "2026-12-17"),
        ("il y a 2 jours", "2026-12-18"),
        ("3天前", "2026-12-17"),
        ("2d", "2026-12-18"),
        ("Yesterday at 10:00", "2026-12-19"),
        ("Jan 5", "2026-01-05"),
        ("Dec 28", "2025-12-28"),
        ("Feb 29", "2024-02-29"),
    ],
)
def test_a_date_that_depends_on_today_lies_in_the_past_and_is_marked(text, day):
    assert days([text]) == [day]
    assert read_dates([text], now=NOW).dates[0].is_relative


@pytest.mark.parametrize("text", ["", "42", "$19.99", "v1.2.3", "10.0.19041", "5 min read", "May", "31 February 2024"])
def test_other_numbers_and_words_are_not_dates(text):
    assert read_date(text, "en") is None


def test_a_rarer_language_is_read_when_the_page_names_it():
    assert days(["2024. március 3."], "hu") == ["2024-03-03"]
    assert read_date("3 things", "no-such") is None


@pytest.mark.parametrize(
    ("texts", "language", "first", "is_ambiguous"),
    [
        (["02/11/2026", "25/10/2026"], "en-US", "2026-11-02", False),
        (["02/11/2026", "01/25/2026"], "de", "2026-02-11", False),
        (["05.01.2026"], "de", "2026-01-05", False),
        (["02/11/2026"], "en-GB", "2026-11-02", False),
        (["03/01/2026", "02/11/2026", "01/05/2026"], "en", "2026-03-01", False),
        (["07/12/2026", "04/12/2026", "02/12/2026"], "", "2026-12-07", True),
        (["12/07/2026", "12/04/2026", "12/02/2026"], "en", "2026-12-07", True),
        (["02/11/2026"], "en-US", "2026-02-11", True),
    ],
)
def test_day_and_month_are_settled_by_all_the_cards_and_the_language(texts, language, first, is_ambiguous):
    assert days(texts, language)[0] == first
    assert read_dates(texts, language, NOW).is_ambiguous == is_ambiguous


def test_a_list_without_years_counts_back_through_them():
    assert days(["Mar 9", "Feb 1", "Nov 3", "Jun 2"]) == ["2026-03-09", "2026-02-01", "2025-11-03", "2025-06-02"]


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y/%m/%d", "%d.%m.%Y"]))
def test_every_day_survives_being_written_and_read(day, pattern):
    assert read_date(day.strftime(pattern)).date() == day


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"0129 ./-:年月日٣²", "may", "2024", " years ago", "999"]), max_size=12).map("".join))
def test_any_text_gives_a_moment_with_a_zone_or_nothing(text):
    moment = read_date(text)
    assert moment is None or moment.tzinfo
