"""One encrypted connection between a client and a host, by QUIC.

Messages go on one stream, in order and without loss. Controls and snapshots go as datagrams, which may be lost.
"""

import asyncio
import datetime
import ssl
from collections.abc import Iterable
from typing import Any, Protocol

from aioquic.asyncio import QuicConnectionProtocol
from aioquic.quic import events
from aioquic.quic.configuration import SMALLEST_MAX_DATAGRAM_SIZE, QuicConfiguration
from aioquic.quic.congestion.base import register_congestion_control
from aioquic.quic.congestion.reno import RenoCongestionControl
from aioquic.quic.packet_builder import QuicSentPacket
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from game.online.framing import FROM_CLIENT, FROM_HOST, Allowance, BadMessageError, Reader, framed
from game.online.messages import Message

SILENT_FOR_S = 10.0
"""A connection on which nothing has arrived for this long is over."""
DATAGRAMS_A_SECOND = 100
"""Datagrams beyond this rate are ignored."""

_STREAM = 0
_USUAL_ROUND_TRIP_S = 0.1
_LEAST_WINDOW_BYTES = 48_000
_LAST_WORDS_S = 1.5  # a connection stays open this long for its last message to arrive


class _SteadyReno(RenoCongestionControl):
    """A race sends a little at a fixed rate. At 5% loss, plain Reno would allow less, and snapshots would queue."""

    def on_packets_lost(self, *, now: float, packets: Iterable[QuicSentPacket]) -> None:
        super().on_packets_lost(now=now, packets=packets)
        self.congestion_window = max(self.congestion_window, _LEAST_WINDOW_BYTES)

    def on_persistent_congestion(self) -> None:
        self.congestion_window = _LEAST_WINDOW_BYTES


register_congestion_control("evolap", _SteadyReno)


def new_loop() -> asyncio.AbstractEventLoop:
    """A selector loop. Windows' usual loop stops reading a UDP socket for good once a packet goes to a closed port."""
    return asyncio.SelectorEventLoop()


def _configuration(**own: Any) -> QuicConfiguration:
    return QuicConfiguration(
        alpn_protocols=["evolap"],
        congestion_control_algorithm="evolap",
        idle_timeout=SILENT_FOR_S,
        max_datagram_size=SMALLEST_MAX_DATAGRAM_SIZE,
        max_datagram_frame_size=SMALLEST_MAX_DATAGRAM_SIZE,
        **own,
    )


def client_configuration() -> QuicConfiguration:
    """The host's certificate is not verified here. The join code proves it instead: see `game.online.codes`."""
    return _configuration(is_client=True, verify_mode=ssl.CERT_NONE, server_name="evolap")


def host_configuration() -> QuicConfiguration:
    """A host gets a new key and certificate each time, and they are never stored."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "evolap")])
    now = datetime.datetime.now(datetime.UTC)
    expiry = now + datetime.timedelta(days=365)
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now, expiry)
    return _configuration(is_client=False, certificate=unsigned.sign(key, hashes.SHA256()), private_key=key)


class Listener(Protocol):
    """Hears what arrives on a link. The `take` methods may raise `BadMessageError`, which ends the link."""

    def take_message(self, message: Message) -> None: ...

    def take_datagram(self, data: bytes) -> None: ...

    def link_ended(self, fault: str) -> None:
        """`fault` says what the other end did wrong, if that was the cause."""


class Link(QuicConnectionProtocol):
    """Use a link only on the thread of its event loop."""

    listener: Listener

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        configuration = self.quic_connection.configuration
        self.is_open = True
        self.heard_s = self._loop.time()
        """When anything last arrived, on the loop's clock."""
        self.received_bytes = 0
        self._certificate = configuration.certificate
        self._reader = Reader(FROM_HOST if configuration.is_client else FROM_CLIENT)
        self._datagrams = Allowance(DATAGRAMS_A_SECOND, DATAGRAMS_A_SECOND)

    @property
    def certificate_digest(self) -> bytes:
        """The digest of the host's certificate."""
        return self._certificate.fingerprint(hashes.SHA256())

    @property
    def address(self) -> str:
        return (self.quic_connection.get_peer_address() or ("",))[0]

    @property
    def round_trip_s(self) -> tuple[float, float]:
        """The usual length of a round trip, and how much it varies."""
        statistics = self.quic_connection.get_statistics()
        return statistics.smoothed_rtt or _USUAL_ROUND_TRIP_S, statistics.rtt_variance or 0.0

    def send(self, message: Message | bytes) -> None:
        """Send a message, or the bytes of a message that is `framed` already."""
        if self.is_open and self.quic_connection.can_send_stream_data(_STREAM):
            self.quic_connection.send_stream_data(_STREAM, message if isinstance(message, bytes) else framed(message))
            self.transmit()

    def send_datagram(self, data: bytes) -> None:
        if self.is_open and len(data) <= (self.quic_connection.get_datagram_frame_capacity() or 0):
            self.quic_connection.send_datagram_frame(data)
            self.transmit()

    def keep_alive(self) -> None:
        """Call about twice a second."""
        if self.is_open:
            self.quic_connection.send_ping(0)
            self.transmit()

    def end(self, fault: str = "", last: Message | None = None) -> None:
        if last:
            self.send(last)
        if self.is_open:
            self.is_open = False
            self._loop.call_later(_LAST_WORDS_S if last else 0, self.close)
            self.listener.link_ended(fault)

    def datagram_received(self, data: bytes | str, addr: Any) -> None:
        self.received_bytes += len(data)
        self.heard_s = self._loop.time()
        super().datagram_received(data, addr)

    def quic_event_received(self, event: events.QuicEvent) -> None:
        if not self.is_open:
            return
        try:
            if isinstance(event, events.HandshakeCompleted):
                self._certificate = self._certificate or event.peer_certificates[0]
            elif isinstance(event, events.StreamDataReceived):
                self._read(event)
            elif isinstance(event, events.DatagramFrameReceived) and self._datagrams.take(1, self.heard_s):
                self.listener.take_datagram(event.data)
            elif isinstance(event, events.ConnectionTerminated):
                self.end()
        except BadMessageError as error:
            self.end(str(error))

    def _read(self, event: events.StreamDataReceived) -> None:
        if event.stream_id != _STREAM:
            raise BadMessageError("it opened a second stream")
        for message in self._reader.read(event.data, self.heard_s):
            if self.is_open:
                self.listener.take_message(message)
