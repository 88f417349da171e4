"""Which addresses may be connected to."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from scrapers.net.errors import AddressRefused, FetchError

Address = IPv4Address | IPv6Address

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not reachable from outside, though some Python versions call them global: protocol assignments, Azure's host agent.
_NOT_PUBLIC = (IPv4Network("192.0.0.0/24"), IPv4Network("168.63.129.16/32"))


@dataclass(frozen=True)
class Guard:
    allowed: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def allowing(cls, networks: str) -> Guard:
        """From a list like "192.168.1.0/24,127.0.0.0/8". Raises ValueError for anything else."""
        return cls(tuple(ip_network(part.strip(), strict=False) for part in networks.split(",") if part.strip()))

    def permits(self, address: Address) -> bool:
        address = _unwrapped(address)
        if any(address in network for network in self.allowed):
            return True
        if isinstance(address, IPv6Address):
            return address.is_global and address in _GLOBAL_UNICAST
        return address.is_global and not address.is_multicast and not any(address in net for net in _NOT_PUBLIC)

    def resolve(self, host: str, port: int) -> list[str]:
        """The host's permitted addresses. Connect to these, never to the name, which may resolve anew."""
        try:
            found = [str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        except OSError, UnicodeError, OverflowError:
            raise FetchError(f"No server named {host} was found. Check the address.") from None
        if permitted := [address for address in dict.fromkeys(found) if self.permits(ip_address(address))]:
            return permitted
        raise AddressRefused(
            f"{host} is on a private network. To follow it, add its range to SLASHFEED_ALLOW_NETWORKS."
        )


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address
