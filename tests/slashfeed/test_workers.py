import time

import pytest
from django_q.models import OrmQ

from feeds.models import Queue
from slashfeed.processes import workers
from tests.support.parts import wait_for


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("megabytes", [0, 200])
def test_workers_are_renewed_once_they_are_idle_if_a_job_left_them_large(monkeypatch, tmp_path, megabytes):
    def hold_memory(self):
        held = b"x" * (megabytes << 20)
        (tmp_path / "ready").touch()
        time.sleep(120)
        return held

    monkeypatch.setattr(workers.Workers, "_run_cluster", hold_memory)
    # A fork of the test's own process is no small thing.
    for name, value in {"REST_SECONDS": 0.01, "LEAST_AGE_SECONDS": 0, "GROWN_BYTES": 150 << 20}.items():
        monkeypatch.setattr(workers, name, value)
    group = workers.Workers(Queue.FETCH)
    group.start()
    try:
        wait_for((tmp_path / "ready").exists)
        OrmQ.objects.create(key=Queue.FETCH, payload="")
        assert not group.has_grown()
        OrmQ.objects.all().delete()
        time.sleep(0.02)
        assert [group.has_grown(), group.has_grown()] == [bool(megabytes), False]
    finally:
        group.stop()
