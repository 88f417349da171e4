"""Polling every feed: for the first time, with one new entry in each, and with nothing new.

Each figure is of one whole command, its start-up and its database included. Subscribing is not counted.
"""

import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urljoin

from benchmarks.corpus import Corpus, write_corpus
from benchmarks.miniflux import Miniflux
from benchmarks.nginx import running_nginx
from benchmarks.processes import BenchmarkError, free_port
from benchmarks.report import Results
from benchmarks.setup import Setup
from benchmarks.slashfeed import SlashFeed
from scrapers.syndication.opml import write_opml
from scrapers.syndication.outline import Outline

# The work, the generation of the corpus that is served for it, and the status that every feed must answer.
STEPS = (("First import", 0, 200), ("One new entry in each feed", 1, 200), ("Nothing changed", 1, 304))


def run(setup: Setup) -> Results:
    port = free_port()
    corpus, opml = corpus_to_follow(setup, port)
    results = Results((SlashFeed.name, Miniflux.name))
    with running_nginx(setup.scratch / "nginx", port) as publisher:
        for turn in setup.turns():
            with turn as reader:
                reader.subscribe(opml)
                for work, generation, status in STEPS:
                    publisher.serve(corpus.generations[generation])
                    cost = reader.refresh()
                    step = f"{reader.name}, {work.lower()}"
                    check_entries(step, reader.stored(), corpus.seen[generation])
                    if (answers := publisher.answers()) != {status: setup.feeds}:
                        raise BenchmarkError(f"{step}: each feed should answer {status} once, not {dict(answers)}.")
                    print(f"{step}: {cost.cpu_seconds:.2f} CPU s", file=sys.stderr)
                    results.add(f"{work}, CPU s", reader.name, cost.cpu_seconds)
                    results.add(f"{work}, wall s", reader.name, cost.wall_seconds)
    return results


def corpus_to_follow(setup: Setup, port: int) -> tuple[Corpus, Path]:
    """With an OPML file of its feeds."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    folder, opml = setup.scratch / "feeds", setup.scratch / "feeds.opml"
    corpus = write_corpus(folder, feeds=setup.feeds, entries=setup.entries, port=port, seed=setup.seed, today=today)
    outlines = (Outline(url, title=url, site_url=urljoin(url, "/")) for url in corpus.feed_urls)
    opml.write_text(write_opml(outlines), encoding="utf-8")
    return corpus, opml


def check_entries(step: str, stored: list[tuple[str, str]], expected: frozenset[tuple[str, str]]) -> None:
    """Both readers are held to the corpus itself, and so to each other."""
    missing, extra = expected - set(stored), Counter(stored) - Counter(expected)
    if missing or extra:
        example = min(missing or extra)
        raise BenchmarkError(
            f"{step}: {len(missing)} entries are missing and {extra.total()} extra, such as {example}."
        )
