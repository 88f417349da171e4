from datetime import UTC, datetime

import pytest

from benchmarks.corpus import write_corpus
from benchmarks.processes import BenchmarkError
from benchmarks.refresh import check_entries
from benchmarks.report import Results, table
from scrapers.page import Page
from scrapers.syndication.parse import parse_feed


def test_the_corpus_holds_what_it_says_and_each_feed_gains_one_entry(tmp_path):
    corpus = write_corpus(
        tmp_path, feeds=4, entries=3, address="http://{}:1", seed=1, today=datetime(2026, 1, 1, tzinfo=UTC)
    )
    items = []
    for generation, seen, count in zip(corpus.generations, corpus.seen, (12, 16), strict=True):
        for path in generation.iterdir():
            items += parse_feed(Page("", path.read_bytes()), [item.fingerprint for item in items]).items
        assert len(items) == count
        check_entries("Reading", [(item.url, item.title) for item in items], seen)


@pytest.mark.parametrize("stored", [[], [("url", "other")], [("url", "title")] * 2])
def test_a_reader_that_stored_anything_else_fails_the_run(stored):
    with pytest.raises(BenchmarkError):
        check_entries("Reading", stored, frozenset({("url", "title")}))


def test_the_ratio_is_of_the_medians():
    results = Results(("Ours", "Peer"), {"Work": {"Ours": [1, 2, 9], "Peer": [8, 6, 7]}})
    assert table(results).splitlines()[-1].split("|")[2:5] == [
        " 2.00 (1.00 to 9.00) ",
        " 7.00 (6.00 to 8.00) ",
        " 3.50        ",
    ]
