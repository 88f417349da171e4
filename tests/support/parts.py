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
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_for(condition, seconds=30, pause=0.05):
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value
