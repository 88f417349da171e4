"""The publishers' side: one nginx that answers on every address of the corpus. Its work is nobody's cost."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpus import HOSTS
from benchmarks.processes import Command, daemon, listening, program


@dataclass(frozen=True)
class Publisher:
    folder: Path

    def serve(self, generation: Path) -> None:
        """From now on, and with a clean count of answers."""
        (self.folder / "current").unlink(missing_ok=True)
        (self.folder / "current").symlink_to(generation)
        (self.folder / "feeds.log").write_text("")

    def answers(self) -> Counter[int]:
        """How many requests for feeds got each status."""
        return Counter(map(int, (self.folder / "feeds.log").read_text().split()))


@contextmanager
def running_nginx(folder: Path, port: int) -> Iterator[Publisher]:
    folder.mkdir()
    temporary = " ".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; pid nginx.pid; {"user root;" if os.geteuid() == 0 else ""}
        events {{ worker_connections 4096; }}
        http {{
            {temporary}
            log_format status $status; access_log off; log_not_found off; sendfile on;
            types {{ application/xml xml; }}
            server {{
                {" ".join(f"listen {host}:{port};" for host in HOSTS)}
                root current;
                # A reader that finds no icon may look again at every poll.
                location = / {{ default_type text/html; return 200 "<title>Home</title>"; }}
                location = /favicon.ico {{ empty_gif; }}
                location ~ ^/[0-9]+[.]xml$ {{ access_log feeds.log status; }}
            }}
        }}""")
    command: Command = [program("nginx", Path("/usr/sbin")), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with daemon(command, {}, folder / "nginx.log", lambda: listening(HOSTS[0], port)):
        yield Publisher(folder)
