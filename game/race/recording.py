"""A race written down as poses, 20 times a second. Poses outlive changes to the physics, and controls would not."""

import mmap
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from ai.genome import Genome
from ai.line import POINT, STEPS_PER_POINT, Line
from game.race.lap import LAP_FIELDS, Lap
from game.race.race import Race, Score
from physics.specs import CarModel
from physics.units import DT
from tracks.track import GRID_SLOTS, Track

FRAME_S = STEPS_PER_POINT * DT
MOST_FRAMES = round(30 * 60 / FRAME_S)
"""A longer race keeps its last half hour."""
MOST_PLANS, MOST_CAPTIONS = 200, 5000

Livery = Annotated[int, Meta(ge=0, lt=GRID_SLOTS)]
Seconds = Annotated[float, Meta(ge=0, le=1e8)]

COPIED = {
    **dict.fromkeys(("x", "y", "angle", "lap.distance_m", "lap.started_s"), "<f4"),
    **dict.fromkeys(("lap.offset_m", "lap.penalty_s", "speed_ms", "steer_rad", "braking", "damage", "rpm"), "<f2"),
    "controls.throttle": "<f2",
    "wheels.skid_ms": "(4,)<f2",
    "wheels.surface": "(4,)u1",
    "gear": "u1",
    "reversing": "?",
    "lap.valid": "?",
}
"""Fields of `physics.state.CAR`, and how finely they are kept."""
POSE = np.dtype(
    [
        *COPIED.items(),
        *((name, "<f2") for name in ("height_m", "impact_ms", "wear", "gap_s")),
        ("grounded", "(4,)?"),
        *((name, "<i2") for name in ("plan", "target", "caption")),  # -1 for none
    ]
)


def car_field(cars: np.ndarray, name: str) -> np.ndarray:
    """A view of a field with a dotted name."""
    for part in name.split("."):
        cars = cars[part]
    return cars


def as_points(poses: np.ndarray, first_s: float) -> np.ndarray:
    """One car's poses as `POINT`s."""
    points = np.zeros(len(poses), POINT)
    points["time_s"] = first_s + FRAME_S * np.arange(len(poses))
    for name in LAP_FIELDS[1:]:
        points[name] = poses[name if name in COPIED else f"lap.{name}"]
    return points


class Runner(Struct, frozen=True):
    """Who drove a car, and how its race ended."""

    name: Annotated[str, Meta(max_length=300)]
    livery: Livery
    generation: int
    is_player: bool
    laps: tuple[tuple[Seconds, bool], ...]
    lap_ends_s: tuple[Seconds, ...]
    time_s: Seconds | None


@dataclass(frozen=True, eq=False)
class Replay:
    track: Track
    model: CarModel
    laps: int
    runners: tuple[Runner, ...]
    first_s: float  # the race's time at the first frame
    frames: np.ndarray  # POSE [frame, car]
    plans: list[tuple[Genome, Line]]
    captions: tuple[str, ...]

    @property
    def last_s(self) -> float:
        return self.first_s + (len(self.frames) - 1) * FRAME_S


class Recorder:
    def __init__(self, race: Race) -> None:
        self._race = race
        memory = mmap.mmap(-1, MOST_FRAMES * len(race.cars) * POSE.itemsize)  # malloc would not give it back afterwards
        self._ring = np.frombuffer(memory, POSE).reshape(MOST_FRAMES, len(race.cars))
        self._ring.view(np.uint8).fill(0)  # take all of the memory now, not bit by bit during the race
        self._sources = {name: car_field(race.cars, name) for name in COPIED}
        self._start_s, self._steps, self._count = race.time_s, 0, 0
        self._impacts = np.zeros(len(race.cars))
        self._plans: dict[int, tuple[int, Genome, Line]] = {}
        self._captions: dict[str, int] = {}
        self._lap_ends: list[list[float]] = [[] for _ in race.scores]
        self._write()

    def step(self) -> None:
        """Call after each step of the race."""
        np.maximum(self._impacts, self._race.cars["impact_ms"], out=self._impacts)
        self._steps += 1
        if self._steps % STEPS_PER_POINT == 0:
            self._write()

    def __len__(self) -> int:
        """The frames that have been written, kept or not."""
        return self._count

    def replay(self) -> Replay:
        race, first = self._race, max(self._count - MOST_FRAMES, 0)
        self._note_laps()
        runners = tuple(
            Runner(e.name, e.livery, e.generation, e.is_player, tuple(score.laps), tuple(ends), score.time_s)
            for score, ends in zip(race.scores, self._lap_ends, strict=True)
            for e in [score.entrant]
        )
        # As plain bytes, which numpy copies far faster than records.
        frames = self._ring.view(np.uint8).take(range(first, self._count), axis=0, mode="wrap").view(POSE)
        plans = [(genome, line) for _, genome, line in self._plans.values()]
        first_s = self._start_s + first * FRAME_S
        return Replay(race.track, race.model, race.laps, runners, first_s, frames, plans, tuple(self._captions))

    def last_lap(self, score: Score) -> Lap | None:
        """The lap that a car has just completed, unless it is too long to have been kept."""
        lap, time_s = self._race.cars[score.index].lap, score.laps[-1][0]
        began_s = lap.started_s - time_s
        first = int((began_s - self._start_s) / FRAME_S)
        if self._count - first > MOST_FRAMES:
            return None
        poses = self._ring[np.arange(first, self._count) % MOST_FRAMES, score.index]
        points, length_m = as_points(poses, self._start_s + first * FRAME_S - began_s), self._race.track.length_m
        points["distance_m"] -= (lap.completed - 1) * length_m
        points = points[(points["distance_m"] >= 0) & (points["time_s"] >= 0) & (points["time_s"] < time_s)]
        return Lap(time_s, points) if len(points) > 1 else None

    def _write(self) -> None:
        race, frame = self._race, self._ring[self._count % MOST_FRAMES]
        for name, values in self._sources.items():
            frame[name] = values
        wheels = race.cars["wheels"]
        frame["height_m"] = race.cars["z"] - wheels["ground_m"].sum(axis=1) / 4
        frame["wear"] = np.maximum(wheels["wear"], wheels["damage"]).max(axis=1)
        frame["grounded"], frame["gap_s"] = wheels["load_n"] > 0, np.minimum(race.gaps_s, 9999)
        frame["impact_ms"], self._impacts[:] = self._impacts, 0
        frame["plan"], frame["target"], frame["caption"] = zip(*map(self._intent, range(len(frame))), strict=True)
        self._note_laps()
        self._count += 1

    def _intent(self, index: int) -> tuple[int, int, int]:
        intent = self._race.intent(index)
        if len(self._plans) < MOST_PLANS and id(intent.line) not in self._plans:
            self._plans[id(intent.line)] = len(self._plans), intent.genome.copy(), intent.line
        if len(self._captions) < MOST_CAPTIONS:
            self._captions.setdefault(intent.caption, len(self._captions))
        plan = self._plans.get(id(intent.line))
        target = -1 if intent.target is None else intent.target
        return plan[0] if plan else -1, target, self._captions.get(intent.caption, -1)

    def _note_laps(self) -> None:
        for score, ends in zip(self._race.scores, self._lap_ends, strict=True):
            if len(ends) < len(score.laps):
                ends.append(float(self._race.cars[score.index].lap.started_s))
