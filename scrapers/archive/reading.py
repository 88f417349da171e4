"""What the records of any tool's WARC file say."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from typing import IO, Any

from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from scrapers.archive.exchange import Exchange, Fields, recorded_url
from scrapers.archive.framing import MAX_HEAD_BYTES, Damage, Frame, frames
from scrapers.errors import ScrapeError
from scrapers.net.client import MAX_BYTES, decoded
from scrapers.page import Page

_KINDS = ("response", "resource", "revisit", "metadata")


@dataclass(frozen=True)
class Answer:
    exchange: Exchange
    # Of its body, as the file states it.
    digest: str
    # Its body was left out, because another record with that digest has it.
    is_revisit: bool


@dataclass(frozen=True)
class Notes:
    url: str
    fields: Fields


def read_warc(file: IO[bytes]) -> Iterator[Answer | Notes | Damage]:
    """One record at a time, with bodies decoded. Raises NotWarc."""
    for frame in frames(file):
        if isinstance(frame, Damage):
            yield frame
            continue
        try:
            if found := _read(frame):
                yield found
        except ScrapeError as error:
            yield Damage(frame.offset, frame.url, str(error))
        # warcio trips over a missing header with an AttributeError.
        except ArchiveLoadFailed, AttributeError, EOFError, OverflowError, TypeError, ValueError:
            yield Damage(frame.offset, frame.url, "Its headers cannot be read.")


def _read(frame: Frame) -> Answer | Notes | None:
    loader = ArcWarcRecordLoader(verify_http=False)
    record = loader.parse_record_stream(BytesIO(frame.head + frame.block), known_format="warc", check_digests=True)
    body, http = record.raw_stream.read(), record.http_headers
    is_chunked = bool(http) and "chunked" in http.get_header("Transfer-Encoding", "").lower()
    # Tools differ on whether a payload's digest is of the chunks or of what they carry.
    failures = "block digest failed" if is_chunked else ("block digest failed", "payload digest failed")
    if any(problem.startswith(failures) for problem in record.digest_checker.problems):
        raise ScrapeError("Its content does not match its digest.")
    if not record.rec_type:
        raise ScrapeError("It does not say what type of record it is.")
    url = recorded_url(record.rec_headers.get_header("WARC-Target-URI", ""))
    if record.rec_type not in _KINDS or not url:
        return None
    if record.rec_type == "metadata":
        lines = (line.partition(":") for line in body[:MAX_HEAD_BYTES].decode(errors="replace").splitlines())
        return Notes(url, tuple((name, value.strip()) for name, _, value in lines))
    date = datetime.fromisoformat(record.rec_headers["WARC-Date"])
    date = date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    if record.rec_type == "resource":
        exchange = Exchange.of_rendered(Page(url, body, record.content_type or ""), date)
    elif http:
        body = ChunkedDataReader(BytesIO(body)).read() if is_chunked else body
        exchange = Exchange.of(url, date, int(http.get_statuscode()), http.headers, _decoded(body, http))
    else:
        return None
    return Answer(exchange, record.rec_headers.get_header("WARC-Payload-Digest", ""), record.rec_type == "revisit")


def _decoded(body: bytes, http: Any) -> bytes:
    # Some tools store a page decoded, and leave the header that says otherwise.
    is_markup = body[:100].lstrip().lower().startswith((b"<!doctype", b"<html"))
    return decoded(body, "" if is_markup else http.get_header("Content-Encoding", ""), MAX_BYTES)
