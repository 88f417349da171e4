"""The useful records of some WARC files, on disk and by address: a page's pictures may be anywhere among them."""

import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scrapers.archive.exchange import Chain, Exchange, recorded_url
from scrapers.archive.reading import Answer, Notes
from scrapers.article.documents.formats import Format, file_name, format_of
from scrapers.errors import ScrapeError
from scrapers.markup.links import url_key
from scrapers.net.client import MAX_REDIRECTS
from scrapers.page import Page

# A rendered page stands for the response that was fetched within this time of it.
_SAME_VISIT_SECONDS = 600
_DOCUMENTS = (Format.HTML, Format.PDF, Format.OFFICE)
_TEXTS = ("text/plain", "text/markdown", "text/x-markdown")
_NEVER_SHOWN = ("audio/", "video/", "font/", "application/javascript", "text/javascript", "application/json")
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE answers (id INTEGER PRIMARY KEY, address, time, is_moved, is_rendered, is_page, digest, is_revisit, head);
CREATE INDEX by_address ON answers (address, is_moved, time);
CREATE INDEX by_digest ON answers (digest, is_revisit);
CREATE TABLE bodies (id INTEGER PRIMARY KEY, body);
CREATE TABLE notes (address PRIMARY KEY, fields);
"""
# A site's logo may have been fetched with each of its pages, so only the neighbours in time are looked at.
_NEIGHBOURS = " UNION ALL ".join(
    f"SELECT * FROM (SELECT id, is_moved, time FROM answers WHERE address = :address AND is_moved = {moved} AND {side})"
    for moved in (0, 1)
    for side in ("time >= :time ORDER BY time LIMIT 1", "time < :time ORDER BY time DESC LIMIT 1")
)
_CLOSEST = f"SELECT id FROM ({_NEIGHBOURS}) ORDER BY is_moved, abs(time - :time) LIMIT 1"


class Spool:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add(self, record: Answer | Notes) -> None:
        if isinstance(record, Notes):
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", (url_key(record.url), pickle.dumps(record.fields)))
            return
        exchange, page = record.exchange, record.exchange.page
        if not (exchange.status == 200 or exchange.header("location")) or page.media_type.startswith(_NEVER_SHOWN):
            return
        is_page = exchange.status == 200 and not record.is_revisit and _is_page(page)
        facts = (
            url_key(exchange.url),
            exchange.date.timestamp(),
            exchange.status != 200,
            exchange.is_rendered,
            is_page,
        )
        row = (*facts, record.digest or None, record.is_revisit, pickle.dumps(replace(exchange, body=b"")))
        key = self._db.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        # Pictures are compressed already.
        level = 1 if page.media_type.startswith("text/") else 0
        self._db.execute("INSERT INTO bodies VALUES (?, ?)", (key, zlib.compress(exchange.body, level)))

    def page_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM answers WHERE is_page").fetchone()[0])

    def pages(self) -> Iterator[Chain]:
        """In the order of the files. A rendered page comes after its response."""
        key = 0
        following = "SELECT id, address, time FROM answers WHERE is_page AND id > ? ORDER BY id LIMIT 1"
        partner = (
            "SELECT id FROM answers "
            "WHERE address = ? AND is_moved = 0 AND time BETWEEN ? AND ? AND is_page AND is_rendered != ?"
        )
        while row := self._db.execute(following, (key,)).fetchone():
            key, address, time = row
            visit = [self._load(key)]
            near = (address, time - _SAME_VISIT_SECONDS, time + _SAME_VISIT_SECONDS, visit[0].is_rendered)
            if other := self._db.execute(partner, near).fetchone():
                visit.append(self._take(other[0]))
            yield tuple(sorted(visit, key=lambda exchange: exchange.is_rendered))

    def notes(self, url: str) -> dict[str, str]:
        row = self._db.execute("SELECT fields FROM notes WHERE address = ?", (url_key(url),)).fetchone()
        return dict(pickle.loads(row[0])) if row else {}

    def get(self, url: str, near: Exchange, *, as_further_page: bool = False) -> Chain:
        """What the address gave closest in time to `near`. A further page is then no longer a page of its own."""
        chain: list[Exchange] = []
        for _ in range(MAX_REDIRECTS):
            wanted = {"address": url_key(recorded_url(url)), "time": near.date.timestamp()}
            if not (row := self._db.execute(_CLOSEST, wanted).fetchone()):
                break
            chain.append(self._take(row[0]) if as_further_page else self._load(row[0]))
            if chain[-1].status == 200:
                return tuple(chain)
            url = chain[-1].header("location")
        raise ScrapeError("It is not in the files.")

    def _take(self, key: int) -> Exchange:
        self._db.execute("UPDATE answers SET is_page = 0 WHERE id = ?", (key,))
        return self._load(key)

    def _load(self, key: int) -> Exchange:
        head, digest, is_revisit = self._db.execute(
            "SELECT head, digest, is_revisit FROM answers WHERE id = ?", (key,)
        ).fetchone()
        original = "SELECT id FROM answers WHERE digest = ? AND is_revisit = 0"
        if is_revisit and (row := self._db.execute(original, (digest,)).fetchone()):
            key = row[0]
        [body] = self._db.execute("SELECT body FROM bodies WHERE id = ?", (key,)).fetchone()
        exchange: Exchange = pickle.loads(head)
        return replace(exchange, body=zlib.decompress(body))


def _is_page(page: Page) -> bool:
    if page.media_type.startswith("image/") or file_name(page).name == "robots.txt":
        return False
    return page.media_type in _TEXTS or format_of(page) in _DOCUMENTS
