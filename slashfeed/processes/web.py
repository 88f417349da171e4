"""The web server."""

import logging
import os
import socket
from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from slashfeed.processes.child import GRACE_SECONDS, Child

DEFAULT_BIND = "127.0.0.1:8000"
# Requests mostly wait, on the database or on an image's host, so threads serve them more cheaply than processes.
THREADS = 24


def add_bind_option(parser: CommandParser) -> None:
    parser.add_argument("--bind", default=DEFAULT_BIND, metavar="HOST:PORT", help=f"default {DEFAULT_BIND}")


def listen(bind: str) -> socket.socket:
    """Opened before anything starts: a port in use is then one clear error, and a restart refuses nobody."""
    host, _, port = bind.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise CommandError(f"--bind must be HOST:PORT, such as {DEFAULT_BIND}.")
    try:
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        return socket.create_server((host.strip("[]"), int(port)), family=family, backlog=1024)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CommandError(f"Cannot listen on {bind}: {reason}. Choose another address with --bind.") from None


def local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def _share_log(arbiter: object) -> None:
    """Gunicorn's own handler would print the addresses of bad requests, and some addresses are secrets."""
    log = logging.getLogger("gunicorn.error")
    log.handlers, log.propagate = [], True


def web_server(listener: socket.socket) -> Child:
    application = get_wsgi_application()
    # Imports every page before the fork.
    get_resolver().check()

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in {
                "bind": f"fd://{os.dup(listener.fileno())}",
                "worker_class": "gthread",
                "workers": 1,
                "threads": THREADS,
                "graceful_timeout": GRACE_SECONDS - 2,
                # The image proxy's addresses hold other addresses.
                "limit_request_line": 8190,
                "control_socket_disable": True,
                "loglevel": "warning",
                "on_starting": _share_log,
            }.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return application

    return Child("The web server", lambda: Server().run())
