import ctypes
import os
import time

import psutil
import pytest

from slashfeed.processes.child import Child
from tests.support.parts import wait_for

PR_SET_CHILD_SUBREAPER = 36


@pytest.fixture
def adopting_orphans():
    """As the first process of a container does."""
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    yield
    prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def test_stopping_a_child_leaves_no_zombie_of_its_own_children(adopting_orphans):
    def fork_and_wait():
        os.fork()
        time.sleep(120)

    child = Child("The test's", fork_and_wait)
    child.start()
    try:
        wait_for(lambda: len(child.family()) == 2)
    finally:
        ended = child.stop()
    assert len(ended) == 2
    assert not any(map(psutil.pid_exists, ended))
