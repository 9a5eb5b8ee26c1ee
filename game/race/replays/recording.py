"""A race written down as poses, 20 times a second. Poses outlive changes to the physics, and controls would not."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from ai.racecraft.pilots import Intent
from ai.rivals.natures import EVEN, Nature
from ai.trials.line import Line, LinePoint
from ai.waypoints.genome import Genome
from game.race.laps.lap import LAP_FIELDS, Lap
from game.race.plan import Light, LiveryNumber
from game.race.race import Race
from game.race.state import Score
from physics.road.sky import Sky
from physics.sampler import FRAME_S, Sampler
from physics.specs import CarModel
from physics.state import Compound, Controls
from physics.units import DT
from tracks.track import GRID_SLOTS, Track

MOST_POSES = round(GRID_SLOTS * 2 * 3600 / FRAME_S)
"""Two hours of a full grid. A longer race is still kept whole, with fewer frames a second."""
MOST_LINE_POINTS = 1_500_000
"""The most points in all the lines that a replay keeps for the overlay: about 1,200 laps of a minute each."""
MOST_LINES = 10_000
TRAIL_S = 8.0
"""The overlay shows a car's path over this time."""
MOST_CAPTIONS = 5000
LONGEST_GAP_S = 9999
"""Keeps the gap to the leader within what a 16-bit float can hold."""
NOT_RECORDED = -1
_SLOW_MS = 10.0
_LONGEST_EXPECTED_S = 1800
"""Memory is taken at the start for a race at `_SLOW_MS`, up to this long."""

Seconds = Annotated[float, Meta(ge=0, le=1e8)]

_FIRST_COPIED = {
    "x": "<f4",
    "y": "<f4",
    "angle": "<f4",
    "lap.distance_m": "<f4",
    "lap.started_s": "<f4",
    "lap.offset_m": "<f2",
    "lap.penalty_s": "<f2",
    "speed_ms": "<f2",
    "steer_rad": "<f2",
    "braking": "<f2",
    "damage": "<f2",
    "rpm": "<f2",
    "controls.throttle": "<f2",
    "wheels.skid_ms": "(4,)<f2",
    "wheels.surface": "(4,)u1",
    "gear": "u1",
    "reversing": "?",
    "lap.valid": "?",
}
_STRATEGY = {"compound": "u1", "water": "<f2", "lap.pitting": "?"}
COPIED = _FIRST_COPIED | _STRATEGY
"""Fields of `physics.records.Car`, and how finely they are kept."""
POSE_WITHOUT_AIM = np.dtype(
    [
        *_FIRST_COPIED.items(),
        ("height_m", "<f2"),  # above the ground
        ("impact_ms", "<f2"),  # the hardest since the frame before
        ("wear", "<f2"),  # of the worst tyre
        ("gap_s", "<f2"),  # to the leader
        ("grounded", "(4,)?"),
        ("plan", "<i2"),  # an index into `Replay.lines`, or NOT_RECORDED
        ("target", "<i2"),  # the waypoint of that line which the pilot aims at, or NOT_RECORDED
        ("caption", "<i2"),  # an index into `Replay.captions`, or NOT_RECORDED
    ]
)
"""A pose as replay formats 1 and 2 hold it."""
POSE_WITHOUT_TELEMETRY = np.dtype([*POSE_WITHOUT_AIM.descr, ("aim", "(2,)<f2")])
"""A pose as format 3 holds it. `aim` is relative to the car, and zero while the car steers at its waypoints."""
TELEMETRY = {"steer": "<f2", "handbrake": "<f2", "slip_deg": "<f2", "loads_kn": "(4,)<f2"}
"""The fields that format 4 added. They are NaN in a replay of an earlier format."""
POSE_WITHOUT_STRATEGY = np.dtype([*POSE_WITHOUT_TELEMETRY.descr, *TELEMETRY.items()])
"""A pose as formats 4 and 5 hold it. Their races were dry and on standard tyres, for which the missing fields are 0."""
POSE = np.dtype([*POSE_WITHOUT_STRATEGY.descr, *_STRATEGY.items()])
"""One car in one frame, as replay files hold it."""

_WHEELS = ("front_left", "front_right", "rear_left", "rear_right")
CHANNELS = (
    *(f"{control}_share" for control in Controls._fields),
    "body_slip_deg",
    *(f"load_{wheel}_n" for wheel in _WHEELS),
    "worst_tyre_wear_share",
    "target_waypoint",
)
"""The columns of telemetry that are not in a lap's points."""
_SLIP_FROM_MS = 1.0


def car_field(cars: np.ndarray, name: str) -> np.ndarray:
    """A view of a field with a dotted name."""
    for part in name.split("."):
        cars = cars[part]
    return cars


