"""An app's first sync of 10,000 entries, through each API, over one connection and without compression.

CPU time is the server's and its database's. Wall time includes the client's own, which is the same for both.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

import httpx

from benchmarks import clients
from benchmarks.clients import Synced
from benchmarks.processes import Cost, measure
from benchmarks.publisher import publishing
from benchmarks.reader import Reader
from benchmarks.refresh import check_entries, imported
from benchmarks.report import Results
from benchmarks.setup import Setup

FEEDS, ENTRIES = 200, 50
APIS = {"Google Reader": clients.google_reader, "Fever": clients.fever, "Miniflux API": clients.miniflux}


def run(setup: Setup) -> Results:
    print(f"\nFirst sync: always {FEEDS} feeds of {ENTRIES} entries")
    results = Results(setup.readers)
    with publishing(replace(setup, feeds=FEEDS, entries=ENTRIES)) as publisher:
        for name in setup.turns():
            with setup.running(name, publisher.trust) as reader:
                publisher.serve(0)
                imported(reader, publisher)
                reader.settle()
                for api, client in APIS.items():
                    synced, cost = first_sync(reader, client)
                    check_entries(f"{name}, {api}", synced, publisher.corpus.seen[0])
                    print(f"{name}, {api}: {cost.cpu_seconds:.2f} CPU s", file=sys.stderr)
                    results.add(f"First sync, {api}, CPU s", name, cost.cpu_seconds)
                    results.add(f"First sync, {api}, wall s", name, cost.wall_seconds)
    return results


def first_sync(reader: Reader, client: Callable[[httpx.Client, str], Synced]) -> tuple[Synced, Cost]:
    synced: Synced = []
    with reader.client() as http:
        cost = measure(lambda: synced.extend(client(http, reader.tokens[0])), *reader.processes)
    return synced, cost
