"""WARC records, each a gzip member of its own, so that any run of them can be copied as it is."""

from http import HTTPStatus
from importlib.metadata import version
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from scrapers.archive.exchange import Exchange, header_value
from scrapers.net.profile import PRODUCT

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def warcinfo(filename: str) -> bytes:
    """What every file begins with."""
    out = BytesIO()
    writer = WARCWriter(out)
    fields = {"software": f"{PRODUCT}/{version('slashfeed')}", "format": "WARC File Format 1.0"}
    writer.write_record(writer.create_warcinfo_record(header_value(filename), fields))
    return out.getvalue()


def records_of(exchange: Exchange) -> bytes:
    """The response or resource first, then its request and metadata."""
    out = BytesIO()
    writer = WARCWriter(out)
    shared = {"WARC-Date": exchange.date.isoformat(timespec="seconds").replace("+00:00", "Z")}

    def write(kind: str, body: bytes, **more: Any) -> str:
        record = writer.create_warc_record(
            exchange.url, kind, BytesIO(body), len(body), warc_headers_dict=shared, **more
        )
        writer.write_record(record)
        return str(record.rec_headers["WARC-Record-ID"])

    if exchange.is_rendered:
        shared["WARC-Concurrent-To"] = write("resource", exchange.body, warc_content_type=exchange.page.content_type)
    else:
        shared["WARC-Concurrent-To"] = write("response", exchange.body, http_headers=_response_head(exchange))
        write("request", b"", http_headers=_request_head(exchange))
    if exchange.notes:
        lines = "".join(f"{name}: {' '.join(value.split())}\r\n" for name, value in exchange.notes if value)
        write("metadata", lines.encode(errors="replace"))
    return out.getvalue()


def _response_head(exchange: Exchange) -> StatusAndHeaders:
    headers = [*exchange.headers, ("Content-Length", str(len(exchange.body)))]
    return StatusAndHeaders(f"{exchange.status} {_PHRASES.get(exchange.status, 'Unknown')}", headers, "HTTP/1.1")


def _request_head(exchange: Exchange) -> StatusAndHeaders:
    parts = urlsplit(exchange.url)
    target = parts._replace(scheme="", netloc="").geturl()
    headers = [(name, header_value(value)) for name, value in (("Host", parts.netloc), *exchange.asked)]
    return StatusAndHeaders(f"GET {target} HTTP/1.1", headers, is_http_request=True)
