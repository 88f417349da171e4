"""An app's first sync of 10,000 entries, through each API, over one connection and without compression.

CPU time is the server's and its database's. Wall time includes the client's own, which is the same for both.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

import httpx

from benchmarks import clients
from benchmarks.clients import Service, Synced
from benchmarks.miniflux import Miniflux
from benchmarks.nginx import running_nginx
from benchmarks.processes import Cost, free_port, measure
from benchmarks.refresh import check_entries, corpus_to_follow
from benchmarks.report import Results
from benchmarks.setup import Setup
from benchmarks.slashfeed import SlashFeed

FEEDS, ENTRIES = 200, 50
APIS = {"Google Reader": clients.google_reader, "Fever": clients.fever, "Miniflux API": clients.miniflux}


def run(setup: Setup) -> Results:
    print(f"\nFirst sync: always {FEEDS} feeds of {ENTRIES} entries")
    port = free_port()
    corpus, opml = corpus_to_follow(replace(setup, feeds=FEEDS, entries=ENTRIES), port)
    results = Results((SlashFeed.name, Miniflux.name))
    with running_nginx(setup.scratch / "nginx", port) as publisher:
        publisher.serve(corpus.generations[0])
        for turn in setup.turns():
            with turn as reader:
                reader.subscribe(opml)
                reader.refresh()
                with reader.serving() as service:
                    for api, client in APIS.items():
                        synced, cost = first_sync(service, client)
                        check_entries(f"{reader.name}, {api}", synced, corpus.seen[0])
                        print(f"{reader.name}, {api}: {cost.cpu_seconds:.2f} CPU s", file=sys.stderr)
                        results.add(f"First sync, {api}, CPU s", reader.name, cost.cpu_seconds)
                        results.add(f"First sync, {api}, wall s", reader.name, cost.wall_seconds)
    return results


def first_sync(service: Service, client: Callable[[httpx.Client, str], Synced]) -> tuple[Synced, Cost]:
    synced: Synced = []
    # Miniflux would spend time on compressing, which SlashFeed leaves to a reverse proxy.
    plain = {"Accept-Encoding": "identity"}
    with httpx.Client(base_url=service.url, headers=plain, timeout=None, trust_env=False) as http:
        cost = measure(lambda: synced.extend(client(http, service.secret)), *service.processes)
    return synced, cost
