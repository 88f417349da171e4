"""Making a request that came through a reverse proxy look as its sender made it."""

from collections.abc import Callable, Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path

View = Callable[[HttpRequest], HttpResponse]

# The key in `request.META` of the proxy's own address, where REMOTE_ADDR has been set to that of its client.
_PROXY = "slashfeed.proxy"


def behind_proxy(get_response: View) -> View:
    """Middleware, ahead of all that reads a request's address, scheme or path."""

    def respond(request: HttpRequest) -> HttpResponse:
        if client := _forwarded_client(request):
            request.META[_PROXY], request.META["REMOTE_ADDR"] = request.META["REMOTE_ADDR"], str(client)
        if settings.SECURE_SSL_REDIRECT:
            # A proxy that does not say is taken to have used TLS. Otherwise each request would be redirected for ever.
            is_plain = request.headers.get("X-Forwarded-Proto", "").lower() == "http"
            request.META["wsgi.url_scheme"] = "http" if is_plain else "https"
        if prefix := settings.FORCE_SCRIPT_NAME:
            if request.path_info == prefix:
                return HttpResponseRedirect(request.get_full_path(force_append_slash=True).removeprefix(prefix))
            _strip(request, prefix)
        return get_response(request)

    return respond


def was_forwarded(request: HttpRequest) -> bool:
    """Whether a trusted proxy has named the client. If not, REMOTE_ADDR may be a proxy's, which everyone shares."""
    return _PROXY in request.META


def connects_from(request: HttpRequest, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    """Goes by the connection itself, whatever any header says."""
    return _is_among(parse_address(request.META.get(_PROXY) or request.META.get("REMOTE_ADDR", "")), networks)


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_among(address: IPv4Address | IPv6Address | None, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    return address is not None and any(address in network for network in networks)


def _forwarded_client(request: HttpRequest) -> IPv4Address | IPv6Address | None:
    """Each proxy appends whom it heard from, so all to the left of the last stranger is that stranger's own word."""
    hops, client = request.META.get("HTTP_X_FORWARDED_FOR"), None
    if hops and connects_from(request, settings.TRUSTED_PROXIES):
        for hop in reversed(hops.split(",")):
            if not _is_among(client := parse_address(hop), settings.TRUSTED_PROXIES):
                break
    return client


def _strip(request: HttpRequest, prefix: str) -> None:
    """Some proxies take the prefix off, and some leave it on."""
    if not request.path_info.startswith(f"{prefix}/"):
        return
    rest = request.path_info.removeprefix(prefix)
    # Under /reader, a path like /reader/api/0/token has already lost its prefix.
    if is_valid_path(rest) or is_valid_path(f"{rest}/") or not is_valid_path(request.path_info):
        request.path = request.path_info
        request.path_info = request.META["PATH_INFO"] = rest
