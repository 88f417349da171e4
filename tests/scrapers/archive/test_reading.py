import gzip
import tracemalloc
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.archive.exchange import Exchange
from scrapers.archive.framing import Damage, NotWarc
from scrapers.archive.reading import Answer, read_warc
from scrapers.archive.writing import records_of
from tests.support.warc import png, record, records_in, response, zipped

URLS = [f"https://example.org/{n}" for n in range(3)]
BODIES = [png(n, 30) for n in range(3)]
RECORDS = [response(url, body, "image/png") for url, body in zip(URLS, BODIES, strict=True)]
NOW = datetime(2026, 1, 2, tzinfo=UTC)


def read(data):
    found = list(read_warc(BytesIO(data)))
    answers = {one.exchange.url: one.exchange.body for one in found if isinstance(one, Answer)}
    return answers, [one for one in found if isinstance(one, Damage)]


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]


@pytest.mark.parametrize(
    "data", [b"".join(RECORDS), zipped(*RECORDS), gzip.compress(b"".join(RECORDS))], ids=["plain", "by record", "whole"]
)
def test_plain_files_and_both_kinds_of_gzip_are_read(data):
    assert read(data) == (dict(zip(URLS, BODIES, strict=True)), [])


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Content-Encoding: gzip\r\n", gzip.compress(b"<html>eels")),
        ("Content-Encoding: br\r\n", brotli.compress(b"<html>eels")),
        ("Transfer-Encoding: chunked\r\n", b"6\r\n<html>\r\n4\r\neels\r\n0\r\n\r\n"),
        ("Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n", b"<html>eels"),
    ],
    ids=["gzip", "brotli", "chunked", "already decoded"],
)
def test_bodies_are_decoded(headers, body):
    assert read(response(URLS[0], body, headers=headers)) == ({URLS[0]: b"<html>eels"}, [])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (flipped(RECORDS[1], 900), "digest"),
        (RECORDS[1].replace(b"PNG", b"PNG and more"), "as long as it says"),
        (RECORDS[1].replace(b"Content-Length: ", b"Content-Length: 999999999999"), "cut short"),
        (RECORDS[1].replace(b"Content-Length: ", b"Content-Length: x"), "how long"),
        (RECORDS[1].replace(b"2024-05-06", b"the other day"), "headers"),
        (RECORDS[1].replace(b"WARC-Type", b"WARC-Tape"), "type"),
        (response(URLS[1], b"no gzip", headers="Content-Encoding: gzip\r\n"), "damaged"),
    ],
    ids=["digest", "short", "huge length", "no length", "date", "no type", "encoding"],
)
@pytest.mark.parametrize("join", [lambda *parts: b"".join(parts), zipped], ids=["plain", "gzip"])
def test_a_damaged_record_is_reported_and_the_rest_are_kept(join, bad, reason):
    answers, [damage] = read(join(RECORDS[0], bad, RECORDS[2]))
    assert list(answers) == [URLS[0], URLS[2]]
    assert (damage.offset, damage.url) == (len(join(RECORDS[0])), URLS[1])
    assert reason in damage.reason


@given(st.integers(0, len(zipped(*RECORDS)) - 1))
def test_one_wrong_byte_in_a_gzipped_file_costs_one_record_at_most_and_never_silently(at):
    answers, damage = read(flipped(zipped(*RECORDS), at))
    assert answers.items() <= dict(zip(URLS, BODIES, strict=True)).items()
    assert (len(answers), len(damage)) in ((3, 0), (2, 1))


@given(st.sampled_from([b"".join(RECORDS), zipped(*RECORDS)]), st.integers(0, 9000), st.integers(0, 300), st.binary())
def test_any_splice_gives_records_or_damage_and_never_a_wrong_body(data, at, cut, junk):
    with suppress(NotWarc):
        answers, _ = read(data[:at] + junk + data[at + cut :])
        assert all(answers.get(url, body) == body for url, body in zip(URLS, BODIES, strict=True))


def test_a_file_that_was_cut_off_keeps_its_whole_records():
    answers, [damage] = read(zipped(*RECORDS)[:-500])
    assert (list(answers), damage.url, damage.reason) == (URLS[:2], URLS[2], "It is cut short.")


@pytest.mark.parametrize("data", [b"", b"<html>", gzip.compress(b"some words")], ids=["empty", "html", "gzip"])
def test_another_kind_of_file_is_refused(data):
    with pytest.raises(NotWarc):
        read(data)


def test_a_record_past_the_limit_is_passed_over_without_being_held():
    data = gzip.compress(record(URLS[1], bytes(40 * 2**20)), 1) + zipped(RECORDS[2])
    tracemalloc.start()
    answers, [damage] = read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(answers) == [URLS[2]] and "32 MB" in damage.reason and peak < 8 * 2**20


@given(st.text(), st.text(), st.binary())
def test_whatever_a_site_sends_is_written_as_records_that_warcio_reads(path, value, body):
    exchange = Exchange.of(f"https://me:secret@example.org/{path}", NOW, 200, [("Content-Type", value)], body)
    answer, request = records_in(data := records_of(exchange))
    assert (answer.rec_type, answer.body, answer.url, request.rec_type) == ("response", body, exchange.url, "request")
    assert b"secret" not in gzip.decompress(data) and read(data) == ({exchange.url: body}, [])
