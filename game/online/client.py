"""A connection to a host. It runs on a thread of its own, and any thread may read it and send through it."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, cast

from aioquic.asyncio import connect

from assets.files import InputError
from assets.progress import report
from game.jobs import Jobs, Queue
from game.online import addresses
from game.online.addresses import Address
from game.online.codes import Handshake
from game.online.feed import Feed
from game.online.framing import BadMessageError
from game.online.link import Link, client_configuration, new_loop
from game.online.messages import (
    VERSION,
    Abandoned,
    Challenge,
    Final,
    Goodbye,
    Hello,
    Leaving,
    Lobby,
    Message,
    Migrants,
    News,
    Programme,
    Proof,
    Start,
    Welcome,
)
from game.online.snapshots import unpack_snapshot

REASONS = {
    "version": "The host has another version of Evolap. You both need the same one.",
    "code": "That is not the host's code.",
    "guesses": "The host has been given too many wrong codes. Try again in a minute.",
    "full": "The host's game is full.",
    "removed": "The host has removed you from the game.",
    "replaced": "Someone has joined under your name while your connection was silent.",
    "closed": "The host has closed the game.",
}
LOST = "The connection to the host is lost."
LEFT = "You have left the game."
_PING_S = 0.5
_LOOK_S = 0.05
_LAST_WORDS_S = 1.0


class Invitation(NamedTuple):
    address: Address
    code: str


class Client:
    """A client begins to connect at once. The host's messages replace `lobby`, `programme` and `feed`."""

    def __init__(self, jobs: Jobs, invitation: Invitation) -> None:
        self.invitation = invitation
        self.lobby: Lobby | None = None
        self.programme: Programme | None = None
        self.feed: Feed | None = None
        self.migrants: deque[Migrants] = deque(maxlen=100)
        self.ended = ""
        """Why the connection is over, as a sentence. It is empty until then."""
        self.round_trip_s = 0.1, 0.0
        """The usual length of a round trip, and how much it varies."""
        self._has_answered = threading.Event()
        self._is_in = False
        self._link: Link | None = None
        self._handshake: Handshake | None = None
        self._loop = new_loop()
        self._is_over = asyncio.Event()
        self._job = jobs.run(self._run, queue=Queue.NETWORK)

    @property
    def received_bytes(self) -> int:
        return self._link.received_bytes if self._link else 0

    def wait_until_in(self) -> None:
        """Raises `InputError` if the host does not let the client in. If the wait is cancelled, the client closes."""
        try:
            while not self._has_answered.wait(_LOOK_S):
                report(f"Calling {self.invitation.address}")
        except BaseException:
            self.close()
            raise
        if not self._is_in:
            raise InputError(self.ended)

    def send(self, message: Message) -> None:
        self._on_link(lambda link: link.send(message))

    def send_datagram(self, data: bytes) -> None:
        self._on_link(lambda link: link.send_datagram(data))

    def close(self) -> None:
        """Leave the game, and retire from any race. `wait_until_closed` gives the host time to hear of it."""
        self.ended = self.ended or LEFT
        self.send(Leaving())
        self._soon(lambda: self._loop.call_later(_LAST_WORDS_S if self._is_in else 0, self._is_over.set))

    def wait_until_closed(self) -> None:
        self._job.wait(2 * _LAST_WORDS_S)

    def _on_link(self, use: Callable[[Link], object]) -> None:
        if self._is_in and (link := self._link):
            self._soon(lambda: use(link))

    def _soon(self, work: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(work)

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._stay_connected())
        except InputError as error:
            self.ended = str(error)
        except OSError as error:
            self.ended = f"Cannot reach {self.invitation.address}: {error.strerror}."
        finally:
            self.ended = self.ended or LOST
            self._has_answered.set()

    async def _stay_connected(self) -> None:
        address = self.invitation.address
        options = {"configuration": client_configuration(), "create_protocol": Link, "wait_connected": False}
        async with connect(addresses.resolve(address), address.port, **options) as protocol:  # type: ignore[arg-type]
            self._link = link = cast(Link, protocol)
            link.listener = self
            link.transmit()
            greeting = asyncio.create_task(self._greet(link))
            while not self._is_over.is_set():
                if self._is_in:
                    link.keep_alive()
                    self.round_trip_s = link.round_trip_s
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_over.wait(), _PING_S)
            greeting.cancel()

    async def _greet(self, link: Link) -> None:
        with suppress(ConnectionError):
            await link.wait_connected()
            self._handshake = Handshake("client", self.invitation.code, link.certificate_digest)
            link.send(Hello(VERSION, self._handshake.key_share))

    def take_message(self, message: Message) -> None:
        assert self._link
        if isinstance(message, Goodbye):
            self.ended = self.ended or REASONS[message.reason]
            self._link.end()
        elif self._is_in:
            self._take_from_host(message)
        elif isinstance(message, Challenge) and self._handshake:
            self._handshake.meet(message.key_share)
            self._link.send(Proof(self._handshake.proof_of("client")))
        elif isinstance(message, Welcome) and self._handshake and self._handshake.is_proved_by("host", message.proof):
            self._is_in = True
            self._has_answered.set()
        else:
            raise BadMessageError("it did not prove that it knows the code")

    def _take_from_host(self, message: Message) -> None:
        feed = self.feed
        if isinstance(message, Lobby):
            self.lobby = message
            self.invitation = self.invitation._replace(code=message.code)
        elif isinstance(message, Programme):
            self.programme = message
        elif isinstance(message, Start):
            self.feed = Feed(message)
        elif isinstance(message, Migrants):
            self.migrants.append(message)
        elif isinstance(message, News | Final | Abandoned) and feed and message.race == feed.start.race:
            feed.take(message)

    def take_datagram(self, data: bytes) -> None:
        if feed := self.feed:
            feed.add(unpack_snapshot(data))

    def link_ended(self, fault: str) -> None:
        silence = LOST if self._is_in else f"Nothing answers at {self.invitation.address}. Is the game open there?"
        self.ended = self.ended or (f"The host cannot be understood: {fault}." if fault else silence)
        self._has_answered.set()
        self._is_over.set()
