"""The publishers' side: one nginx that answers on every address of the corpus. Its work is nobody's cost."""

import gzip
import os
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

import trustme

from benchmarks.corpus import HOSTS, Corpus, write_corpus
from benchmarks.processes import Command, daemon, free_port, listening, program
from benchmarks.setup import Setup
from scrapers.syndication.opml import write_opml
from scrapers.syndication.outline import Outline

DELAY_SECONDS = 0.3
FEEDS_FOR_ONE_THAT_HANGS = 50


@dataclass(frozen=True)
class Publisher:
    folder: Path
    corpus: Corpus
    opml: Path
    trust: Mapping[str, str]

    def serve(self, generation: int) -> None:
        """From now on, and with a clean count of answers."""
        (self.folder / "current").unlink(missing_ok=True)
        (self.folder / "current").symlink_to(self.corpus.generations[generation])
        (self.folder / "feeds.log").write_text("")

    def answers(self) -> Counter[int]:
        """How many requests for feeds got each status."""
        return Counter(int(status) for status, _ in self._log())

    def has_answered_all(self) -> bool:
        return len({path for _, path in self._log()}) == len(self.corpus.feed_urls)

    def _log(self) -> list[list[str]]:
        # The last line may be half written.
        return [line.split() for line in (self.folder / "feeds.log").read_text().split("\n")[:-1]]


@contextmanager
def publishing(setup: Setup) -> Iterator[Publisher]:
    """The corpus that `setup` describes, from its first generation, with an OPML file of its feeds."""
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(TemporaryDirectory(dir=setup.scratch))), free_port()
        corpus = write_corpus(
            folder,
            feeds=setup.feeds,
            entries=setup.entries,
            address=f"{'https' if setup.tls else 'http'}://{{}}:{port}",
            seed=setup.seed,
            today=datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0),
            summaries=setup.summaries,
        )
        urls, extra, trust = list(corpus.feed_urls), "", {}
        if setup.tls:
            extra += _secure(folder, corpus)
            trust = {"SSL_CERT_FILE": str(folder / "authority.pem")}
        if setup.slow:
            extra += stack.enter_context(_delaying())
            # It listens, and never accepts.
            mute = stack.enter_context(socket.create_server(("127.0.0.252", 0), backlog=1024)).getsockname()
            for at in range(len(urls) - FEEDS_FOR_ONE_THAT_HANGS // 2, 0, -FEEDS_FOR_ONE_THAT_HANGS):
                urls.insert(at, f"http://{mute[0]}:{mute[1]}/{at}.xml")
        outlines = (Outline(url, title=url, site_url=urljoin(url, "/")) for url in urls)
        (folder / "feeds.opml").write_text(write_opml(outlines), encoding="utf-8")
        stack.enter_context(_nginx(folder, port, "ssl" if setup.tls else "", extra))
        publisher = Publisher(folder, corpus, folder / "feeds.opml", trust)
        publisher.serve(0)
        yield publisher


@contextmanager
def _nginx(folder: Path, port: int, manner: str, extra: str) -> Iterator[None]:
    temporary = " ".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; pid nginx.pid; {"user root;" if os.geteuid() == 0 else ""}
        events {{ worker_connections 4096; }}
        http {{
            {temporary}
            log_format status "$status $request_uri"; access_log off; log_not_found off; sendfile on;
            types {{ application/xml xml; }}
            server {{
                {" ".join(f"listen {host}:{port} {manner};" for host in HOSTS)}
                root current;
                {extra}
                # A reader that finds no icon may look again at every poll.
                location = / {{ default_type text/html; return 200 "<title>Home</title>"; }}
                location = /favicon.ico {{ empty_gif; }}
                location ~ ^/[0-9]+[.]xml$ {{ access_log feeds.log status; }}
            }}
        }}""")
    command: Command = [program("nginx", Path("/usr/sbin")), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with daemon(command, {}, folder / "nginx.log", lambda: listening(HOSTS[0], port)):
        yield


def _secure(folder: Path, corpus: Corpus) -> str:
    """Writes a certificate and compressed copies of the feeds, and returns what makes nginx use them."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert(*HOSTS).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    for path in [path for generation in corpus.generations for path in generation.iterdir()]:
        packed = path.with_suffix(".xml.gz")
        packed.write_bytes(gzip.compress(path.read_bytes(), 6))
        os.utime(packed, (path.stat().st_mtime, path.stat().st_mtime))
    return "ssl_certificate server.pem; ssl_certificate_key server.pem; ssl_protocols TLSv1.3; gzip_static on;"


@contextmanager
def _delaying() -> Iterator[str]:
    """What makes nginx wait before it sends a feed: it asks leave of a server that is slow to give it."""

    class Slow(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(DELAY_SECONDS)
            self.wfile.write(b"HTTP/1.0 204 No Content\r\n\r\n")

    class Server(ThreadingHTTPServer):
        request_queue_size = 1024

    with Server(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"auth_request /wait; location = /wait {{ proxy_pass http://127.0.0.1:{server.server_port}; }}"
        finally:
            server.shutdown()
