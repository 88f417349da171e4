"""Sites, which share a pace, and origins, which share secrets."""

from functools import cache, lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList


@cache
def suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def site_of(url: str) -> str:
    """The registrable domain, or the IP address."""
    try:
        return _site_of_host((urlsplit(url).hostname or "").rstrip("."))
    except ValueError:
        return ""


@lru_cache(maxsize=4096)
def _site_of_host(host: str) -> str:
    try:
        return str(ip_address(host))
    except ValueError:
        ascii_host = host.encode("idna").decode()
        return str(suffixes().privatesuffix(ascii_host) or ascii_host)[:255]


def origin_of(url: str) -> str:
    """Scheme, host and port, with a default port left out; "" for a malformed URL."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return ""
    suffix = "" if port in (None, {"http": 80, "https": 443}.get(parts.scheme)) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{suffix}"