def as_points(poses: np.ndarray, first_s: float, frame_s: float = FRAME_S) -> np.ndarray:
    """One car's poses as `LinePoint`s."""
    points = np.zeros(len(poses), LinePoint.dtype)
    points["time_s"] = first_s + frame_s * np.arange(len(poses))
    for name in LAP_FIELDS[1:]:
        points[name] = poses[name if name in COPIED else f"lap.{name}"]
    return points


def trail_in(poses: np.ndarray, first_s: float, frame_s: float) -> np.ndarray:
    """The last `TRAIL_S` of one car's poses, as `LinePoint`s. Standing on the grid leaves no trail."""
    green_light = round(-first_s / frame_s)
    first = min(max(len(poses) - round(TRAIL_S / frame_s), green_light, 0), len(poses) - 1)
    return as_points(poses[first:], first_s + first * frame_s, frame_s)


def target_of(intent: Intent | None) -> int:
    return NOT_RECORDED if intent is None or intent.target is None else intent.target


def channels_of(poses: np.ndarray) -> np.ndarray:
    """The `CHANNELS` of one car's poses, as [pose, channel]. Waypoints count from 1, as in the overlay."""
    controls = poses["steer"], poses["controls.throttle"], poses["braking"], poses["handbrake"]
    loads_n = (1000 * poses["loads_kn"].astype(float)).round()
    target = np.where(poses["target"] < 0, np.nan, poses["target"] + 1.0)
    return np.column_stack([*controls, poses["slip_deg"], loads_n, poses["wear"], target])


class PoseWriter:
    """Fills in the fields of a frame that come from the cars' own records."""

    def __init__(self, cars: np.ndarray) -> None:
        self._cars = cars
        self._sources = {name: car_field(cars, name) for name in COPIED}

    def write(self, frame: np.ndarray) -> None:
        for name, values in self._sources.items():
            frame[name] = values
        cars = self._cars
        wheels = cars["wheels"]
        frame["height_m"] = cars["z"] - wheels["ground_m"].sum(axis=1) / 4
        frame["wear"] = np.maximum(wheels["wear"], wheels["damage"]).max(axis=1)
        frame["grounded"] = wheels["load_n"] > 0
        frame["steer"] = cars["controls"]["steer"].clip(-1, 1)
        frame["handbrake"] = cars["controls"]["handbrake"]
        frame["slip_deg"] = np.degrees(np.arctan2(cars["left_ms"], np.abs(cars["forward_ms"])))
        frame["slip_deg"][cars["speed_ms"] < _SLIP_FROM_MS] = 0
        frame["loads_kn"] = wheels["load_n"] / 1000


class RecordedEntrant(Struct, frozen=True):
    """An entrant as a replay keeps it, with how its race ended."""

    name: Annotated[str, Meta(max_length=300)]
    livery: LiveryNumber
    generation: int
    is_player: bool
    laps: tuple[tuple[Seconds, bool], ...]
    lap_ends_s: tuple[Seconds, ...]
    time_s: Seconds | None
    model: Annotated[int, Meta(ge=0)] = 0  # an index into `Replay.models`
    is_guest: bool = False
    is_bot: bool = False
    retired_s: Seconds | None = None
    stints: Annotated[tuple[Compound, ...], Meta(min_length=1)] = ("standard",)
    stops_s: tuple[Seconds, ...] = ()
    nature: Nature = EVEN
    is_brain: bool = False
    is_remote: bool = False  # a player at another computer


@dataclass(frozen=True, eq=False)
class Replay:
    track: Track
    models: tuple[CarModel, ...]  # the different cars on the grid
    laps: int
    runners: tuple[RecordedEntrant, ...]
    first_s: float  # the race's time at the first frame
    frames: np.ndarray  # POSE [frame, car]
    lines: list[tuple[Genome, Line]]  # waypoints that were driven, and the line that they give
    captions: tuple[str, ...]
    dust_seed: int | None = None
    frame_s: float = FRAME_S  # the time between frames, which is longer only past `MOST_POSES`
    sky: Sky | None = None
    light: Light = "day"
    has_stops: bool = False

    @property
    def last_s(self) -> float:
        return self.first_s + (len(self.frames) - 1) * self.frame_s


class _KeptLine(NamedTuple):
    number: int
    genome: Genome
    line: Line


