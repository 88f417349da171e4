"""Pages to archive, WARC records as other tools write them, and warcio's view of ours."""

import base64
import gzip
import hashlib
import random
import struct
import subprocess
import sys
import zlib
from io import BytesIO

from warcio.archiveiterator import ArchiveIterator

from tests.support.web import Reply


def png(seed=0, side=16):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    noise = random.Random(seed)
    rows = b"".join(b"\0" + noise.randbytes(3 * side) for _ in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def picture(seed=0):
    return Reply(png(seed), type="image/png")


def story(subject, inside=None):
    inside = f'<img src="/{subject}.png" alt="Some {subject}">' if inside is None else inside
    parts = [f"<p>Part {n} on {subject} goes on, at some length, about {subject} and the tides.</p>" for n in range(8)]
    return (
        f'<!doctype html><html><head><title>On {subject}</title><link rel="stylesheet" href="/site.css"></head><body>'
        f"<article><h1>On {subject}</h1>{''.join(parts[:4])}{inside}{''.join(parts[4:])}</article></body></html>"
    )


def record(url, block, kind="response", **fields):
    headers = {
        "WARC-Type": kind,
        "WARC-Target-URI": url,
        "WARC-Date": "2024-05-06T07:08:09Z",
        "WARC-Block-Digest": "sha1:" + base64.b32encode(hashlib.sha1(block).digest()).decode(),
        "Content-Length": len(block),
        **{name.replace("_", "-"): value for name, value in fields.items()},
    }
    head = "WARC/1.1\r\n" + "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return head.encode() + b"\r\n" + block + b"\r\n\r\n"


def response(url, body, type="text/html", status="200 OK", headers="", **fields):
    body = body.encode() if isinstance(body, str) else body
    return record(url, f"HTTP/1.1 {status}\r\nContent-Type: {type}\r\n{headers}\r\n".encode() + body, **fields)


def zipped(*records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)


def records_in(data):
    """Each is warcio's record, with its `body`, `url` and the `offset` of its gzip member."""
    found, records = [], ArchiveIterator(BytesIO(data), check_digests="raise")
    for one in records:
        one.body, one.url = one.content_stream().read(), one.rec_headers["WARC-Target-URI"]
        one.offset = records.get_record_offset()
        found.append(one)
    return found


def warcio_check(path):
    command = [sys.executable, "-c", "from warcio.cli import main; main()", "check", "-v", str(path)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "digest pass" in done.stdout and not done.stderr, done.stdout + done.stderr
