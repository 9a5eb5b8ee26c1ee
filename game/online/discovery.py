"""Finding games on the same network, by multicast DNS. An announcement has a name and an address, never the code."""

import ipaddress
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

import ifaddr
from zeroconf import Error as DiscoveryError
from zeroconf import IPVersion, ServiceBrowser, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncZeroconf

from game.online.addresses import Address
from game.storage.drivers import tidy_name

MOST_GAMES = 50

_SERVICE = "_evolap._udp.local."
_ANSWER_MS = 2000


class FoundGame(NamedTuple):
    name: str
    address: Address


def own_addresses() -> list[str]:
    """This computer's address on each IPv4 network that other players may be on."""
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str))
    addresses = map(ipaddress.ip_address, found)
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


@asynccontextmanager
async def announcing(name: str, address: str, port: int) -> AsyncIterator[None]:
    """Announce a game on the networks that its host listens on.

    Where multicast is not allowed, the game is not listed.
    """
    is_everywhere = ipaddress.ip_address(address).is_unspecified
    addresses = [each for each in own_addresses() if is_everywhere or each == address]
    label = f"evolap-{secrets.token_hex(4)}"
    async with AsyncExitStack() as stack:
        with suppress(OSError, DiscoveryError):
            if addresses:
                service = ServiceInfo(
                    _SERVICE,
                    f"{label}.{_SERVICE}",
                    port,
                    properties={"name": name},
                    server=f"{label}.local.",
                    parsed_addresses=addresses,
                )
                responder = await stack.enter_async_context(AsyncZeroconf(addresses))
                await responder.async_register_service(service, cooperating_responders=True)
        yield


class Finder:
    """Looks for games on the library's own threads, until it is closed."""

    def __init__(self) -> None:
        self._games: dict[str, FoundGame] = {}
        self._zeroconf: Zeroconf | None = None
        with suppress(OSError, DiscoveryError):
            if addresses := own_addresses():
                self._zeroconf = Zeroconf(addresses)
                ServiceBrowser(self._zeroconf, _SERVICE, handlers=[self._note])

    @property
    def games(self) -> list[FoundGame]:
        return sorted(self._games.copy().values())

    def close(self) -> None:
        if self._zeroconf:
            self._zeroconf.close()

    def _note(self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
        if state_change is ServiceStateChange.Removed:
            self._games.pop(name, None)
        elif len(self._games) < MOST_GAMES:
            with suppress(DiscoveryError):
                service = zeroconf.get_service_info(service_type, name, _ANSWER_MS)
                if service and service.port and (hosts := service.parsed_addresses(IPVersion.V4Only)):
                    title = tidy_name(service.decoded_properties.get("name") or "") or "A game"
                    self._games[name] = FoundGame(title, Address(min(hosts, key=_distance), service.port))


def _distance(host: str) -> int:
    """A host may be on several networks. The address that is most like one of ours is likeliest to be reachable."""
    number = int(ipaddress.ip_address(host))
    return min((number ^ int(ipaddress.ip_address(own)) for own in own_addresses()), default=0)
