"""What travels, and what a reader refuses. No socket is opened."""

import asyncio
import zlib
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.files import InputError
from benchmarks.fuzz import Fuzzing, spoilt_frame
from game.online.addresses import USUAL_PORT, Address, parse_address
from game.online.codes import Handshake, new_code, tidy_code
from game.online.controls import KEPT_STEPS, STEPS_REPEATED, as_sent, pack_controls, unpack_controls
from game.online.framing import BURST_S, FROM_CLIENT, BadMessageError, Reader, framed
from game.online.gate import GUESSES_FROM_ONE_ADDRESS, GUESSES_IN_ALL, Gate
from game.online.messages import Ask, Entry, Goodbye, Leaving, Loaded
from game.storage.identity import Identity
from physics.state import Controls

MESSAGES = [Entry(Identity(name="Åsa")), Loaded(3), Ask(3, "pit", "wet"), Leaving()]


def frame_of(text):
    packed = zlib.compress(text)
    return len(packed).to_bytes(4, "big") + packed


@given(st.lists(st.integers(0, 400), max_size=8))
def test_messages_are_read_whole_wherever_the_stream_is_cut(cuts):
    stream, reader = b"".join(map(framed, MESSAGES)), Reader(FROM_CLIENT)
    ends = [0, *sorted(cuts), len(stream) + 400]
    pieces = (stream[start:end] for start, end in zip(ends, ends[1:], strict=False))  # noqa: RUF007
    assert [message for piece in pieces for message in reader.read(piece, 0)] == MESSAGES


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"\xff\xff\xff\xff", "too large"),
        (frame_of(b" " * 50_000_000), "too large"),
        (frame_of(b"[" * 100_000), "cannot be read"),
        (framed(Goodbye("closed")), "cannot be read"),
        (framed(Loaded(-1)), "cannot be read"),
        (framed(Leaving()) * (BURST_S * FROM_CLIENT.messages_a_second + 1), "too fast"),
    ],
    ids=["length", "bomb", "nesting", "a host's message", "range", "rate"],
)
def test_a_reader_refuses_what_is_past_its_limits(data, complaint):
    with pytest.raises(BadMessageError, match=complaint):
        Reader(FROM_CLIENT).read(data, 0)


def test_a_steady_sender_is_never_too_fast():
    reader, rate = Reader(FROM_CLIENT), FROM_CLIENT.messages_a_second
    assert all(reader.read(framed(Leaving()), number / rate) for number in range(3 * BURST_S * rate))


def test_a_spoilt_message_is_refused_or_is_a_message():
    rng, refused = Random(0), 0
    for _ in range(1000):
        try:
            messages = Reader(FROM_CLIENT).read(spoilt_frame(rng.choice(MESSAGES), rng), 0)
            assert all(isinstance(message, FROM_CLIENT.kinds) for message in messages)
        except BadMessageError:
            refused += 1
    assert 300 < refused < 900


def test_the_race_goes_on_for_the_others_while_one_member_sends_spoilt_data(small):
    async def fuzz():
        fuzzing = Fuzzing(small, seed=0)
        for _ in range(150):
            fuzzing.step()
        for _ in range(3):
            fuzzing.try_a_plan()
        return fuzzing

    fuzzing = asyncio.run(fuzz())
    assert fuzzing.counts["read by the host"] > 200 and fuzzing.counts["read by the client"] > 20
    assert fuzzing.heat.race.cars["lap"]["distance_m"][fuzzing.heat.cars["Good"]] > 10
    assert np.isfinite(fuzzing.client_race.cars["x"]).all()


@given(st.builds(Controls, *[st.floats(-2, 2)] * 4), st.integers(-360, 10**6))
def test_the_host_gets_exactly_the_controls_that_the_client_kept(controls, step):
    table = np.tile(as_sent(controls), (KEPT_STEPS, 1))
    race, steps, got = unpack_controls(pack_controls(7, step, table))
    assert (race, steps[-1], len(steps)) == (7, step, STEPS_REPEATED)
    assert (got == table[0]).all()
    assert got[0] == pytest.approx(np.clip(controls, (-1, 0, 0, 0), 1), abs=0.002)


@given(st.binary(min_size=126, max_size=126))
def test_no_datagram_asks_for_more_than_full_lock_or_a_full_pedal(data):
    controls = unpack_controls(data)[2]
    assert (controls <= 1).all() and (controls >= (-1, 0, 0, 0)).all()


@pytest.mark.parametrize(
    ("code", "certificate", "is_proved"),
    [("ab-c 123", b"host", True), ("ABC124", b"host", False), ("ABC123", b"a go-between", False)],
)
def test_a_proof_needs_the_code_and_the_hosts_own_certificate(code, certificate, is_proved):
    client, host = Handshake("client", code, certificate), Handshake("host", "ABC123", b"host")
    client.meet(host.key_share)
    host.meet(client.key_share)
    assert host.is_proved_by("client", client.proof_of("client")) == is_proved
    assert client.is_proved_by("host", host.proof_of("host")) == is_proved
    assert not client.is_proved_by("host", client.proof_of("client"))


def test_new_codes_differ_and_are_tidy():
    codes = {new_code() for _ in range(50)}
    assert len(codes) == 50 and all(tidy_code(code.lower()) == code for code in codes)


def test_guesses_are_limited_for_each_address_and_in_all():
    gate = Gate("CODE", lambda: True, print)
    assert {gate.judge("a", False) for _ in range(GUESSES_FROM_ONE_ADDRESS)} == {"code"}
    assert (gate.judge("a", True), gate.judge("b", True)) == ("guesses", None)
    for number in range(GUESSES_IN_ALL):
        gate.judge(str(number), False)
    assert gate.judge("b", True) == "guesses"


@pytest.mark.parametrize(
    ("text", "address"),
    [(" 127.0.0.1 ", ("127.0.0.1", USUAL_PORT)), ("Den.local:99", ("den.local", 99)), ("[::1]:5", ("::1", 5))],
)
def test_addresses_are_read_as_people_type_them(text, address):
    assert parse_address(text) == parse_address(str(Address(*address))) == address


@pytest.mark.parametrize("text", ["", ":5", "a:0", "a:65536", "a:b", "http://a", "[::1"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(InputError, match="is not an address"):
        parse_address(text)
