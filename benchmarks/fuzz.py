"""Feed spoilt messages and datagrams to a host and to a client in mid-race. No socket is opened.

One member of the host sends only spoilt data, and joins again whenever it is cut off. The race must go on for the
other, and nothing may raise any error but `BadMessageError`, take long, or grow in memory.
"""

import argparse
import asyncio
import json
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, cast

import msgspec
import numpy as np
import psutil

from ai.library import Driver
from ai.waypoints.stored import StoredGenome
from assets.files import InputError
from benchmarks.scratch import scratch_game
from game.cli.report import table_of
from game.online import messages
from game.online.arrivals import local_plan
from game.online.controls import KEPT_STEPS, pack_controls
from game.online.feed import Feed
from game.online.fixture import Fixture
from game.online.framing import FROM_CLIENT, FROM_HOST, BadMessageError, Reader, framed
from game.online.heat import Heat
from game.online.link import Link, Listener
from game.online.messages import Message
from game.online.predicted import PredictedRace
from game.online.server import SNAPSHOT_S, Server
from game.online.snapshots import STEPS_PER_SNAPSHOT, unpack_snapshot
from game.race.plan import MAX_LAPS
from game.race.replays.recording import Recorder
from game.race.setup import RaceSetup
from game.storage.identity import Identity
from physics.specs import load_car
from tracks.track import Track, load_track

_ODD_VALUES: list[Any] = [
    *(None, True, -1, 0, 1, 11, 12, 255, 2**31, 2**64, -(2**63), 1e-300, 1e308, 0.5),
    *("", "../../x", "\0\n\x1b[2J", "é" * 400, "\ud800", "wet", "Entry", [], {}, [[]] * 300, {"type": "Hello"}),
]
_TRIES_PER_SNAPSHOT = 10


class _Wire:
    """It stands in for a `Link`, and for a client's way to its host."""

    listener: Listener
    round_trip_s = 0.1, 0.0

    def __init__(self) -> None:
        self.is_open = True
        self.heard_s = 0.0
        self.reader = Reader(FROM_CLIENT)

    def send(self, message: Message | bytes) -> None:
        if isinstance(message, Message):
            framed(message)

    def send_datagram(self, data: bytes) -> None:
        pass

    def end(self, fault: str = "", last: Message | None = None) -> None:
        if self.is_open:
            self.is_open = False
            self.listener.link_ended(fault)


def spoilt_bytes(data: bytes, rng: Random) -> bytes:
    spoilt = bytearray(data)
    for _ in range(rng.choice([1, 1, 4, 40])):
        at, length = rng.randrange(len(spoilt) + 1), rng.choice([1, 2, 4, 16])
        keeps_length = rng.random() < 0.9
        new = rng.choice([rng.randbytes(length), b"\xff" * length, b"\x7f" * length])
        spoilt[at : at + length] = new[: len(spoilt) - at] if keeps_length else new[: rng.randrange(length)]
    return bytes(spoilt)


def _spoilt_value(value: Any, rng: Random) -> Any:
    if isinstance(value, dict) and value and rng.random() < 0.95:
        key = rng.choice(list(value))
        return value | {key: _spoilt_value(value[key], rng)}
    if isinstance(value, list) and value and rng.random() < 0.85:
        at = rng.randrange(len(value))
        return [*value[:at], *[_spoilt_value(value[at], rng)] * rng.choice([1, 1, 1, 0, 2]), *value[at + 1 :]]
    return rng.choice(_ODD_VALUES)


def spoilt_text(text: bytes, rng: Random) -> bytes:
    """JSON with one value changed."""
    return json.dumps(_spoilt_value(json.loads(text), rng)).encode()


def spoilt_frame(message: Message, rng: Random) -> bytes:
    """Most get past the framing, so that they try what lies behind it."""
    text = msgspec.json.encode(message)
    draw = rng.random()
    if draw < 0.1:
        return spoilt_bytes(framed(message), rng)
    if draw < 0.8:
        text = spoilt_bytes(text, rng) if draw < 0.25 else spoilt_text(text, rng)
    packed = zlib.compress(text, 1)
    return len(packed).to_bytes(4, "big") + packed


def _from_a_client(heat: Heat) -> Sequence[Message]:
    genome = StoredGenome.of(heat.race.plan.racers[0].genome)
    driver = Driver(name="Comet", track=heat.race.track.id, car="road", waypoints=genome.waypoints[:4])
    return (
        messages.Entry(Identity(name="Fuzz"), driver=driver),
        *(messages.Ask(heat.number, wish, "wet") for wish in ("reset", "stand in", "take back", "pit")),
        messages.Loaded(heat.number),
        messages.Migrant(driver),
        messages.WantMigrants(driver.track, driver.car),
        messages.WantRace(),
        messages.Hello(messages.VERSION, b"share"),
        messages.Proof(b"proof"),
    )


