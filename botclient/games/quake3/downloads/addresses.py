"""Which addresses a game server may send us to for its files."""

from enum import IntEnum
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network


class _Scope(IntEnum):
    """How far away an address is. A server may name one that is no nearer than itself."""

    THIS_MACHINE = 0
    PRIVATE_NETWORK = 1
    INTERNET = 2


_PRIVATE = [ip_network(text) for text in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")]
_IPV6_INTERNET = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not every Python knows that these are not on the internet.
_SPECIAL = [ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")]


def may_send_us_to(server_ip: str, target_ip: str) -> bool:
    """Tell whether a server at one address may name the other. None may name a link-local or reserved one."""
    try:
        server, target = _unwrapped(ip_address(server_ip)), _unwrapped(ip_address(target_ip))
    except ValueError:
        return False
    target_scope = _scope_of(target)
    if target_scope is None:
        return False
    server_scope = _Scope.PRIVATE_NETWORK if server.is_link_local else _scope_of(server)
    if server_scope is None:
        server_scope = _Scope.INTERNET
    return target_scope >= server_scope


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Return the IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address


def _scope_of(address: IPv4Address | IPv6Address) -> _Scope | None:
    """Return None for an address that is no ordinary host's."""
    if address.is_loopback:
        return _Scope.THIS_MACHINE
    if any(address in network for network in _PRIVATE):
        return _Scope.PRIVATE_NETWORK
    if address.is_multicast or not address.is_global or any(address in network for network in _SPECIAL):
        return None
    if isinstance(address, IPv6Address) and address not in _IPV6_INTERNET:
        return None
    return _Scope.INTERNET
