"""Who may come in: only a client of the same version that knows the code."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable

from game.online.codes import Handshake
from game.online.framing import Allowance, BadMessageError
from game.online.link import SILENT_FOR_S, Link
from game.online.messages import MOST_MEMBERS, VERSION, Challenge, Goodbye, Hello, Message, Proof, Reason, Welcome

GUESSES_FROM_ONE_ADDRESS, GUESSES_IN_ALL = 5, 30
"""The most wrong codes in a minute. Past either limit, every code is refused, right or wrong."""
_MINUTE_S = 60
_HELLOS_A_SECOND = 2  # each costs the host about 20 ms
_MOST_ADDRESSES = 1000


class Gate:
    """Calls `let_in` with each link that has proved that it knows the code, if the host `has_room`."""

    def __init__(self, code: str, has_room: Callable[[], bool], let_in: Callable[[Link], object]) -> None:
        self.code = code
        self.has_room = has_room
        self.let_in = let_in
        self.hellos = Allowance(_HELLOS_A_SECOND, 2 * MOST_MEMBERS)
        self._guesses = _a_minute(GUESSES_IN_ALL)
        self._guesses_by_address: dict[str, Allowance] = defaultdict(lambda: _a_minute(GUESSES_FROM_ONE_ADDRESS))

    def meet(self, link: Link) -> Link:
        link.listener = _Visitor(self, link)
        return link

    def judge(self, address: str, is_right: bool) -> Reason | None:
        """The reason to refuse a client that has given a code, or None to let it in."""
        now_s = time.monotonic()
        if len(self._guesses_by_address) > _MOST_ADDRESSES:
            self._guesses_by_address.clear()
        allowances = self._guesses, self._guesses_by_address[address]
        if any(each.left(now_s) < 1 for each in allowances):
            return "guesses"
        if is_right:
            return None if self.has_room() else "full"
        for each in allowances:
            each.take(1, now_s)
        return "code"


def _a_minute(count: int) -> Allowance:
    return Allowance(count / _MINUTE_S, count)


class _Visitor:
    """Listens to a link that has not been let in yet."""

    def __init__(self, gate: Gate, link: Link) -> None:
        self._gate = gate
        self._link = link
        self._handshake: Handshake | None = None
        self._code = gate.code
        self._time_limit = asyncio.get_running_loop().call_later(SILENT_FOR_S, link.end)

    def take_message(self, message: Message) -> None:
        if isinstance(message, Hello) and not self._handshake:
            self._challenge(message)
        elif isinstance(message, Proof) and self._handshake:
            self._check(self._handshake, message)
        else:
            raise BadMessageError("it has not given the code")

    def take_datagram(self, data: bytes) -> None:
        raise BadMessageError("it has not given the code")

    def link_ended(self, fault: str) -> None:
        self._time_limit.cancel()

    def _challenge(self, hello: Hello) -> None:
        if hello.version != VERSION:
            self._link.end(last=Goodbye("version"))
        elif not self._gate.hellos.take(1, time.monotonic()):
            self._link.end(last=Goodbye("guesses"))
        else:
            self._handshake = Handshake("host", self._code, self._link.certificate_digest)
            self._handshake.meet(hello.key_share)
            self._link.send(Challenge(self._handshake.key_share))

    def _check(self, handshake: Handshake, proof: Proof) -> None:
        is_right = handshake.is_proved_by("client", proof.proof) and self._code == self._gate.code
        if reason := self._gate.judge(self._link.address, is_right):
            self._link.end(last=Goodbye(reason))
        else:
            self._time_limit.cancel()
            self._link.send(Welcome(handshake.proof_of("host")))
            self._gate.let_in(self._link)
