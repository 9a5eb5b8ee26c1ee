"""Where a host is, as people type it. Nothing slow is imported here."""

import socket
from typing import NamedTuple
from urllib.parse import urlsplit

from assets.files import InputError

USUAL_PORT = 47820
LONGEST_CODE = 40


class Address(NamedTuple):
    host: str
    port: int = USUAL_PORT

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}"


def parse_address(text: str) -> Address:
    """Read an address that is written as HOST or HOST:PORT."""
    try:
        parts = urlsplit(f"//{text.strip()}")
        if parts.hostname and parts.netloc == text.strip() and parts.port != 0:
            return Address(parts.hostname, parts.port or USUAL_PORT)
    except ValueError:
        pass
    raise InputError(f"{text!r} is not an address such as 192.168.1.20:{USUAL_PORT}")


def resolve(address: Address) -> str:
    """The host's IP address. IPv4 comes first, since a host that is opened from the menu listens only on IPv4."""
    try:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError) as error:
        raise InputError(f"No computer called {address.host} was found.") from error
    _, _, _, _, (number, *_) = min(found, key=lambda each: each[0] != socket.AF_INET)
    return str(number)
