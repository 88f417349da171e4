"""A browser's request as the filtering proxy reads it, and its headers as they go on to the site."""

import socket
from dataclasses import dataclass

import h11
import httpx

from scrapers.net.profile import Profile
from scrapers.net.sites import origin_of

# A page that is only being read uploads nothing large.
MAX_BODY_BYTES = 1024 * 1024
_NOT_PASSED_ON = (b"connection", b"keep-alive", b"proxy-authorization", b"proxy-connection", b"transfer-encoding")


@dataclass(frozen=True)
class BrowserRequest:
    method: str
    target: str
    headers: httpx.Headers
    body: bytes

    @classmethod
    def read(cls, browser: socket.socket) -> BrowserRequest:
        """Raises ValueError for what is not one whole request of a bearable size."""
        parser = h11.Connection(h11.SERVER)
        head, body = None, bytearray()
        while len(body) <= MAX_BODY_BYTES:
            try:
                event = parser.next_event()
            except h11.RemoteProtocolError as error:
                raise ValueError(error) from None
            if event is h11.NEED_DATA:
                parser.receive_data(browser.recv(65536))
            elif isinstance(event, h11.Request):
                head = event
            elif isinstance(event, h11.Data):
                body += event.data
            elif head:
                headers = httpx.Headers(head.headers.raw_items(), encoding="utf-8")
                return cls(head.method.decode(), head.target.decode(), headers, bytes(body))
            else:
                break
        raise ValueError("no request")

    def header(self, name: str) -> bytes:
        return next((value for key, value in self.headers.raw if key.lower() == name.encode()), b"")

    @property
    def upgrades(self) -> bool:
        return bool(self.header("upgrade"))

    def headers_for(self, url: httpx.URL, profile: Profile, proxy_login: bytes) -> bytes:
        # A browser offers the proxy's password to any site that asks for one.
        headers = httpx.Headers(
            [pair for pair in self.headers.raw if pair[0].lower() not in _NOT_PASSED_ON and pair[1] != proxy_login],
            encoding="utf-8",
        )
        # Another site's script must not act, or read, in the user's name.
        if origin_of(self.header("origin").decode("latin-1") or str(url)) == origin_of(str(url)):
            secrets = httpx.Headers(profile.secret_headers(str(url)), encoding="utf-8")
            if "cookie" in secrets:
                secrets["Cookie"] = _merged_cookies(secrets["cookie"], self.header("cookie").decode(errors="replace"))
            headers.update(secrets)
        headers["Connection"] = "Upgrade" if self.upgrades else "close"
        if self.body:
            headers["Content-Length"] = str(len(self.body))
        if any(byte in name + value for name, value in headers.raw for byte in b"\r\n\0"):
            raise ValueError("a header has a line break")
        return b"".join(b"%s: %s\r\n" % pair for pair in headers.raw) + b"\r\n"


def _merged_cookies(stored: str, set_by_site: str) -> str:
    """A cookie that the site has set during the visit replaces the stored one of that name."""
    cookies = (cookie.strip() for cookie in f"{stored};{set_by_site}".split(";"))
    return "; ".join({cookie.partition("=")[0]: cookie for cookie in cookies if cookie}.values())