class Recorder:
    def __init__(self, race: Race) -> None:
        self._race = race
        self._writer = PoseWriter(race.cars)
        self._start_s = race.time_s
        self._impacts = np.zeros(len(race.cars))
        self._lines: dict[int, _KeptLine] = {}  # by the id of the line
        self._line_points = 0
        self._caption_numbers: dict[str, int] = {}
        cars = len(race.cars)
        expected_s = min(race.laps * race.track.length_m / _SLOW_MS, _LONGEST_EXPECTED_S)
        self._sampler = Sampler(POSE, cars, self._write_frame, expected_s, MOST_POSES // cars)
        self._sampler.take()

    @property
    def _frame_s(self) -> float:
        return self._sampler.steps_per_frame * DT

    def step(self) -> None:
        """Call after each step of the race."""
        np.maximum(self._impacts, self._race.cars["impact_ms"], out=self._impacts)
        self._sampler.step()

    def replay(self) -> Replay:
        """The race so far. Later steps do not change it."""
        return Replay(
            track=self._race.track,
            models=tuple(self._race.classes),
            laps=self._race.laps,
            runners=tuple(self._runner(score) for score in self._race.scores),
            first_s=self._start_s,
            frames=self._sampler.frames,
            lines=[(kept.genome, kept.line) for kept in self._lines.values()],
            captions=tuple(self._caption_numbers),
            dust_seed=self._race.dust.seed if self._race.dust else None,
            frame_s=self._frame_s,
            sky=self._race.sky,
            light=self._race.light,
            has_stops=self._race.has_stops,
        )

    def trail(self, index: int) -> np.ndarray:
        return trail_in(self._sampler.frames[:, index], self._start_s, self._frame_s)

    def last_lap(self, score: Score) -> Lap | None:
        """The lap that a car has just completed. None if it was too short to have two frames."""
        lap = self._race.cars[score.index].lap
        time_s, _ = score.laps[-1]
        began_s = lap.started_s - time_s
        first = max(int((began_s - self._start_s) / self._frame_s), 0)  # an online race may be joined in mid-lap
        poses = self._sampler.frames[first:, score.index]
        points = as_points(poses, self._start_s + first * self._frame_s - began_s, self._frame_s)
        points["distance_m"] -= (lap.completed - 1) * self._race.track.length_m
        in_lap = (points["distance_m"] >= 0) & (points["time_s"] >= 0) & (points["time_s"] < time_s)
        return Lap(time_s, points[in_lap], channels_of(poses[in_lap])) if in_lap.sum() > 1 else None

    def _runner(self, score: Score) -> RecordedEntrant:
        return RecordedEntrant(
            name=score.entrant.name,
            livery=score.entrant.livery,
            generation=score.entrant.generation,
            is_player=score.entrant.is_player,
            laps=tuple(score.laps),
            lap_ends_s=tuple(score.lap_ends_s),
            time_s=score.time_s,
            model=self._race.classes.index(self._race.models[score.index]),
            is_guest=score.entrant.is_guest,
            is_bot=score.entrant.is_bot,
            is_brain=score.entrant.is_brain,
            is_remote=score.entrant.is_person and not score.entrant.is_player,
            retired_s=score.retired_s,
            stints=tuple(score.stints),
            stops_s=tuple(score.stops_s),
            nature=score.entrant.nature,
        )

    def _write_frame(self, frame: np.ndarray) -> None:
        self._writer.write(frame)
        frame["gap_s"] = np.minimum(self._race.gaps_s, LONGEST_GAP_S)
        frame["impact_ms"] = self._impacts
        self._impacts[:] = 0
        self._write_intents(frame)

    def _write_intents(self, frame: np.ndarray) -> None:
        intents = [self._race.intent(index) for index in range(len(frame))]
        frame["plan"] = [self._line_number(intent) if intent else NOT_RECORDED for intent in intents]
        frame["target"] = list(map(target_of, intents))
        frame["caption"] = [self._caption_number(intent.caption) if intent else NOT_RECORDED for intent in intents]
        aims = map(self._race.aim, range(len(frame)))
        places = zip(aims, frame["x"].tolist(), frame["y"].tolist(), strict=True)
        frame["aim"] = [(aim.x - x, aim.y - y) if aim else (0, 0) for aim, x, y in places]

    def _line_number(self, intent: Intent) -> int:
        """A line is kept when it is first seen, while there is room."""
        key = id(intent.line)
        if key not in self._lines:
            if len(self._lines) >= MOST_LINES or self._line_points + len(intent.line.points) > MOST_LINE_POINTS:
                return NOT_RECORDED
            self._line_points += len(intent.line.points)
            self._lines[key] = _KeptLine(len(self._lines), intent.genome, intent.line)
        return self._lines[key].number

    def _caption_number(self, caption: str) -> int:
        """A caption is kept when it is first seen, while there is room."""
        if len(self._caption_numbers) < MOST_CAPTIONS:
            self._caption_numbers.setdefault(caption, len(self._caption_numbers))
        return self._caption_numbers.get(caption, NOT_RECORDED)
