"""The state of every car at one step, in one datagram.

A car's record has about 160 fields. A snapshot has those that last, and that a client could have guessed wrongly. The
client keeps the others from its own prediction of that step, and they come right by themselves within a few steps.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ai.pits.lane_driver import PitStage
from ai.racecraft.state import Doing
from ai.racecraft.strategy import LINES
from game.online.framing import BadMessageError
from game.race.race import Race
from game.race.replays.recording import car_field
from physics.state import COMPOUNDS
from tracks.layout import MAX_COORDINATE_M
from tracks.pit_lane import BOXES

STEPS_PER_SNAPSHOT = 8
RACE_NUMBERS = 2**16

_HEADER = struct.Struct("<Hi")  # the race, and the step
_FASTEST_MS = 160
_COOL_DOWN_LAPS = 100  # the most that a car can drive after its flag
_LONGEST_RACE = 4e6  # in metres, and in seconds


class PackedField(NamedTuple):
    """How one field is sent.

    A value outside its range is sent and read as the nearest end, so no bytes can upset a kernel.
    """

    kind: str  # its numpy type in a snapshot
    least: float
    most: float
    unit: float = 1.0  # what 1 stands for, if the type is a whole number


def _share(most: float = 1.0, kind: str = "u1") -> PackedField:
    return PackedField(kind, 0, most, most / 255)


def _signed(most: float, kind: str = "<i2") -> PackedField:
    return PackedField(kind, -most, most, most / 32767)


_FLAG = PackedField("u1", 0, 1)
_CAR = {
    "x": PackedField("<f4", -2 * MAX_COORDINATE_M, 2 * MAX_COORDINATE_M),
    "y": PackedField("<f4", -2 * MAX_COORDINATE_M, 2 * MAX_COORDINATE_M),
    "z": PackedField("<f4", -2000, 10_000),
    "angle": PackedField("<f4", -1e5, 1e5),
    "vx": _signed(_FASTEST_MS),
    "vy": _signed(_FASTEST_MS),
    "vz": _signed(50),
    "yaw_rate": _signed(30),
    "tilt_x": _signed(1),
    "tilt_y": _signed(1),
    "tilt_rate_x": _signed(20),
    "tilt_rate_y": _signed(20),
    "steer_rad": _signed(1.5),
    "controls.steer": _signed(1),
    "controls.throttle": _share(),
    "controls.brake": _share(),
    "controls.handbrake": _share(),
    "wheels.tread_ms": _signed(2 * _FASTEST_MS, "(4,)<i2"),
    "wheels.wear": _share(kind="(4,)u1"),
    "wheels.damage": _share(kind="(4,)u1"),
    "damage": _share(),
    "leaning_ms": _share(8),
    "snag": _share(1.5),
    "gear": PackedField("u1", 0, 255),
    "shifting_s": _share(2),
    "stopped_s": _share(0.5),
    "compound": PackedField("u1", 0, len(COMPOUNDS) - 1),
    "reversing": _FLAG,
    "active": _FLAG,
    "lap.distance_m": PackedField("<f4", -_LONGEST_RACE, _LONGEST_RACE),
    "lap.started_s": PackedField("<f4", 0, _LONGEST_RACE),
    "lap.penalty_s": PackedField("<u2", 0, 655, 0.01),
    "lap.completed": PackedField("u1", 0, 255),
    "lap.valid": _FLAG,
}
_PILOT = {
    "style": PackedField("u1", 0, LINES - 1),
    "doing": PackedField("u1", 0, max(Doing)),
    "target": PackedField("<u2", 0, 2**16 - 1),
    "on_waypoints": _FLAG,
    "driving": _FLAG,
}
_AIM = PackedField("(2,)i1", -63, 63, 0.5)  # east and north of the car
_VISIT = {
    "is_called": _FLAG,
    "tyres": PackedField("u1", 0, len(COMPOUNDS) - 1),
    "stage": PackedField("u1", 0, max(PitStage)),
    "box": PackedField("u1", 0, BOXES - 1),
    "service_s": _share(20),
}
_FIELDS = _CAR | _PILOT | {"aim": _AIM} | _VISIT
_PACKED = np.dtype([(name, field.kind) for name, field in _FIELDS.items()])


class Snapshot(NamedTuple):
    race: int
    step: int
    data: bytes  # a packed record for each car


def _live_fields(race: Race) -> Iterator[tuple[str, np.ndarray]]:
    """A view of each field in a race, apart from the aim."""
    yield from ((name, car_field(race.cars, name)) for name in _CAR)
    yield from ((name, race.pilots.pilots[name]) for name in _PILOT)
    if race.pits:
        yield from ((name, race.pits.visits[name]) for name in _VISIT)


class Snapshots:
    """Takes snapshots of one race, or puts them into it.

    The fields are converted together, in a table of [value, car].
    """

    def __init__(self, race: Race) -> None:
        self._race = race
        self._views = dict(_live_fields(race))
        widths = [max(_PACKED[name].shape, default=1) for name in _FIELDS]
        ends = np.cumsum(widths).tolist()
        self._rows = {
            name: slice(end - width, end) if width > 1 else end - 1
            for name, width, end in zip(_FIELDS, widths, ends, strict=True)
        }
        limits = [(field.least, field.most, field.unit, "f" not in field.kind) for field in _FIELDS.values()]
        self._least, self._most, self._units, is_whole = np.repeat(limits, widths, axis=0).T[..., None]
        self._is_whole = is_whole.astype(bool)
        self._table = np.zeros((ends[-1], len(race.cars)))
        self._top_gears = [len(model.spec.engine.gears) - 1 for model in race.models]

    def take(self, number: int) -> bytes:
        race, table = self._race, self._table
        for name, view in self._views.items():
            table[self._rows[name]] = view.T
        pilots = race.pilots.pilots
        table[self._rows["aim"]] = pilots["aim_x"] - race.cars["x"], pilots["aim_y"] - race.cars["y"]
        scaled = table.clip(self._least, self._most) / self._units
        np.rint(scaled, out=scaled, where=self._is_whole)
        packed = np.zeros(len(race.cars), _PACKED)
        for name, row in self._rows.items():
            packed[name] = scaled[row].T
        return _HEADER.pack(number, race.steps) + packed.tobytes()

    def fits(self, snapshot: Snapshot) -> bool:
        return len(snapshot.data) == len(self._race.cars) * _PACKED.itemsize

    def put(self, snapshot: Snapshot) -> None:
        """Set the race's records to a snapshot that `fits`. Its bodies in pymunk are left to the caller."""
        race = self._race
        packed = np.frombuffer(snapshot.data, _PACKED)
        with np.errstate(invalid="ignore"):
            for name, row in self._rows.items():
                self._table[row] = packed[name].T
            table = np.fmin(np.fmax(self._table * self._units, self._least), self._most)  # which also replaces NaN
        for name, view in self._views.items():
            view[...] = table[self._rows[name]].T
        cars, pilots = race.cars, race.pilots.pilots
        cars["gear"] = np.minimum(cars["gear"], self._top_gears)
        pilots["aim_x"], pilots["aim_y"] = table[self._rows["aim"]] + [cars["x"], cars["y"]]
        lap, track = cars["lap"], race.track
        lap["distance_m"] = lap["distance_m"].clip(-2 * track.length_m, (race.laps + _COOL_DOWN_LAPS) * track.length_m)
        lap["furthest_m"] = lap["distance_m"]
        lap["station_m"] = lap["distance_m"] % track.length_m
        lap["sample"] = (lap["station_m"] * (len(track.line) / track.length_m)).astype(int) % len(track.line)
        race.pilots.keep_to_own_lines()


def unpack_snapshot(data: bytes) -> Snapshot:
    if len(data) < _HEADER.size:
        raise BadMessageError("a snapshot is cut short")
    race, step = _HEADER.unpack_from(data)
    return Snapshot(race, step, data[_HEADER.size :])
