"""Where the filtering proxy listens, and the name by which a browser reaches it."""

import errno
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

# Each render has a proxy of its own, so a fixed port is the first of a range.
PORT_RANGE = 16


@dataclass(frozen=True)
class ProxyAddress:
    host: str = "127.0.0.1"
    # 0 takes any free port.
    port: int = 0

    @classmethod
    def parse(cls, text: str) -> ProxyAddress:
        """From a host, host:port or http URL; empty means loopback. Raises ValueError for anything else."""
        if not text:
            return cls()
        if _is_ip(text):
            return cls(text)
        parts = urlsplit(text if "://" in text else f"http://{text}")
        host = parts.hostname or ""
        plain = _is_ip(host) or host.translate(str.maketrans("", "", ".-_")).isalnum()
        if parts.scheme != "http" or not plain or parts.username or parts.path.strip("/") or parts.query:
            raise ValueError(text)
        return cls("127.0.0.1" if host == "localhost" else host, parts.port or 0)

    def url(self, port: int) -> str:
        return f"http://[{self.host}]:{port}" if ":" in self.host else f"http://{self.host}:{port}"

    def listen(self) -> socket.socket:
        """On the address itself if this machine has it. A name or a forwarded address may lead to any interface."""
        try:
            return self._listen_on(self.host if _is_ip(self.host) else "")
        except OSError as error:
            if error.errno != errno.EADDRNOTAVAIL:
                raise
            return self._listen_on("")

    def _listen_on(self, interface: str) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        *others, last = range(self.port, min(self.port + PORT_RANGE, 65536)) if self.port else [0]
        for port in others:
            try:
                return socket.create_server((interface, port), family=family)
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
        return socket.create_server((interface, last), family=family)


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
