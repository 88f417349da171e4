"""The real Newsboat, syncing with a server through one of its back ends."""

import os
import pty
import select
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

from tests.support.parts import missing, wait_for

# Keys. Newsboat starts on the list of feeds, and lists entries by title.
OPEN, TOGGLE_READ, MARK_FEED_READ, NEXT = "\n", "N", "A", "j"
STAR, UNSTAR = "\x05\x15s\n", "\x05\x15\n"


class Newsboat:
    def __init__(self, folder, settings, urls=()):
        if not shutil.which("newsboat"):
            missing("newsboat")
        folder.mkdir(exist_ok=True)
        self._cache = folder / "cache.db"
        settings = {"article-sort-order": "title", "goto-first-unread": "no", **settings}
        lines = [*(f'{name} "{value}"' for name, value in settings.items()), f"bind-key {NEXT} down"]
        (folder / "config").write_text("\n".join(lines) + "\n")
        (folder / "urls").write_text("".join(f"{url}\n" for url in urls))
        self._command = ["newsboat", "-C", folder / "config", "-u", folder / "urls", "-c", self._cache]
        self._environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "xterm", "LANG": "C.UTF-8"}

    @classmethod
    def google_reader(cls, folder, url, name, token):
        settings = {"url": url, "login": name, "password": token, "min-items": 100, "flag-star": "s"}
        # They are at the address of a service that has closed, whatever the server's.
        settings["show-special-feeds"] = "no"
        return cls(folder, {"urls-source": "feedhq", **{f"feedhq-{key}": value for key, value in settings.items()}})

    @classmethod
    def miniflux(cls, folder, url, name, token):
        settings = {"url": url, "login": name, "password": token}
        return cls(folder, {"urls-source": "miniflux", **{f"miniflux-{key}": value for key, value in settings.items()}})

    def sync(self):
        """The number of unread entries. Newsboat exits 0 even when the sync fails, so check it."""
        command = [*self._command, "-x", "reload", "print-unread"]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True, timeout=60, check=True)
        return int(done.stdout.split()[0])

    def unread(self):
        """By title, for every entry that it has."""
        with closing(sqlite3.connect(self._cache)) as cache:
            return {title: bool(unread) for title, unread in cache.execute("SELECT title, unread FROM rss_item")}

    def press(self, keys, until):
        """Type into its screen, and leave once `until()` is true."""
        ours, theirs = pty.openpty()
        child = subprocess.Popen(self._command, stdin=theirs, stdout=theirs, stderr=theirs, env=self._environment)
        screen = bytearray()

        def draws_until(condition):
            while select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 65536))
            return condition()

        try:
            wait_for(lambda: draws_until(lambda: b"Your feeds" in screen))
            os.write(ours, keys.encode())
            wait_for(lambda: draws_until(until))
            os.write(ours, b"Q")
            wait_for(lambda: draws_until(lambda: child.poll() is not None))
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            child.wait()
            os.close(ours)
            os.close(theirs)
