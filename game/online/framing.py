"""Messages as bytes on a stream: four bytes of length, and then compressed JSON. A reader sets limits."""

import zlib
from typing import Any, NamedTuple

import msgspec
import numpy as np

from game.online.messages import Message, ToClient, ToHost

_LENGTH_BYTES = 4


class BadMessageError(Exception):
    """The other end has broken the protocol. Its connection is closed."""


class ReaderLimits(NamedTuple):
    kinds: Any  # the messages that may come
    largest_bytes: int  # of one message, unpacked
    bytes_a_second: int
    messages_a_second: int


FROM_CLIENT = ReaderLimits(ToHost, largest_bytes=400_000, bytes_a_second=100_000, messages_a_second=20)
FROM_HOST = ReaderLimits(ToClient, largest_bytes=20_000_000, bytes_a_second=4_000_000, messages_a_second=100)
BURST_S = 12
"""A sender may save up its allowance for this long and use it at once, as after a break in the connection."""


class Allowance:
    """A rate that may be exceeded for a while: a token bucket."""

    def __init__(self, a_second: float, most: float) -> None:
        self._a_second = a_second
        self._most = self._left = most
        self._counted_s: float | None = None

    def left(self, now_s: float) -> float:
        if self._counted_s is not None:
            self._left = min(self._left + self._a_second * (now_s - self._counted_s), self._most)
        self._counted_s = now_s
        return self._left

    def take(self, amount: float, now_s: float) -> bool:
        """Take an amount from the allowance. If too little is left, it takes nothing and returns False."""
        has_enough = self.left(now_s) >= amount
        if has_enough:
            self._left -= amount
        return has_enough


def _plain_number(number: np.generic) -> object:
    """JSON's encoder does not know numpy's numbers, which is what a car's record holds."""
    return number.item()


def framed(message: Message) -> bytes:
    packed = zlib.compress(msgspec.json.encode(message, enc_hook=_plain_number), level=3)
    return len(packed).to_bytes(_LENGTH_BYTES, "big") + packed


class Reader:
    """Reads the messages of one stream. It never holds more than one message's bytes."""

    def __init__(self, limits: ReaderLimits) -> None:
        self._largest_bytes = limits.largest_bytes
        self._decoder = msgspec.json.Decoder(limits.kinds)
        self._bytes = Allowance(limits.bytes_a_second, BURST_S * limits.bytes_a_second)
        self._messages = Allowance(limits.messages_a_second, BURST_S * limits.messages_a_second)
        self._unread = bytearray()

    def read(self, data: bytes, now_s: float) -> list[Message]:
        """The messages that `data` completes. Raises `BadMessageError`."""
        self._unread += data
        messages = []
        while len(self._unread) >= _LENGTH_BYTES:
            length = int.from_bytes(self._unread[:_LENGTH_BYTES], "big")
            if length > self._largest_bytes:
                raise BadMessageError("a message is too large")
            end = _LENGTH_BYTES + length
            if len(self._unread) < end:
                break
            messages.append(self._unpack(bytes(self._unread[_LENGTH_BYTES:end]), now_s))
            del self._unread[:end]
        return messages

    def _unpack(self, packed: bytes, now_s: float) -> Message:
        unpacker = zlib.decompressobj()
        try:
            text = unpacker.decompress(packed, self._largest_bytes)
            if not unpacker.eof:
                raise BadMessageError("a message is too large, or is cut short")
            if not (self._messages.take(1, now_s) and self._bytes.take(max(len(text), len(packed)), now_s)):
                raise BadMessageError("messages come too fast")
            return self._decoder.decode(text)
        except (zlib.error, msgspec.MsgspecError, ValueError, RecursionError) as error:
            raise BadMessageError(f"a message cannot be read: {error}") from error
