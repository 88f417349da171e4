"""Cutting a WARC file into records, and finding the next one after damage. warcio's own iterator stops at the first."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from scrapers.errors import ScrapeError
from scrapers.net.client import MAX_BYTES, MEGABYTE

MAX_HEAD_BYTES = 64 * 1024
# As much as is ever fetched, with its headers.
MAX_BLOCK_BYTES = MAX_BYTES + MAX_HEAD_BYTES
_CHUNK = 64 * 1024
# A member's first piece is small, so that damage further on still leaves the address to report.
_FIRST_PIECE = 512
_GZIP = b"\x1f\x8b\x08"
_GZIP_BITS = 16 + zlib.MAX_WBITS
_VERSION = re.compile(rb"WARC/[01]\.\d+\r?\n")
_LENGTH = re.compile(rb"^content-length:[ \t]*(\d{1,18})\s*$", re.IGNORECASE | re.MULTILINE)
_TARGET = re.compile(rb"^warc-target-uri:[ \t]*<?([^\r\n>]{1,300})", re.IGNORECASE | re.MULTILINE)


class NotWarc(ScrapeError):
    def __init__(self) -> None:
        super().__init__("It holds no WARC record. Give a .warc or .warc.gz file; a .wacz must be unzipped first.")


@dataclass(frozen=True)
class Frame:
    # Of the record in the file, or of the gzip member that holds it.
    offset: int
    head: bytes
    block: bytes

    @property
    def url(self) -> str:
        return _url_in(self.head)


@dataclass(frozen=True)
class Damage:
    """A record that had to be left out."""

    offset: int
    url: str
    reason: str


class _Broken(Exception):
    """The message is the reason."""


def frames(file: IO[bytes]) -> Iterator[Frame | Damage]:
    """The file is plain, gzipped record by record, or gzipped whole. Raises NotWarc."""
    start = file.read(MEGABYTE)
    file.seek(0)
    if not _VERSION.match(start) and _is_gzipped(start):
        yield from _unpacked(file)
    elif _VERSION.search(start):
        yield from _Cutter(file).cut()
    else:
        raise NotWarc


def _is_gzipped(start: bytes) -> bool:
    """The first bytes may be the damaged ones, and a plain file holds gzipped pages too."""
    for found in re.finditer(_GZIP, start):
        with suppress(zlib.error):
            member = start[found.start() : found.start() + 2 * _FIRST_PIECE]
            if _VERSION.match(zlib.decompressobj(_GZIP_BITS).decompress(member, _FIRST_PIECE)):
                return True
    return start.startswith(_GZIP)


def _unpacked(file: IO[bytes]) -> Iterator[Frame | Damage]:
    offset, is_lost, has_records = 0, False, False
    end = file.seek(0, io.SEEK_END)
    while offset < end:
        file.seek(offset)
        member = _Member(file)
        cutter = _Cutter(io.BufferedReader(member), offset)
        try:
            # While looking for the next record, whatever else looks like gzip is no further damage.
            yield from (found for found in cutter.cut() if cutter.head or not is_lost)
            offset, is_lost = member.end, is_lost and not cutter.head
        except (zlib.error, EOFError) as error:
            if (cutter.head or not is_lost) and not cutter.is_lost:
                reason = "It is cut short." if isinstance(error, EOFError) else "Its compressed data is damaged."
                yield Damage(offset, _url_in(cutter.head), reason)
            offset, is_lost = _next_member(file, offset + 1), True
        has_records |= bool(cutter.head)
    if not has_records:
        raise NotWarc


def _next_member(file: IO[bytes], offset: int) -> int:
    file.seek(offset)
    while len(chunk := file.read(_CHUNK)) >= len(_GZIP):
        if (found := chunk.find(_GZIP)) >= 0:
            return offset + found
        offset = file.seek(1 - len(_GZIP), io.SEEK_CUR)
    return file.tell()


class _Member(io.RawIOBase):
    """One gzip member, inflated no faster than it is read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._inflater = zlib.decompressobj(_GZIP_BITS)
        self._piece = _FIRST_PIECE

    @property
    def end(self) -> int:
        return self._file.tell() - len(self._inflater.unused_data)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._inflater.eof:
            packed = self._inflater.unconsumed_tail or self._file.read(_CHUNK)
            if data := self._inflater.decompress(packed, min(len(buffer), self._piece)):
                buffer[: len(data)], self._piece = data, MEGABYTE
                return len(data)
            if not packed and not self._inflater.eof:
                raise EOFError
        return 0


class _Cutter:
    """The records of a plain file, or of the gzip member at `offset`."""

    def __init__(self, stream: IO[bytes], offset: int | None = None) -> None:
        self._stream, self._offset = stream, offset
        self.head = b""
        # Damage has been reported, and no sound record has come since.
        self.is_lost = False

    def cut(self) -> Iterator[Frame | Damage]:
        line = self._next_line()
        while line:
            offset = self._stream.tell() - len(line) if self._offset is None else self._offset
            # After damage, a record may begin in the middle of a line.
            if not (version := _VERSION.search(line)):
                if not self.is_lost:
                    yield Damage(offset, "", "No record begins here.")
                self.is_lost, line = True, self._next_line()
                continue
            self.head, start = version[0], offset + len(line)
            try:
                block = self._block()
            except _Broken as error:
                yield Damage(offset, _url_in(self.head), str(error))
                if self._offset is None:
                    # A wrong length may have swallowed the records that follow.
                    self._stream.seek(start)
                self.is_lost, line = True, self._next_line()
                continue
            # Read before the record is handed on, since a member's checksum comes at its end.
            self.is_lost, line = False, self._next_line()
            if block is None:
                yield Damage(offset, _url_in(self.head), f"It is larger than the limit of {MAX_BYTES // MEGABYTE} MB.")
            else:
                yield Frame(offset, self.head, block)

    def _next_line(self) -> bytes:
        while (line := self._stream.readline(MAX_HEAD_BYTES)).isspace():
            pass
        return line

    def _block(self) -> bytes | None:
        """None where it is too large to hold."""
        while (line := self._stream.readline(MAX_HEAD_BYTES)).strip():
            self.head += line
            if len(self.head) > MAX_HEAD_BYTES or _VERSION.fullmatch(line):
                raise _Broken("Its headers have no end.")
        self.head += b"\r\n"
        if not (stated := _LENGTH.search(self.head)):
            raise _Broken("It does not say how long it is.")
        left, block = int(stated[1]), None
        if left <= MAX_BLOCK_BYTES:
            block = self._stream.read(left)
            left -= len(block)
        elif self._offset is None:
            # A length may be beyond what the system can seek to.
            with suppress(OSError):
                self._stream.seek(left - 1, io.SEEK_CUR)
                left = 1
        while left and (skipped := len(self._stream.read(min(left, MEGABYTE)))):
            left -= skipped
        if left:
            raise _Broken("It is cut short.")
        if self._stream.readline(2).strip():
            raise _Broken("It is not as long as it says.")
        return block


def _url_in(head: bytes) -> str:
    return found[1].decode(errors="replace") if (found := _TARGET.search(head)) else ""
