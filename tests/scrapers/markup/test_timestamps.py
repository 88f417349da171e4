from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.markup.timestamps import parse_timestamp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-03-05T14:33:00Z", "2026-03-05T14:33:00+00:00"),
        ("2026-03-05t14:33:00.250z", "2026-03-05T14:33:00.250000+00:00"),
        ("2026-03-05 14:33:00 -0500", "2026-03-05T14:33:00-05:00"),
        ("2026-03-05 14:33:00 +0900 JST", "2026-03-05T14:33:00+09:00"),
        ("2026-3-5T4:33:00+2:00", "2026-03-05T04:33:00+02:00"),
        ("2026-03-05T24:00:00Z", "2026-03-06T00:00:00+00:00"),
        ("\n 2026-03-05 ", "2026-03-05T00:00:00+00:00"),
        ("2026-03", "2026-03-01T00:00:00+00:00"),
        ("2020/1/10 14:33:00", "2020-01-10T14:33:00+00:00"),
        ("2026年3月5日 14:33", "2026-03-05T14:33:00+00:00"),
        ("Thu, 05 Mar 2026 14:33:00 GMT", "2026-03-05T14:33:00+00:00"),
        ("Thurs, 5 March 26 14:33 EST", "2026-03-05T14:33:00-05:00"),
        ("Sun, 05 Jul 2026 14:33:00 BST", "2026-07-05T14:33:00+01:00"),
        ("Thu, 05 Mar 2026 02:33:00 PM PST", "2026-03-05T14:33:00-08:00"),
        ("March 5th, 2026 12:33 a.m.", "2026-03-05T00:33:00+00:00"),
        ("Thu, 05 Mar 2026 14:33:00 GMT+5:30", "2026-03-05T14:33:00+05:30"),
        ("Thu, 05 Mar 2026 14:33:00 +530", "2026-03-05T14:33:00+05:30"),
        ("Thu, 05 Mar 2026 +0000", "2026-03-05T00:00:00+00:00"),
        ("Thu Mar  5 14:33:00 CET 2026", "2026-03-05T14:33:00+01:00"),
        ("Thu Mar 05 2026 14:33:00 GMT-0800 (Pacific Standard Time)", "2026-03-05T14:33:00-08:00"),
        ("mar, 07 abr 2026 14:33:00 +0200", "2026-04-07T14:33:00+02:00"),
        ("dim., 05 juil. 2026 14:33:00 +0200", "2026-07-05T14:33:00+02:00"),
        ("05.03.2026 14:33", "2026-03-05T14:33:00+00:00"),
        ("Thu, 03/05/2026 - 14:33", "2026-03-05T14:33:00+00:00"),
        ("25/03/2026", "2026-03-25T00:00:00+00:00"),
        ("1772721180", "2026-03-05T14:33:00+00:00"),
        ("1772721180000", "2026-03-05T14:33:00+00:00"),
    ],
)
def test_a_date_is_read_with_its_zone(text, expected):
    assert parse_timestamp(text).isoformat() == expected


@pytest.mark.parametrize(
    "text", ["", "soon", "42", "$19.99", "14:33", "2026-02-30", "0001-01-01T00:00:00Z", "5 Mar 2026 61:00", "9" * 500]
)
def test_anything_else_is_no_date(text):
    assert parse_timestamp(text) is None


@given(st.integers(0, 4 * 10**9), st.integers(-48, 56))
def test_both_standard_forms_come_back_unchanged(seconds, quarters):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    assert parse_timestamp(moment.isoformat()) == parse_timestamp(format_datetime(moment)) == moment


@given(st.lists(st.sampled_from([*"0159-+:/., TZ²٣", "2026", "9999", "31", "Dec", "pm", "24:00"]), max_size=14))
def test_any_text_gives_a_usable_moment_or_none(pieces):
    moment = parse_timestamp("".join(pieces))
    assert moment is None or (moment.utcoffset() is not None and moment.astimezone(UTC) == moment)
