"""Telling host names and addresses apart."""

import ipaddress


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """The IP address that `host` spells, if it is not a name."""
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """Whether a host name or address can only mean this machine."""
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"