class Fuzzing:
    """A Grand Prix in changing weather, with a good member whose stand-in drives. Use it on an event loop."""

    def __init__(self, track: Track, seed: int) -> None:
        self.counts = Counter[str]()
        self._rng = Random(seed)
        self._server = Server("Fuzzing", "CODE")
        entries = {name: messages.Entry(Identity(name=name)) for name in ("Good", "Fuzz")}
        setup = RaceSetup(track, load_car("road"), MAX_LAPS, 2, seed=seed, weather="changing", stops=True)
        self.heat = self._server.heat = Heat(1, "", Fixture(setup).seating(entries))
        self._joined().listener.take_message(entries["Good"])
        self._wire = self._joined()
        self._samples = _from_a_client(self.heat)
        self._start = self.heat.start_for("Good", is_host=False)
        self._feed = Feed(self._start)
        self.client_race = PredictedRace(local_plan(self._start), self._feed, _Wire())
        self._news = messages.News(1, self._start.sheets)
        self._now_s = 0.0

    def _joined(self) -> _Wire:
        wire = _Wire()
        self._server.gate.let_in(cast(Link, wire))
        return wire

    def step(self) -> None:
        """The race goes on by one snapshot."""
        self._now_s += SNAPSHOT_S
        for _ in range(_TRIES_PER_SNAPSHOT):
            self._try_the_host()
        snapshot, news = self.heat.advance()
        self.heat.new_laps.clear()
        self._news = news or self._news
        self._try_the_client(snapshot)

    def _try_the_host(self) -> None:
        rng, wire = self._rng, self._wire
        self.counts["to the host"] += 2
        wire.heard_s = time.monotonic()
        try:
            for message in wire.reader.read(spoilt_frame(rng.choice(self._samples), rng), 100 * self._now_s):
                self.counts["read by the host"] += 1
                wire.listener.take_message(message)
            controls = pack_controls(1, self.heat.race.steps + 10, np.zeros((KEPT_STEPS, 4)))
            wire.listener.take_datagram(spoilt_bytes(controls, rng))
        except BadMessageError as error:
            wire.end(str(error))
        if not wire.is_open or rng.random() < 0.05:  # it may be waiting for the rest of a long message
            wire.end()
            self._wire = self._joined()
            self._wire.listener.take_message(self._samples[0])

    def _try_the_client(self, snapshot: bytes) -> None:
        rng, race = self._rng, self.client_race
        self.counts["to the client"] += 2
        with suppress(BadMessageError):
            self._feed.add(unpack_snapshot(snapshot[:6] + spoilt_bytes(snapshot[6:], rng)))
        with suppress(BadMessageError):
            for message in Reader(FROM_HOST).read(spoilt_frame(self._news, rng), self._now_s):
                if isinstance(message, messages.News):
                    self.counts["read by the client"] += 1
                    self._feed.news.append(message)
        while race.steps < self.heat.race.steps + STEPS_PER_SNAPSHOT:
            race.step()
        race.correct()
        race.take_news()
        race.standings()
        for index in range(len(race.scores)):
            race.intent(index)

    def try_a_plan(self) -> None:
        """A spoilt plan is refused, or else it can be raced and recorded."""
        start = msgspec.structs.replace(self._start, plan=spoilt_text(self._start.plan.encode(), self._rng).decode())
        self.counts["plans"] += 1
        with suppress(InputError):
            race = PredictedRace(local_plan(start), Feed(start), _Wire())
            recorder = Recorder(race)
            for _ in range(STEPS_PER_SNAPSHOT):
                race.step()
                recorder.step()
            self.counts["plans raced"] += 1


def _rows(fuzzing: Fuzzing, minutes: float) -> Iterator[dict[str, object]]:
    for _ in range(4):
        until_s, longest_s = time.monotonic() + 15 * minutes, 0.0
        while (began_s := time.monotonic()) < until_s:
            fuzzing.step()
            longest_s = max(longest_s, time.monotonic() - began_s)
            if fuzzing.heat.race.steps % (100 * STEPS_PER_SNAPSHOT) == 0:
                fuzzing.try_a_plan()
        good = fuzzing.heat.race.scores[fuzzing.heat.cars["Good"]]
        megabytes = psutil.Process().memory_info().rss // 10**6
        yield {**fuzzing.counts, "good laps": len(good.laps), "longest step ms": 1000 * longest_s, "MB": megabytes}


async def _report(minutes: float, seed: int) -> None:
    print(table_of(list(_rows(Fuzzing(load_track("speedway"), seed), minutes))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=4)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with scratch_game():
        asyncio.run(_report(options.minutes, options.seed))


if __name__ == "__main__":
    main()
