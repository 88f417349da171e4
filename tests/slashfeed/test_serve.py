"""The real `serve`, as a process."""

import os
import signal
import stat

import httpx
import psutil
import pytest

from tests.support.factories import rss
from tests.support.instance import Instance
from tests.support.parts import wait_for


@pytest.fixture
def instance(tmp_path):
    with Instance(tmp_path) as instance:
        yield instance


def entry_count(instance):
    return instance.query("SELECT count(*) FROM feeds_entry")[0][0]


def test_it_needs_no_configuration_polls_what_falls_due_and_leaves_nothing_behind(instance, server):
    instance.serve()
    assert httpx.get(instance.setup_link(), trust_env=False).status_code == 200
    assert stat.S_IMODE((instance.folder / "data" / "secret.key").stat().st_mode) == 0o600
    taken = instance.run("serve", "--bind", instance.url.removeprefix("http://"), check=False)
    assert taken.returncode and "Address already in use" in taken.stderr

    instance.add_user()
    server["/feed"] = rss("a")
    instance.run("subscribe", server.url("/feed"), "--user", "admin")
    wait_for(lambda: instance.query("SELECT 1 FROM feeds_feed WHERE downloaded_at IS NOT NULL"))
    server["/feed"] = rss("b", "a")
    instance.query("UPDATE feeds_feed SET due_at = '2020-01-01'")
    wait_for(lambda: entry_count(instance) == 2)

    assert (instance.stop(), instance.processes()) == (0, [])
    assert "Traceback" not in instance.log.read_text()


@pytest.mark.slow
def test_children_that_die_are_restarted_and_none_outlives_the_supervisor(instance, server):
    instance.migrate()
    instance.serve()
    supervisor = psutil.Process(instance.process.pid)
    wait_for(lambda: len(supervisor.children()) == 2 and all(child.children() for child in supervisor.children()))
    first = supervisor.children(recursive=True)
    for child in supervisor.children():
        child.kill()
    wait_for(lambda: not set(first) & set(instance.processes()) and instance.is_healthy())

    instance.add_user()
    server["/feed"] = rss("a")
    instance.run("subscribe", server.url("/feed"), "--user", "admin")
    wait_for(lambda: instance.query("SELECT 1 FROM feeds_feed WHERE downloaded_at IS NOT NULL"))

    os.kill(supervisor.pid, signal.SIGKILL)
    wait_for(lambda: not instance.processes())
