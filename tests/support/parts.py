"""Outside programs that tests run against."""

import os
import socket
import time


def missing(what):
    """In CI a missing part fails the run; elsewhere the test is skipped."""
    # Late, because `make demo` uses this module without the test tools.
    import pytest

    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def free_port():
    """A connection to it is left in TIME_WAIT, so that for a minute the system gives it to no other test."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def wait_for(condition, seconds=90, pause=0.05):
    """The condition's first true value. The limit is there to end a hang, and says nothing of speed."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value
