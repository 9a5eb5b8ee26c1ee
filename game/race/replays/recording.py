"""A race written down as poses, 20 times a second. Poses outlive changes to the physics, and controls would not."""

import mmap
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from ai.racecraft import Intent
from ai.trials.line import POINT, STEPS_PER_POINT, Line
from ai.waypoints.genome import Genome
from game.liveries import LAST_LIVERY
from game.race.laps.lap import LAP_FIELDS, Lap
from game.race.race import Race
from game.race.state import Score
from physics.specs import CarModel
from physics.state import Controls
from physics.units import DT
from tracks.track import Track

FRAME_S = STEPS_PER_POINT * DT
MOST_FRAMES = round(30 * 60 / FRAME_S)
"""A longer race keeps its last half hour."""
MOST_PLANS = 200
MOST_CAPTIONS = 5000
LONGEST_GAP_S = 9999
"""Keeps the gap to the leader within what a 16-bit float can hold."""
NOT_RECORDED = -1
_SLOW_MS = 10.0
"""Few races average less."""

Livery = Annotated[int, Meta(ge=0, le=LAST_LIVERY)]
Seconds = Annotated[float, Meta(ge=0, le=1e8)]

COPIED = {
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
"""Fields of `physics.state.CAR`, and how finely they are kept."""
POSE_WITHOUT_AIM = np.dtype(
    [
        *COPIED.items(),
        ("height_m", "<f2"),  # above the ground
        ("impact_ms", "<f2"),  # the hardest since the frame before
        ("wear", "<f2"),  # of the worst tyre
        ("gap_s", "<f2"),  # to the leader
        ("grounded", "(4,)?"),
        ("plan", "<i2"),  # an index into `Replay.plans`, or NOT_RECORDED
        ("target", "<i2"),  # the waypoint of that plan which the pilot aims at, or NOT_RECORDED
        ("caption", "<i2"),  # an index into `Replay.captions`, or NOT_RECORDED
    ]
)
"""As formats 1 and 2 held it."""
POSE_WITHOUT_TELEMETRY = np.dtype([*POSE_WITHOUT_AIM.descr, ("aim", "(2,)<f2")])
"""As format 3 held it. `aim` is from the car, and zero unless it is off its waypoints."""
TELEMETRY = {"steer": "<f2", "handbrake": "<f2", "slip_deg": "<f2", "loads_kn": "(4,)<f2"}
"""NaN in a replay of an earlier format."""
POSE = np.dtype([*POSE_WITHOUT_TELEMETRY.descr, *TELEMETRY.items()])
"""One car in one frame, as replay files hold it."""

_WHEELS = ("front_left", "front_right", "rear_left", "rear_right")
CHANNELS = (
    *(f"{control}_share" for control in Controls._fields),
    "body_slip_deg",
    *(f"load_{wheel}_n" for wheel in _WHEELS),
    "worst_tyre_wear_share",
    "target_waypoint",
)
"""What telemetry has beside a lap's points."""
_SLIP_FROM_MS = 1.0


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


def target_of(intent: Intent | None) -> int:
    return NOT_RECORDED if intent is None or intent.target is None else intent.target


def channels_of(poses: np.ndarray) -> np.ndarray:
    """One car's, as [pose, channel]. Waypoints count from 1, as in the overlay."""
    controls = poses["steer"], poses["controls.throttle"], poses["braking"], poses["handbrake"]
    loads_n = (1000 * poses["loads_kn"].astype(float)).round()
    target = np.where(poses["target"] < 0, np.nan, poses["target"] + 1.0)
    return np.column_stack([*controls, poses["slip_deg"], loads_n, poses["wear"], target])


class PoseWriter:
    """Fills in all of a frame that the cars themselves can tell."""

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
    livery: Livery
    generation: int
    is_player: bool
    laps: tuple[tuple[Seconds, bool], ...]
    lap_ends_s: tuple[Seconds, ...]
    time_s: Seconds | None
    model: Annotated[int, Meta(ge=0)] = 0  # an index into `Replay.models`
    is_guest: bool = False
    is_bot: bool = False
    retired_s: Seconds | None = None


@dataclass(frozen=True, eq=False)
class Replay:
    track: Track
    models: tuple[CarModel, ...]  # the different cars on the grid
    laps: int
    runners: tuple[RecordedEntrant, ...]
    first_s: float  # the race's time at the first frame
    frames: np.ndarray  # POSE [frame, car]
    plans: list[tuple[Genome, Line]]  # waypoints that were driven, and the line that they give
    captions: tuple[str, ...]
    dust_seed: int | None = None

    @property
    def last_s(self) -> float:
        return self.first_s + (len(self.frames) - 1) * FRAME_S


class _Plan(NamedTuple):
    number: int
    genome: Genome
    line: Line


def _frame_buffer(cars: int, expected_s: float) -> np.ndarray:
    """POSE [frame, car] for `MOST_FRAMES`, in mapped memory, since malloc would not give it back afterwards."""
    memory = mmap.mmap(-1, MOST_FRAMES * cars * POSE.itemsize)
    frames = np.frombuffer(memory, POSE).reshape(MOST_FRAMES, cars)
    frames[: round(expected_s / FRAME_S)].view(np.uint8).fill(0)  # take it at once, not bit by bit during the race
    return frames


class Recorder:
    def __init__(self, race: Race) -> None:
        self._race = race
        self._ring = _frame_buffer(len(race.cars), race.laps * race.track.length_m / _SLOW_MS)
        self._writer = PoseWriter(race.cars)
        self._start_s = race.time_s
        self._steps = 0
        self._written = 0
        self._impacts = np.zeros(len(race.cars))
        self._plans: dict[int, _Plan] = {}  # by the id of the line
        self._caption_numbers: dict[str, int] = {}
        self._write_frame()

    def step(self) -> None:
        """Call after each step of the race."""
        np.maximum(self._impacts, self._race.cars["impact_ms"], out=self._impacts)
        self._steps += 1
        if self._steps % STEPS_PER_POINT == 0:
            self._write_frame()

    def __len__(self) -> int:
        """The frames that have been written, kept or not."""
        return self._written

    def replay(self) -> Replay:
        """A copy of all that has been kept so far."""
        first = max(self._written - MOST_FRAMES, 0)
        # As plain bytes, which numpy copies far faster than records.
        frames = self._ring.view(np.uint8).take(range(first, self._written), axis=0, mode="wrap").view(POSE)
        return Replay(
            track=self._race.track,
            models=tuple(self._race.classes),
            laps=self._race.laps,
            runners=tuple(self._runner(score) for score in self._race.scores),
            first_s=self._start_s + first * FRAME_S,
            frames=frames,
            plans=[(plan.genome, plan.line) for plan in self._plans.values()],
            captions=tuple(self._caption_numbers),
            dust_seed=self._race.dust.seed if self._race.dust else None,
        )

    def last_lap(self, score: Score) -> Lap | None:
        """The lap that a car has just completed, unless it is too long to have been kept."""
        lap = self._race.cars[score.index].lap
        time_s, _ = score.laps[-1]
        began_s = lap.started_s - time_s
        first = int((began_s - self._start_s) / FRAME_S)
        if self._written - first > MOST_FRAMES:
            return None
        poses = self._ring[np.arange(first, self._written) % MOST_FRAMES, score.index]
        points = as_points(poses, self._start_s + first * FRAME_S - began_s)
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
            retired_s=score.retired_s,
        )

    def _write_frame(self) -> None:
        frame = self._ring[self._written % MOST_FRAMES]
        self._write_cars(frame)
        self._write_intents(frame)
        self._written += 1

    def _write_cars(self, frame: np.ndarray) -> None:
        self._writer.write(frame)
        frame["gap_s"] = np.minimum(self._race.gaps_s, LONGEST_GAP_S)
        frame["impact_ms"] = self._impacts
        self._impacts[:] = 0

    def _write_intents(self, frame: np.ndarray) -> None:
        intents = [self._race.intent(index) for index in range(len(frame))]
        frame["plan"] = [self._plan_number(intent) if intent else NOT_RECORDED for intent in intents]
        frame["target"] = list(map(target_of, intents))
        frame["caption"] = [self._caption_number(intent.caption) if intent else NOT_RECORDED for intent in intents]
        aims = map(self._race.aim, range(len(frame)))
        places = zip(aims, frame["x"].tolist(), frame["y"].tolist(), strict=True)
        frame["aim"] = [(aim.x - x, aim.y - y) if aim else (0, 0) for aim, x, y in places]

    def _plan_number(self, intent: Intent) -> int:
        """A plan is kept when it is first seen, while there is room."""
        key = id(intent.line)
        if key not in self._plans:
            if len(self._plans) >= MOST_PLANS:
                return NOT_RECORDED
            self._plans[key] = _Plan(len(self._plans), intent.genome, intent.line)
        return self._plans[key].number

    def _caption_number(self, caption: str) -> int:
        """A caption is kept when it is first seen, while there is room."""
        if len(self._caption_numbers) < MOST_CAPTIONS:
            self._caption_numbers.setdefault(caption, len(self._caption_numbers))
        return self._caption_numbers.get(caption, NOT_RECORDED)
