"""Nothing lost and nothing twice, whatever dies. FAULT_KILLS=50 FAULT_FEEDS=200 gives the long form."""

import json
import os
import random
import time
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest

from tests.end_to_end.newsroom import Newsroom, catch_up, make_due
from tests.sample_site import APP_RULES, build
from tests.support.browserless import running_browserless
from tests.support.instance import Instance
from tests.support.parts import free_port, wait_for
from tests.support.postgres import postgres_query

pytestmark = pytest.mark.slow

KILLS, FEEDS = int(os.environ.get("FAULT_KILLS", 8)), int(os.environ.get("FAULT_FEEDS", 40))
SEED = int(os.environ.get("FAULT_SEED", 1))
VICTIMS = ("worker", "web", "supervisor", "worker", "sidecar", "worker", "any", "any")


@pytest.fixture
def newsroom(make_server):
    return Newsroom([make_server(f"127.0.0.{number}") for number in range(2, 6)], FEEDS)


def kill(instance, victim, chance):
    with suppress(psutil.Error, IndexError):
        supervisor = psutil.Process(instance.process.pid)
        family = supervisor.children(recursive=True)
        port = httpx.URL(instance.url).port
        serving = [p for p in family if any(c.laddr and c.laddr.port == port for c in p.net_connections("tcp"))]
        busy = {pid for (pid,) in instance.query("SELECT pid FROM feeds_lease")}
        pools = {
            "supervisor": [supervisor],
            "web": [p for p in serving if p.num_threads() > 2] or serving,
            "worker": [p for p in family if p.pid in busy] or [p for p in family if p.ppid() != supervisor.pid],
            "any": family,
        }
        chance.choice(pools[victim]).kill()
    if victim == "supervisor":
        instance.process.wait()
        wait_for(lambda: not instance.processes())
        instance.serve()


def mark_some(api, chance, read, starred):
    """Only what the server acknowledged is expected to last."""
    with suppress(httpx.TransportError):
        listed = api.get("/entries", params={"status": "unread", "limit": 50})
        for entry in chance.sample(unread := listed.json().get("entries", []), min(3, len(unread))):
            if api.put("/entries", json={"entry_ids": [entry["id"]], "status": "read"}).is_success:
                read.add(entry["id"])
                if api.put(f"/entries/{entry['id']}/bookmark").is_success:
                    starred.add(entry["id"])


def test_killing_any_process_at_any_time_loses_nothing(tmp_path, newsroom, server):
    chance, read, starred, site, port = random.Random(SEED), set(), set(), build(server, items=2), free_port()
    # Only a browser can read it, so that there are renders to cut short.
    posts = site.server.routes["/api/posts"]
    site.server["/api/posts"] = lambda hit: posts(hit) if hit.headers["Referer"] else "No"
    with ExitStack() as sidecar, ExitStack() as stack:
        running = sidecar.enter_context(running_browserless(port=port))
        settings = {"SLASHFEED_BROWSERLESS_URL": running.url, "SLASHFEED_BROWSERLESS_TOKEN": running.token}
        instance = stack.enter_context(
            Instance(tmp_path, SLASHFEED_RENDERER="auto", SLASHFEED_ARCHIVE="off", **settings)
        )
        instance.serve()
        api = stack.enter_context(newsroom.subscribe(instance))
        (tmp_path / "rules.json").write_text(json.dumps(APP_RULES))
        instance.run("subscribe", site.app_url, "--user", "admin", "--rules", "rules.json", "--js")

        for turn in range(KILLS):
            for number in chance.sample(sorted(newsroom.posts), FEEDS // 4):
                newsroom.publish(number)
            instance.query("UPDATE feeds_feed SET rendered_at = NULL")
            make_due(instance)
            mark_some(api, chance, read, starred)
            time.sleep(chance.uniform(0, 2.5))
            if (victim := VICTIMS[turn % len(VICTIMS)]) == "sidecar":
                sidecar.close()
                sidecar.enter_context(running_browserless(port=port))
            else:
                kill(instance, victim, chance)

        instance.query("UPDATE feeds_feed SET rendered_at = NULL")
        catch_up(instance, newsroom)
        assert instance.query("SELECT count(*) FROM feeds_entry WHERE title NOT LIKE 'feed-%'") == [(2,)]
        kept = {
            key: (bool(r), bool(s))
            for key, r, s in instance.query("SELECT entry_id, read, starred FROM feeds_entrystate")
        }
        assert starred and all(kept[key][0] for key in read) and all(kept[key][1] for key in starred)
        assert (len(kept), instance.stop(), instance.processes()) == (len(newsroom.titles()) + 2, 0, [])


def test_a_full_disk_is_ridden_out(tmp_path, newsroom):
    def limit_files(size):
        for process in instance.processes():
            with suppress(psutil.Error):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    with Instance(tmp_path, DATABASE_URL="") as instance:
        instance.migrate()
        instance.serve()
        newsroom.subscribe(instance).close()
        catch_up(instance, newsroom)
        # No file can grow past this. The log is still below it, and the database is not.
        limit_files(64 * 1024)
        for number in newsroom.posts:
            newsroom.publish(number)
        make_due(instance)
        wait_for(lambda: "The database cannot be used" in instance.log.read_text())
        for _ in range(2):
            limit_files(psutil.RLIM_INFINITY)
        catch_up(instance, newsroom)
        assert instance.query("PRAGMA integrity_check") == [("ok",)]


def test_a_database_that_goes_away_and_comes_back_is_ridden_out(tmp_path, newsroom, postgres_server, postgres_url):
    name = postgres_url.rpartition("/")[2]
    with Instance(tmp_path, DATABASE_URL=postgres_url) as instance:
        instance.serve()
        newsroom.subscribe(instance).close()
        catch_up(instance, newsroom)
        site, honest = newsroom.servers[0], newsroom.servers[0].routes["/0.xml"]

        def in_the_middle_of_a_poll(hit):
            site["/0.xml"] = honest
            postgres_query(postgres_server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            postgres_query(
                postgres_server, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
            )
            return honest(hit)

        site["/0.xml"] = in_the_middle_of_a_poll
        for number in newsroom.posts:
            newsroom.publish(number)
        make_due(instance)
        wait_for(lambda: not instance.is_healthy() and "The database cannot be used" in instance.log.read_text())
        postgres_query(postgres_server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        catch_up(instance, newsroom)
        wait_for(instance.is_healthy)
