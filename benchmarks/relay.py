"""A bad network between clients and a host on this computer: a UDP relay that delays, reorders and loses packets."""

import asyncio
import multiprocessing
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from random import Random
from typing import Any
from unittest.mock import patch

from assets.files import InputError
from game.online.addresses import Address

LOOPBACK = "127.0.0.1"
HEADER_BYTES = 28
"""Of IPv4 and UDP."""


@dataclass
class Line:
    """Each way, a packet takes half the round trip, plus or minus up to the whole of the jitter."""

    round_trip_s: float = 0.0
    jitter_s: float = 0.0
    loss: float = 0.0  # each way; it may be changed while the relay runs
    port: int = 0  # that clients are to call
    bytes_to_clients: int = 0  # with their headers
    rng: Random = field(default_factory=lambda: Random(0))

    def carry(self, send: Callable[..., object], *arguments: object) -> None:
        if self.rng.random() >= self.loss:
            delay_s = self.round_trip_s / 2 + self.rng.uniform(-self.jitter_s, self.jitter_s)
            asyncio.get_running_loop().call_later(delay_s, send, *arguments)


@contextmanager
def only_loopback() -> Iterator[None]:
    """Whatever is chosen or typed in the game, it listens and sends only on loopback, and looks up no name."""

    def resolve(address: Address) -> str:
        if address.host != LOOPBACK:
            raise InputError(f"No computer called {address.host} was found.")
        return LOOPBACK

    with (
        patch("game.online.addresses.resolve", resolve),
        patch("game.online.hosting.LISTEN_ON", LOOPBACK),
        patch("game.online.discovery.own_addresses", list),
    ):
        yield


class _End(asyncio.DatagramProtocol):
    def __init__(self, take: Callable[[bytes, Any], None]) -> None:
        self._take = take

    def datagram_received(self, data: bytes, sender: Any) -> None:
        self._take(data, sender)


async def _relay(line: Line, host_port: int, is_up: threading.Event, is_over: threading.Event) -> None:
    loop = asyncio.get_running_loop()
    towards_host: dict[Any, asyncio.Task[Any]] = {}  # a socket for each client, so that the host can tell them apart

    def from_client(data: bytes, client: Any) -> None:
        def from_host(answer: bytes, _host: Any) -> None:
            line.bytes_to_clients += len(answer) + HEADER_BYTES
            line.carry(front.sendto, answer, client)

        if client not in towards_host:
            opening = loop.create_datagram_endpoint(lambda: _End(from_host), (LOOPBACK, 0))
            towards_host[client] = loop.create_task(opening)
        towards_host[client].add_done_callback(
            lambda made: line.carry(made.result()[0].sendto, data, (LOOPBACK, host_port))
        )

    front, _ = await loop.create_datagram_endpoint(lambda: _End(from_client), (LOOPBACK, 0))
    line.port = front.get_extra_info("sockname")[1]
    is_up.set()
    await asyncio.to_thread(is_over.wait)
    for socket in (front, *(made.result()[0] for made in towards_host.values())):
        socket.close()


@contextmanager
def relaying(line: Line, host_port: int) -> Iterator[Line]:
    is_up, is_over = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(_relay(line, host_port, is_up, is_over)), daemon=True)
    thread.start()
    is_up.wait()
    try:
        yield line
    finally:
        is_over.set()
        thread.join()


@contextmanager
def relaying_apart(line: Line, host_port: int) -> Iterator[Line]:
    """In a process of its own, where it takes no time from this one's threads. It counts no bytes."""
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    context.Process(target=_relay_until_closed, args=(line, host_port, far_end), daemon=True).start()
    with pipe:
        line.port = pipe.recv()
        yield line


def _relay_until_closed(line: Line, host_port: int, pipe: Connection) -> None:
    with relaying(line, host_port), suppress(EOFError):
        pipe.send(line.port)
        pipe.recv()
